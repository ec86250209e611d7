"""Checks that need verifiers but no model. tests/installed runs this in its environment."""

import asyncio
import itertools

import verifiers.v1 as vf
from click.testing import CliRunner

import unseen
from unseen.cli import main
from unseen.integrations.verifiers import UnseenConfig, UnseenTaskset
from unseen.server.http_server import Site
from unseen.server.listening import Address


def load(taskset, **env):
    config = vf.resolve_env_config({"taskset": {"id": "unseen-taskset", **taskset}, **env})
    return vf.load_environment(config)


def refusal(call, *arguments, **keywords):
    try:
        call(*arguments, **keywords)
    except unseen.UnseenError as error:
        return str(error)
    raise AssertionError("it was not refused")


tasks = list(UnseenTaskset(UnseenConfig(seed=1)).take(8))
train = unseen.generate("rulebook", 4, 2, seed=1, split="train")
assert [task.data.prompt for task in tasks[::4]] == [item.prompt for item in train]
assert len({task.key for task in tasks}) == 8

# A trainer's worker gets only a task's data, as JSON.
options = {"stepwise": True, "starts_in_thinking": True}
mixed = load({"puzzle": "game24:4,crossword:4,rulebook:5", **options}).taskset
assert not mixed.bounded
for task in itertools.islice(mixed, 3):
    sent = type(task)(task.data_type().model_validate_json(task.data.model_dump_json()))
    assert sent.start().prompt == task.data.prompt
    assert asyncio.run(sent.validate(None)) is True

assert "shell" in refusal(load, {}, agent={"harness": {"id": "bash"}})
assert "filler" in refusal(load, {"puzzle": "writing"})
assert "not 99" in refusal(load, {"levels": 99})
paired = load({}, id="best-of-n").config.agent_harnesses().values()
assert not any(vf.load_harness(harness).EXECUTES_CODE for harness in paired)

# verifiers holds connectrpc back, which may cost only the HTTP door.
evaluate = "eval --model simulated:0.1 --puzzle hanoi:3 --items 2"
assert CliRunner().invoke(main, evaluate).exit_code == 0
assert "needs connectrpc 0.13" in refusal(Site, Address("127.0.0.1", 0), None)
