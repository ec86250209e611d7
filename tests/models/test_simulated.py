import math

import pytest

import unseen
from tests.support.calling import complete_all, request
from unseen import _core
from unseen.models.settings import Connection, Sampling
from unseen.models.simulated.routes import route

PUZZLES = pytest.mark.parametrize("puzzle", unseen.catalog(), ids=lambda puzzle: puzzle.name)


def play(slip, items, max_tokens=None):
    requests = [request(_core.public_view(item), str(key)) for key, item in enumerate(items)]
    return complete_all(Sampling(f"simulated:{slip}", None, max_tokens), Connection(), requests)


def solved(slip, items):
    replies = [reply.text for reply in play(slip, items)]
    return sum(verdict.solved for verdict in unseen.verify_many(items, replies))


def some_items(puzzle, count):
    return unseen.generate(puzzle.name, level=puzzle.levels[2], count=count, seed=1)


@PUZZLES
def test_it_solves_all_without_slips_and_none_with_them(puzzle):
    items = some_items(puzzle, 40)
    assert (solved(0, items), solved(1, items)) == (40, 0)


@PUZZLES
def test_every_slip_spoils_the_answer(puzzle):
    items, slip = some_items(puzzle, 20) * 30, 0.1
    chances = [(1 - slip) ** len(route(_core.public_view(item)).steps) for item in items]
    spread = math.sqrt(sum(chance * (1 - chance) for chance in chances))
    assert solved(slip, items) == pytest.approx(sum(chances), abs=3.5 * spread)


def test_a_slip_where_the_only_legal_step_is_right_still_gives_an_answer():
    item = unseen.load("checkers", {"start": "___RBRB", "goal": "BB___RR"})
    verdicts = [unseen.verify(item, reply.text) for reply in play(1, [item] * 5)]
    assert {verdict.outcome for verdict in verdicts} <= {"illegal", "wrong"}


def test_it_knows_an_impossible_item():
    items = unseen.generate("game24", level=4, count=20, seed=1, unsolvable=0.5)
    assert any(unseen.solve(item) is None for item in items)
    assert (solved(0, items), solved(1, items)) == (20, 0)


def test_it_gives_up_on_clues_that_it_cannot_know():
    clues = {"across": ["Private one", "Private two", "Private three"]}
    clues["down"] = ["Private four", "Private five", "Private six"]
    item = unseen.load("crossword", {"solution": ["AHA", "VEX", "EWE"], **clues})
    assert solved(0, [item]) == 0


def test_its_thinking_holds_right_and_wrong_candidates():
    items = unseen.generate("hanoi", level=4, count=20, seed=1)
    replies = play(0.05, items)
    traces = map(unseen.analyze_trace, items, [reply.thinking for reply in replies])
    assert {found.verdict.solved for trace in traces for found in trace} == {True, False}
    assert all(0 < reply.reasoning_tokens < reply.output_tokens for reply in replies)
    assert replies == play(0.05, items)


def test_only_an_answer_that_cannot_fit_is_cut_off():
    items = [unseen.generate("hanoi", level, 1, variant="classic")[0] for level in (3, 7)]
    short, long = play(0, items, max_tokens=70)
    assert short.output_tokens == long.output_tokens == 70
    assert unseen.verify(items[0], short.text, short.finish_reason).outcome == "solved"
    assert unseen.verify(items[1], long.text, long.finish_reason).outcome == "truncated"


@pytest.mark.parametrize("name", ["simulated", "simulated:x", "simulated:1.5", "simulated:nan"])
def test_a_bad_probability_is_refused(name):
    with pytest.raises(ValueError, match="from 0 to 1"):
        complete_all(Sampling(name), Connection(), [])
