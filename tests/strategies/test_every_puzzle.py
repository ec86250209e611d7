"""What holds for every strategy on every puzzle in the catalogue."""

import ast
from itertools import cycle
from pathlib import Path

import pytest

import unseen
from tests.support.playing import Script, play, simulated
from unseen import _core, strategies
from unseen.evidence import search_grading
from unseen.models.base import Completion
from unseen.strategies.base import Options

PAIRS = [
    (name, puzzle.name)
    for name in strategies.STRATEGIES
    for puzzle in unseen.catalog()
    if strategies.build(Options(name)).plays(puzzle.name)
]
RUBBISH = ["", "\0\ud800", "[" * 5000, "<think>", "Best: 99 Verdict: Steps:", "Answer: impossible"]


def items(puzzle, count=1, **parameters):
    return unseen.generate(puzzle, level=4, count=count, seed=1, **parameters)


@pytest.mark.parametrize(("strategy", "puzzle"), PAIRS)
def test_a_player_that_never_slips_solves_everything(strategy, puzzle):
    for item in items(puzzle, 3):
        played = play(strategy, item, simulated(0))
        assert played.verdict.solved
        if played.answer.search_trace:
            _, grade = search_grading.grade(item, played.answer.search_trace)
            assert grade.expanded_solvable > 0
            assert (grade.pruned_solvable, grade.kept_dead, grade.no_good_step) == (0, 0, 0)
            assert grade.lost_at_depth is None


@pytest.mark.parametrize(("strategy", "puzzle"), PAIRS)
def test_rubbish_breaks_nothing_and_earns_nothing(strategy, puzzle):
    replies = cycle(RUBBISH)
    model = Script(lambda intent: next(replies))
    played = play(strategy, items(puzzle)[0], model)
    assert not played.verdict.solved
    assert played.meter.usage.calls == len(model.requests)


@pytest.mark.parametrize("strategy", strategies.STRATEGIES)
@pytest.mark.parametrize("cap", [1, 2, 9])
def test_the_call_cap_holds(strategy, cap):
    played = play(strategy, items("hanoi")[0], simulated(0.3), max_calls=cap)
    assert 1 <= played.meter.usage.calls <= cap


@pytest.mark.parametrize("strategy", strategies.STRATEGIES)
def test_the_token_cap_is_passed_by_one_prompt_at_most(strategy):
    model = Script(lambda intent: "[1, 0, 1]\n[1, 0, 2]\n[1, 1, 0]\n[1, 2, 0]")
    played = play(strategy, items("hanoi")[0], model, max_item_tokens=50)
    assert played.meter.spent <= 50 + 10


@pytest.mark.parametrize("strategy", ["tot-bfs", "tot-dfs", "stepwise"])
@pytest.mark.parametrize("puzzle", ["game24", "river"])
def test_only_the_model_can_call_an_item_impossible(strategy, puzzle):
    batch = items(puzzle, 6, unsolvable=0.5)
    assert {unseen.solve(item) is None for item in batch} == {True, False}
    for item in batch:
        assert play(strategy, item, simulated(0)).verdict.solved
        assert not play(strategy, item, Script(lambda intent: "Pass.")).verdict.solved


@pytest.mark.parametrize("strategy", ["tot-bfs", "tot-dfs", "stepwise"])
@pytest.mark.parametrize("puzzle", ["hanoi", "game24", "crossword"])
def test_running_out_is_told_from_failing(strategy, puzzle):
    (item,) = unseen.generate(puzzle, 5, seed=0)
    cut_off = Script(lambda intent: Completion("", finish_reason="length"))
    assert play(strategy, item, cut_off).verdict.reason == "token_cap"
    assert play(strategy, item, Script(lambda intent: "No.")).verdict.outcome == "no_answer"
    if strategy != "stepwise":
        for cap in ({"max_nodes": 2}, {"max_calls": 2}):
            assert play(strategy, item, simulated(0), **cap).verdict.reason == "budget_spent"


def test_searches_and_votes_clearly_beat_a_chain_of_thought():
    batch = items("game24", 80)
    solved = {
        strategy: sum(play(strategy, item, simulated(0.4)).verdict.solved for item in batch)
        for strategy in ("cot", "cot-sc", "tot-bfs", "tot-dfs")
    }
    assert 0 < 1.5 * solved.pop("cot") < min(solved.values())


# An allowance rather than a ban, so that a new way to the solver is refused until it is listed.
WHAT_A_PLAYER_MAY_USE = {
    *("Item", "State", "IMPOSSIBLE_REPLY", "has_goal", "split_thinking", "canonical_answer"),
    *("algorithm_prompt", "answer_format", "step_format", "read_steps", "answer_so_far"),
    *("start", "advance", "steps_taken", "is_final", "parts", "stray_step", "replay"),
    *("move_limit", "may_be_impossible", "public_view", "disguised_prompt", "in_disguise"),
}
MODULES = {"_core", "_catalog", "_prompts", "_search_trace", "_types", "strategies"}
MODEL_MODULES = {"unseen.models.base", "unseen.models.intents", "unseen.models.tokens"}


def imported(node):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return []


def test_no_strategy_can_reach_the_solver():
    used = set()
    folder = Path(strategies.__file__).parent
    for file in [*folder.rglob("*.py"), folder.with_name("_prompts.py")]:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            for name in imported(node):
                package, module, *rest = [*name.split("."), None]
                if package == "unseen":
                    assert module in MODULES or name.rpartition(".")[0] in MODEL_MODULES, file
                    used.update(filter(None, rest) if module == "_core" else ())
            if isinstance(node, ast.Attribute):
                # A state's metrics count a crossword's fills, which is a solver's work.
                assert node.attr not in ("optimal_length", "metrics"), file
                if getattr(node.value, "id", None) == "_core":
                    used.add(node.attr)
    assert used == WHAT_A_PLAYER_MAY_USE


def test_a_crossword_is_judged_by_its_entries_and_never_shown_its_key():
    (item,) = unseen.generate("crossword", level=5, count=1, seed=1)
    word = _core.plan(_core.start(item))[0]
    entries = _core.parts(_core.advance(_core.start(item), [word]))

    def respond(intent):
        assert "solution" not in intent.item.instance
        if not hasattr(intent, "part"):
            return word
        return "impossible" if intent.part == entries[-1] else "sure"

    model = Script(respond)
    played = play("tot", item, model)
    assert [request.intent.part for request in model.requests[8:]] == entries
    assert [node.ruling for node in played.trace.nodes] == [None, "pruned"]
    assert played.verdict.metrics["letters"] > 0
