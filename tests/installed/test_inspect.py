import json
from collections import Counter

import pytest

import unseen
from tests.support.pages import blocks
from tests.support.scripted_model import ScriptedModel, chat, failure
from tests.support.server import Server

EVAL = "inspect eval unseen/puzzles --model openai-api/local/my-model"


@pytest.fixture
def model():
    with ScriptedModel(lambda call: "I give up.") as model:
        yield model


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "unseen.db") as server:
        yield server


@pytest.fixture
def inspect(inside, model, tmp_path):
    """Runs commands, and returns the logs that they wrote."""
    variables = {"INSPECT_LOG_FORMAT": "json", "INSPECT_DISPLAY": "plain"}
    run = inside(".tools/inspect", LOCAL_BASE_URL=model.url, LOCAL_API_KEY="none", **variables)

    def inspect(script):
        run(script)
        logs = sorted(tmp_path.glob("logs/*.json"))
        return [json.loads(path.read_text()) for path in logs]

    return inspect


def metrics(log):
    assert log["status"] == "success", log.get("error")
    scores = log["results"]["scores"]
    return {name: m["value"] for score in scores for name, m in score["metrics"].items()}


def served_solutions(server):
    """A script that looks a prompt up among the server's items, and solves it."""

    def script(call):
        with unseen.Client(server.address) as client:
            items = (item for run in client.list_evaluations() for item in run.items())
            item = next(item for item in items if item.prompt == call.prompt)
        text = unseen.solve(unseen.load(item.puzzle, item.instance)).text
        return chat(text, reasoning_content="let me see")

    return script


def test_the_page(inspect, model, server):
    addresses = {"http://127.0.0.1:8000/v1": model.url, "127.0.0.1:50051": server.address}
    alone, served = blocks("integrations/inspect.md", "sh", addresses)
    (log,) = inspect(alone)
    assert len(model.calls) == 6 * 5 * 2
    names = {"accuracy", "stderr", "pass@1", "pass@2", *(f"hanoi_0{n}" for n in range(3, 9))}
    assert metrics(log) == dict.fromkeys(names, 0)

    model.script = served_solutions(server)
    _, log = inspect(served)
    assert metrics(log)["game24_04"] == 1
    with unseen.Client(server.address) as client:
        run = client.get_evaluation(log["samples"][0]["id"].partition(":")[0])
        assert run.model == "openai-api/local/my-model"
        assert run.receipt
        summary = run.summary()
        assert {stored.attempt.thinking for stored in run.attempts()} == {"let me see"}
    assert summary.points[0].outcomes == {"solved": 10}
    assert summary.usage.output_tokens == 200


def test_metrics_of_a_model_whose_answers_are_known(inspect, model):
    items = {
        item.prompt: item
        for level in (4, 5, 6)
        for item in unseen.generate("hanoi", level=level, count=2, seed=7)
    }
    asked = Counter()

    def script(call):
        """Always right at level 4, right once at level 5, and failing or cut off at level 6."""
        item = items[call.prompt]
        asked[call.prompt] += 1
        text, first = unseen.solve(item).text, asked[call.prompt] == 1
        if item.level == 6:
            return failure(400, "no") if first else chat(text, "length")
        return f"hmm</think>{text}" if item.level == 4 or first else "hmm</think>I give up."

    model.script = script
    (log,) = inspect(
        f"{EVAL} -T puzzle=hanoi -T levels=4,5,6 -T items=2 -T seed=7 -T epochs=2 "
        "-T starts_in_thinking=true --max-connections 1 --no-fail-on-error --score-on-error"
    )
    expected = {"accuracy": 0.5, "pass@1": 0.5, "pass@2": 2 / 3}
    expected |= {"hanoi_04": 1, "hanoi_05": 0.5, "hanoi_06": 0}
    assert {name: metrics(log)[name] for name in expected} == pytest.approx(expected)
    outcomes = Counter(s["scores"]["verified"]["metadata"]["outcome"] for s in log["samples"])
    assert outcomes == {"solved": 6, "no_answer": 2, "truncated": 2, "error": 2}


def test_two_models_on_a_sealed_shared_set(inspect, model, server):
    model.script = served_solutions(server)
    with unseen.Client(server.address) as client:
        shared = client.create_item_set(puzzles="hanoi", levels=8, items=2)
        both = f"{EVAL},openai-api/local/other"
        logs = inspect(f"{both} -T server={server.address} -T item_set={shared.id}")
        assert [log["status"] for log in logs] == ["success"] * 2
        entries = client.leaderboard(shared).entries
    assert {(entry.model.split("/")[-1], entry.accuracy, entry.standing) for entry in entries} == {
        ("my-model", 1, "ranked"),
        ("other", 1, "ranked"),
    }


def test_a_bad_argument_gets_one_line(inside):
    run = inside(".tools/inspect")
    output = run("! inspect eval unseen/puzzles --model mockllm/model -T puzzle=chess 2>&1")
    assert "Error: puzzle must be one of" in output
    assert "Traceback" not in output


def test_planted_levels_are_scored_and_their_plans_stay_out_of_the_samples(inspect, model):
    items = [
        item
        for puzzle in ("rulebook", "operators")
        for item in unseen.generate(puzzle, level=12, count=2, seed=7)
    ]
    plans = {item.prompt: unseen.solve(item).text for item in items}
    model.script = lambda call: (
        "Answer: impossible" if call.prompt == items[0].prompt else plans[call.prompt]
    )
    (log,) = inspect(f"{EVAL} -T puzzle=rulebook,operators -T levels=12 -T items=2 -T seed=7")
    assert (metrics(log)["rulebook_12"], metrics(log)["operators_12"]) == (0.5, 1)
    for sample in log["samples"]:
        plan = plans[sample["input"]].removeprefix("moves = ")
        assert plan not in sample["input"]
        assert plan.replace(" ", "") not in sample["metadata"]["instance"].replace(" ", "")
