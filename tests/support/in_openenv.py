"""Checks that need OpenEnv. tests/installed runs this in its environment, with a server's URL."""

import asyncio
import json
import sys
from functools import partial
from importlib.resources import files

import httpx
from openenv import GenericEnvClient
from openenv.cli.__main__ import app as openenv_command
from openenv.core.env_server import create_app
from starlette.testclient import TestClient
from typer.testing import CliRunner

import unseen
from unseen import _core
from unseen.integrations.openenv import UnseenAction, UnseenEnvironment, UnseenObservation

URL = sys.argv[1]


async def refusal(call):
    try:
        await call
    except RuntimeError as error:
        return str(error)
    raise AssertionError("it was not refused")


async def play_in_steps(split, index, everyone):
    item = unseen.generate("rulebook", 14, index + 1, seed=7, split=split)[index]
    plan = _core.plan(_core.start(item))
    async with GenericEnvClient(base_url=URL) as env:
        first = await env.reset(seed=7, index=index, levels=14, split=split, stepwise=True)
        assert _core.statement(item) in first.observation["prompt"]
        shown = json.dumps([first.observation, await env.state()])
        assert not [secret for secret in [*plan, item.fingerprint, "seed"] if secret in shown]
        await everyone.wait()
        results = [await env.step({"message": f"<think>[1, 0, 0]</think>{it}"}) for it in plan]
        assert [(it.reward, it.done) for it in results] == [(0, False)] * 13 + [(1, True)]
        assert (await env.state())["step_count"] == 14
        assert "is over" in await refusal(env.step({"message": plan[-1]}))


async def play_in_one_turn():
    async with GenericEnvClient(base_url=URL) as env:
        for level, start in [(4, {"seed": 1}), (5, {})]:
            (item,) = unseen.generate("rulebook", level, seed=1, split="train")
            assert (await env.reset(**start)).observation["prompt"] == item.prompt
            result = await env.step({"message": unseen.solve(item).text})
            assert (result.reward, result.done) == (1, True)
        (item,) = unseen.generate("crossword", 4, seed=1)
        given = await env.reset(puzzle=item.puzzle, instance=item.instance)
        assert given.observation["prompt"] == item.prompt
        result = await env.step({"message": item.prompt})
        assert (result.reward, result.done) == (0, True)

        for options, words in [
            ({"stepwize": True}, "no option 'stepwize'"),
            ({"split": "dev"}, "'train' or 'test', not 'dev'"),
            ({"max_turns": 0}, "max_turns"),
            ({"puzzle": "rulebook,writing"}, "filler"),
            ({"puzzle": "crossword", "parameters": {"lexicon": "words.tsv"}}, "must be rows"),
        ]:
            assert words in (said := await refusal(env.reset(**options))), said
        assert "call reset first" in await refusal(env.step({"message": ""}))


async def play_all():
    everyone = asyncio.Barrier(8)
    groups = [(split, index) for split in ("train", "test") for index in range(4)]
    await asyncio.gather(play_in_one_turn(), *(play_in_steps(*it, everyone) for it in groups))


asyncio.run(play_all())
response = httpx.post(f"{URL}/step", json={"action": {"message": ""}}, trust_env=False)
assert (response.status_code, "WebSocket" in response.text) == (400, True)

factory = partial(UnseenEnvironment, puzzle="hanoi:5", stepwise=True)
own = TestClient(create_app(factory, UnseenAction, UnseenObservation, max_concurrent_envs=2))
assert "Steps:" in own.post("/reset", json={}).json()["observation"]["prompt"]

for target in ([str(files("unseen.integrations.openenv")), "--level", "static"], ["--url", URL]):
    report = CliRunner().invoke(openenv_command, ["validate", *target]).output
    assert "Verdict: PASS" in report, report
