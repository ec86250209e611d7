"""Strategies, the simulated player and search grading, where the public solver is out of reach."""

import math
from collections import Counter

import pytest

import unseen
from tests.support.planted import TOP, each_drawn_puzzle, steps_of
from tests.support.playing import play, simulated
from unseen import _core, strategies
from unseen._search_trace import MAX_NODES, Entry, Trace
from unseen.evidence import search_grading


def top_item(puzzle, seed=1):
    return unseen.generate(puzzle, TOP[puzzle], 1, seed=seed)[0]


@pytest.fixture
def searches(monkeypatch):
    """Counts the solver's calls, and those that spent its budget in vain."""
    counts, solvable, plan = Counter(), _core.solvable, _core.plan

    def counted_solvable(state):
        found = solvable(state)
        counts.update(calls=1, fruitless=found == "unknown")
        return found

    def counted_plan(state):
        try:
            return plan(state)
        except unseen.BudgetError:
            counts["long"] += 1
            raise

    monkeypatch.setattr(_core, "solvable", counted_solvable)
    monkeypatch.setattr(_core, "plan", counted_plan)
    return counts


@each_drawn_puzzle
@pytest.mark.parametrize("strategy", strategies.STRATEGIES)
def test_with_the_plan_the_player_solves_the_top_level(strategy, puzzle):
    item = top_item(puzzle)
    assert play(strategy, item, simulated(0, item)).verdict.solved


@each_drawn_puzzle
def test_it_slips_on_each_planted_step(puzzle):
    item = top_item(puzzle)
    steps = len(steps_of(item, _core.planted(item)))
    slip, tries = 1 / steps, 300
    model, chance = simulated(slip, item), (1 - slip) ** steps
    solved = sum(play("plain", item, model, key=str(n)).verdict.solved for n in range(tries))
    assert solved == pytest.approx(
        tries * chance, abs=3.5 * math.sqrt(tries * chance * (1 - chance))
    )


@each_drawn_puzzle
def test_off_the_plan_it_never_spends_the_budget_again(puzzle, searches):
    item = top_item(puzzle, seed=2)
    for strategy in ("tot-bfs", "tot-dfs", "stepwise", "refine"):
        play(strategy, item, simulated(0.3, item), max_calls=300)
    assert (searches["long"], searches["fruitless"]) == (0, 1)


@each_drawn_puzzle
def test_without_the_plan_it_searches_once_and_says_why_it_gives_up(puzzle, searches):
    item, told = top_item(puzzle, seed=3), []
    # Another player's knowledge of an equal item must not reach this one through a cache.
    assert play("plain", item, simulated(0, item)).verdict.solved
    model = simulated(0.1, tell=told.append)
    for strategy in strategies.STRATEGIES:
        played = play(strategy, item, model)
        assert not played.verdict.solved
        if not played.answer.search_trace and strategy != "stepwise":
            assert "ran out of its budget" in played.answer.reply
    assert searches["long"] == len(told) == 1
    assert f"{puzzle} level {TOP[puzzle]}" in told[0]


@each_drawn_puzzle
def test_the_largest_trace_is_graded_within_the_allowance_and_without_a_guess(puzzle, searches):
    item = top_item(puzzle)
    public, plan = _core.public_view(item), steps_of(item, _core.planted(item))
    # The plan but for its last step, and then all that branches off it, from the deep end.
    nodes = [Entry(None, None, "expanded")]
    nodes += [Entry(at, step, "expanded", "kept") for at, step in enumerate(plan[:-1])]
    open_ = [(at, _core.advance(_core.start(public), plan[:at])) for at in range(len(plan))][::-1]
    for parent, state in open_:
        for step in _core.legal_steps(state)[: min(20, MAX_NODES - len(nodes))]:
            open_.append((len(nodes), _core.advance(state, [step])))
            nodes.append(Entry(parent, step, "dropped", "pruned"))
    assert len(nodes) == MAX_NODES
    marks, grade = search_grading.grade(public, Trace(nodes, 0).dumps())
    assert searches["calls"] <= 500
    assert searches["fruitless"] <= 10
    assert grade.undecided > 0
    assert marks.startswith('{"solvable":[' + '"yes",' * len(plan))
