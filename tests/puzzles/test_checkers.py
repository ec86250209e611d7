"""Checker Jumping against breadth-first search."""

import json
import random
from itertools import permutations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import unseen
from tests.support.plans import damaged, moves_of
from tests.support.references import checkers_neighbours, checkers_play, distances, judge
from unseen import _core


def load(start, goal):
    return unseen.load("checkers", {"start": start, "goal": goal})


def mirrored(row):
    return row[::-1].translate(str.maketrans("RB", "BR"))


@st.composite
def pairs(draw):
    """A start, and a goal that is mostly within reach."""
    marks = "".join(
        mark * draw(st.integers(1, most)) for mark, most in zip("RB_", (4, 4, 3), strict=True)
    )
    start, goal = ("".join(draw(st.permutations(marks))) for _ in range(2))
    goal = draw(st.sampled_from([goal, *reversed(distances(start, checkers_neighbours))]))
    assume(start != goal)
    return start, goal


@pytest.mark.parametrize("level", range(1, 16))
def test_the_classic_item_has_the_known_optimum(level):
    (item,) = unseen.generate("checkers", level, variant="classic")
    reds, blues = "R" * level, "B" * level
    assert item.instance == {"start": f"{reds}_{blues}", "goal": f"{blues}_{reds}"}
    assert item.optimal_length == (level + 1) ** 2 - 1


@given(pairs())
def test_the_optimum_is_that_of_a_plain_search(pair):
    item, (start, goal) = load(*pair), pair
    expected = distances(start, checkers_neighbours).get(goal)
    assert item.optimal_length == expected
    assert (unseen.solve(item) is None) == (expected is None)
    assert expected is None or unseen.verify(item, unseen.solve(item).text).solved


@pytest.mark.parametrize("marks", ["RRRBBB_", "RRBBB__", "RRBB___"])
def test_the_solver_is_right_on_every_pair_of_small_rows(marks):
    rows = {"".join(row) for row in permutations(marks)}
    for start in rows:
        reach = distances(start, checkers_neighbours)
        assert all(load(start, goal).optimal_length == reach.get(goal) for goal in rows - {start})


def test_the_solver_knows_which_positions_of_a_long_game_are_lost():
    rng = random.Random(0)
    for item in unseen.generate("checkers", 4, 4, seed=0):
        start, goal = item.instance["start"], item.instance["goal"]
        reach = distances(start, checkers_neighbours)
        # Swapping the colours turns time around.
        swap = str.maketrans("RB", "BR")
        alive = {
            row.translate(swap) for row in distances(goal.translate(swap), checkers_neighbours)
        }
        assert item.optimal_length == reach[goal]
        for row in rng.sample(sorted(reach.keys() - {goal}), min(len(reach) - 1, 300)):
            assert (unseen.solve(load(row, goal)) is not None) == (row in alive)


@given(pairs(), st.data())
def test_a_damaged_plan_fails_where_the_reference_does(pair, data):
    item, (start, goal) = load(*pair), pair
    cells = st.integers(-1, len(start))
    moves = data.draw(damaged(moves_of(item), st.tuples(st.sampled_from("RBG"), cells, cells)))
    verdict = unseen.verify(item, f"moves = {json.dumps(moves)}")
    assert (verdict.outcome, verdict.first_error) == judge(start, goal.__eq__, checkers_play, moves)


@given(pairs())
def test_the_moves_on_offer_are_all_the_legal_ones(pair):
    steps = _core.legal_steps(_core.start(load(*pair)))
    rows = [checkers_play(pair[0], json.loads(step)) for step in steps]
    assert sorted(rows) == sorted(checkers_neighbours(pair[0]))


def test_fingerprints_tell_apart_all_but_mirror_images():
    rows = {"".join(row) for marks in ("RRB__", "RBB__") for row in permutations(marks)}
    found = {
        (load(*pair).fingerprint, min(pair, tuple(map(mirrored, pair))))
        for pair in permutations(rows, 2)
        if sorted(pair[0]) == sorted(pair[1])
    }
    assert len(found) == len(dict(found)) == len({pair for _, pair in found})


@pytest.mark.parametrize("level", [1, 2, 5, 9, 15])
def test_a_fresh_goal_is_at_least_half_the_classic_length_away(level):
    (classic,) = unseen.generate("checkers", level, variant="classic")
    for item in unseen.generate("checkers", level, 80, seed=0):
        assert 2 * item.optimal_length >= classic.optimal_length
        assert 1 <= item.instance["start"].count("_") <= 3
        assert item.fingerprint != classic.fingerprint


@pytest.mark.parametrize("level", [1, 2])
def test_a_batch_runs_through_a_whole_small_level(level):
    size = next(puzzle for puzzle in unseen.catalog() if puzzle.name == "checkers").sizes[level]
    items = unseen.generate("checkers", level, int(size.count) + 1, seed=0)
    assert len({item.fingerprint for item in items}) == size.count
    assert all(item.optimal_length for item in items)


@pytest.mark.parametrize(
    ("move", "reason", "says"),
    [
        ('"R", 7, 9', "no_such_cell", "names cell 9; the cells are 0 to 8"),
        ('"G", 1, 2', "no_such_colour", "names the colour G"),
        ('"R", 2, 3', "empty_cell", "cell 2, which is empty"),
        ('"B", 1, 2', "wrong_colour", "on cell 1 blue, but it is red"),
        ('"B", 4, 5', "not_forward", "blue moves only left"),
        ('"R", 0, 3', "too_far", "from cell 0 to cell 3"),
        ('"R", 0, 1', "cell_occupied", "lands on cell 1"),
        ('"R", 1, 3', "jumps_a_gap", "over an empty cell"),
        ('"R", 0, 2', "jumps_own_colour", "over another red checker"),
    ],
)
def test_each_broken_rule_is_named(move, reason, says):
    verdict = unseen.verify(load("RR__B_RB_", "R_R_B_RB_"), f"moves = [[{move}]]")
    assert (verdict.outcome, verdict.reason) == ("illegal", reason)
    assert says in verdict.message


@pytest.mark.parametrize(
    "reply",
    [
        "moves = [['r', 0, 1], ['b', 2, 0], ['r', 1, 2]]",
        "moves = [[Red, 0, 1], [BLUE, 2, 0], [red, 1, 2]]",
        "1. Slide red from cell 0 to cell 1\n2. Blue jumps from 2 to 0\n3. Move R from 1 to 2",
    ],
)
def test_colours_are_read_however_they_are_written(reply):
    assert unseen.verify(load("R_B", "B_R"), reply).solved


@pytest.mark.parametrize(
    ("start", "goal", "complaint"),
    [
        ("R_B", "R_B", "goal must be different"),
        ("RR_B", "B_BR", "goal .* same 2 R, 1 B and 1 _"),
        ("RB", "BR", "start .* 1 to 15 of each"),
        ("R.B", "B.R", "start must be a string of R, B and _"),
        ("R" * 16 + "_B", "B_" + "R" * 16, "start .* 1 to 15 of each"),
        ("R_B", "é" * 70, "goal must be a string"),
    ],
)
def test_an_impossible_instance_is_refused(start, goal, complaint):
    with pytest.raises(ValueError, match=complaint):
        load(start, goal)
