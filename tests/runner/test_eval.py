"""What a run asks, in what order, and what it keeps."""

import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import unseen
from tests.support.evaluating import outcomes
from tests.support.scripted_model import ScriptedModel, chat, message
from unseen import _core
from unseen.cli import main


def classic(level):
    return unseen.generate("hanoi", level, 1, variant="classic")[0]


def solver_of(*levels):
    """A script that knows classic Hanoi at these levels, and nothing else."""
    known = {classic(level).prompt: unseen.solve(classic(level)).text for level in levels}
    return lambda call: known.get(call.prompt, "I give up.")


def levels_asked(model):
    levels = {classic(level).prompt: level for level in range(1, 10)}
    return [levels[call.prompt] for call in model.calls]


def test_replies_are_scored_and_levels_take_turns(evals):
    with ScriptedModel(solver_of(2, 3)) as model:
        summary = evals.summary(
            f"--model m --base-url {model.url} --puzzle hanoi:2-4 --variant classic --samples 2 "
            "--concurrency 1"
        )
    assert levels_asked(model) == [2, 3, 4, 2, 3, 4]
    assert [point["accuracy"] for point in summary["points"]] == [1, 1, 0]
    assert (summary["complete"], summary["simulated"]) == (True, False)
    assert (summary["usage"]["calls"], summary["usage"]["output_tokens"]) == (6, 120)


@pytest.mark.parametrize(("failures", "outcome"), [(1, "no_answer"), (2, "error")])
def test_tokens_of_a_try_that_the_provider_gave_up_on_are_counted(evals, failures, outcome):
    def script(call):
        return chat("Hm", "error" if call.number <= failures else "stop")

    with ScriptedModel(script) as model:
        flags = f"--model m --base-url {model.url} --puzzle hanoi:3 --items 2 --retries 1"
        summary = evals.summary(f"{flags} --concurrency 1")
    assert outcome in summary["points"][0]["outcomes"]
    assert summary["usage"]["output_tokens"] == 20 * len(model.calls)


def test_thinking_counts_and_odd_text_are_kept(evals, client):
    usage = {"completion_tokens": 9, "completion_tokens_details": {"reasoning_tokens": 7}}
    body = chat("a\x00b\ud800", "length", usage, reasoning="thought")
    with ScriptedModel(lambda call: body) as model:
        summary = evals.summary(f"--model m --base-url {model.url} --puzzle hanoi:3 --items 1")
    (attempt,) = (it.attempt for it in client.get_evaluation(summary["evaluation"]).attempts())
    assert (attempt.reply, attempt.thinking) == ("a\x00b\ufffd", "thought")
    assert (attempt.input_tokens, attempt.output_tokens, attempt.thinking_tokens) == (None, 9, 7)
    assert outcomes(summary) == {"truncated": 1}


def test_the_anthropic_back_end_runs(evals):
    pytest.importorskip("anthropic")
    solve = solver_of(3)
    with ScriptedModel(lambda call: message(solve(call), thinking="hm")) as model:
        summary = evals.summary(
            f"--model anthropic:c --base-url {model.url} --thinking-budget 2000 "
            "--puzzle hanoi:3 --variant classic"
        )
    assert outcomes(summary) == {"solved": 1}


def test_each_puzzle_has_its_own_levels_and_parameters(evals):
    summary = evals.summary(
        "--model simulated:0 --puzzle hanoi:3,5 --puzzle game24 --levels 4 --items 2 "
        "--param target=30"
    )
    cells = {(p["puzzle"], p["level"]): p["parameters"] for p in summary["points"]}
    assert cells == {("hanoi", 3): {}, ("hanoi", 5): {}, ("game24", 4): {"target": 30}}
    assert (outcomes(summary), summary["simulated"]) == ({"solved": 6}, True)


def test_a_seed_repeats_a_simulated_run(evals):
    flags = "--model simulated:0.05 --puzzle hanoi:3-5 --samples 4 --seed"
    first, again, other = (
        [point["pass_at_k"] for point in evals.summary(f"{flags} {seed}")["points"]]
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_second_model_gets_the_same_items(evals, client):
    first = evals.summary("--model simulated:0 --puzzle hanoi:5 --items 3 --samples 2")
    with ScriptedModel(lambda call: "no") as model:
        evals.run(f"--model m --base-url {model.url} --same-items-as {first['evaluation']}")
    prompts = [item.prompt for item in client.get_evaluation(first["evaluation"]).items()]
    assert sorted(call.prompt for call in model.calls) == sorted(prompts * 2)


def test_a_sealed_shared_set_gives_no_running_score(evals, client):
    shared = client.create_item_set(puzzles="hanoi", levels=7, items=3)
    result = evals.run(f"--model simulated:0 --item-set {shared.id}")
    assert "3/3 samples\n" in result.stderr
    assert "receipt sha256:" in result.stderr
    refused = evals.run(f"--model simulated:0 --item-set {shared.id} --stop-after-collapse", 1)
    assert "needs verdicts" in refused.stderr


def test_the_algorithm_is_given_when_asked_for(evals):
    with ScriptedModel(lambda call: "no") as model:
        evals.run(
            f"--model m --base-url {model.url} --puzzle hanoi:3 --variant classic "
            "--prompt algorithm"
        )
    assert [call.prompt for call in model.calls] == [_core.algorithm_prompt(classic(3))]


def test_the_gap_pairs_the_classic_item_with_fresh_ones_as_long(evals, client):
    with ScriptedModel(solver_of(4, 5)) as model:
        summary = evals.summary(
            f"--model m --base-url {model.url} --puzzle hanoi:4-5 --gap --items 3 --samples 2 "
            "--seed 1"
        )
    items = list(client.get_evaluation(summary["evaluation"]).items())
    assert all(item.answer_key.optimal_length == 2**item.level - 1 for item in items)
    scores = {(p["variant"], p["level"]): (p["items"], p["accuracy"]) for p in summary["points"]}
    assert scores == {
        ("classic", 4): (1, 1),
        ("classic", 5): (1, 1),
        ("fresh", 4): (3, 0),
        ("fresh", 5): (3, 0),
    }


def test_levels_above_two_zeros_in_a_row_are_skipped(evals):
    with ScriptedModel(solver_of(1, 3, 7)) as model:
        summary = evals.summary(
            f"--model m --base-url {model.url} --puzzle hanoi:1-7 --variant classic --samples 2 "
            "--stop-after-collapse"
        )
    assert levels_asked(model) == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]
    assert [point["level"] for point in summary["points"] if point["skipped"]] == [6, 7]


def test_a_provider_error_is_no_collapse(evals):
    with ScriptedModel(lambda call: "no" if call.number == 1 else {}) as model:
        evals.run(
            f"--model m --base-url {model.url} --puzzle hanoi:1-4 --variant classic --retries 0 "
            "--stop-after-collapse"
        )
    assert levels_asked(model) == [1, 2, 3, 4]


def test_the_demo_plays_every_puzzle_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = CliRunner().invoke(main, ["demo", "--json"], catch_exceptions=False)
    summary = json.loads(result.stdout)
    assert {point["puzzle"] for point in summary["points"]} == {p.name for p in unseen.catalog()}
    assert (summary["simulated"], summary["complete"]) == (True, True)
    assert {"solved", "illegal", "wrong"} <= outcomes(summary).keys()
    assert list(tmp_path.iterdir()) == []


def test_another_prompt_version_than_the_services_is_warned_of(evals, monkeypatch):
    newer = {"hanoi": SimpleNamespace(prompt_version=99)}
    monkeypatch.setattr("unseen.runner.driver.by_name", lambda: newer)
    assert "sends version 99" in evals.run("--model simulated:0 --puzzle hanoi:3").stderr


@pytest.mark.parametrize(
    ("flags", "sizes"),
    [
        # 30 numbers make C(33, 4) sorted hands of four, and over a million of six.
        ("--puzzle game24:4,6 --param target=24", [40_920, None]),
        ("--puzzle river:3,6 --param unsolvable=0.4", [683, None]),
        ("--puzzle river:4,6 --param capacity=3", [43_691, None]),
    ],
)
def test_a_small_level_is_enumerable_with_parameters_too(evals, flags, sizes):
    points = evals.summary(f"--model simulated:0 --items 2 {flags}")["points"]
    assert [point["level_size"] for point in points] == sizes
    assert [point["enumerable"] for point in points] == [True, False]


def test_the_drawn_preset_plays_both_puzzles_at_every_level(evals):
    points = evals.summary("--model simulated:0 --preset drawn --items 1 --seed 1")["points"]
    assert {point["puzzle"] for point in points} == {"rulebook", "operators"}
    assert {point["accuracy"] for point in points} == {1}
