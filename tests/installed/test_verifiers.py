import json

import pytest

import unseen
from tests.support.pages import ROOT, blocks
from tests.support.scripted_model import ScriptedModel, streamed_chat
from unseen import _core

PAGE = "integrations/environments.md"


@pytest.fixture
def run(inside):
    return inside(".tools/verifiers", PRIME_RUNS_MODE="disabled")


def evaluate(run, folder, script, change):
    """Run the page's command against a scripted model, and return the traces and the calls."""
    with ScriptedModel(script) as model:
        command = blocks(PAGE, "sh", {"http://127.0.0.1:8000/v1": model.url} | change)[0]
        run(command)
    (path,) = folder.glob("outputs/*/traces.jsonl")
    traces = [json.loads(line)["traces"][0] for line in path.read_text().splitlines()]
    assert not [call for call in model.calls if call.body.get("tools")]
    return sorted(traces, key=lambda trace: trace["task"]["data"]["idx"]), model.calls


def results(traces):
    return [(it["rewards"]["reward"]["score"], it["info"]["outcome"]) for it in traces]


def test_one_turn_on_the_test_split(run, tmp_path):
    easy, hard = (unseen.generate("rulebook", it, seed=1, split="test")[0] for it in (4, 5))
    replies = {
        easy.prompt: streamed_chat(unseen.solve(easy).text),
        hard.prompt: streamed_chat("I give up.", reasoning_content=unseen.solve(hard).text),
    }
    traces, calls = evaluate(run, tmp_path, lambda call: replies[call.prompt], {})
    assert results(traces) == [(1, "solved"), (0, "no_answer")]
    assert [len(call.body["messages"]) for call in calls] == [1, 1]


def test_steps_on_the_train_split(run, tmp_path):
    easy, hard = (
        unseen.generate("rulebook", it, seed=1, split="train", slack=2)[0] for it in (4, 5)
    )
    plan, other = (_core.plan(_core.start(item)) for item in (easy, hard))
    turns = {easy: [plan[:2], plan[2:]], hard: [[*other[:2], "[1, 0, 0]"]]}

    def script(call):
        messages = call.body["messages"]
        (item,) = (item for item in turns if _core.statement(item) in messages[0]["content"])
        steps = "\n".join(turns[item][len(messages) // 2])
        return streamed_chat(f"<think>[1, 1, 1]</think>Steps:\n{steps}")

    (tmp_path / "stepwise.toml").write_text(*blocks(PAGE, "toml"))
    change = {"unseen-taskset -n 2 --env.taskset.split test": "@ stepwise.toml -n 2"}
    traces, calls = evaluate(run, tmp_path, script, change)
    assert results(traces) == [(1, "solved"), (pytest.approx(1 / len(other)), "illegal")]
    assert len(calls) == 3
    assert any(unseen.simulate(easy, plan[:2]).text in call.prompt for call in calls)


def test_the_loaders_and_their_refusals(run):
    run(f"python {ROOT}/tests/support/in_verifiers.py")
