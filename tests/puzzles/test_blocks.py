"""Blocks World against breadth-first search."""

import json
from functools import cache
from itertools import permutations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import unseen
from tests.support.plans import damaged, moves_of
from tests.support.references import blocks_neighbours, blocks_play, distances, frozen, judge
from unseen import _core


def load(start, goal):
    return unseen.load("blocks", {"start": start, "goal": goal})


def position(text):
    return frozen("".join(text).split("|"))


def plain_form(start, goal):
    """The least of all reorderings, with the blocks named by where they start."""

    def form(order):
        names = [block for stack in order for block in start[stack]]
        return tuple(frozen(map(names.index, side[at]) for at in order) for side in (start, goal))

    return min(map(form, permutations(range(3))))


@cache
def distances_from(start):
    return distances(start, blocks_neighbours)


@st.composite
def pairs(draw):
    marks = "ABCDE"[: draw(st.integers(2, 5))] + "||"
    start, goal = (position(draw(st.permutations(marks))) for _ in range(2))
    assume(start != goal)
    return start, goal


@pytest.mark.parametrize("level", range(2, 11))
def test_the_classic_item_has_the_known_optimum(level):
    (item,) = unseen.generate("blocks", level, variant="classic")
    assert item.optimal_length == 2 * level - (level % 2 == 0)


def test_the_classic_item_is_the_papers():
    four, five, many = (unseen.generate("blocks", n, variant="classic")[0] for n in (4, 5, 28))
    assert (four, five) == (
        load(position("AB|CD|"), position("DBCA||")),
        load(position("ABC|DE|"), position("ECDBA||")),
    )
    assert many.instance["start"][1][-3:] == ["Z", "AA", "AB"]


@given(pairs())
def test_the_optimum_is_that_of_a_plain_search(pair):
    item, (start, goal) = load(*pair), pair
    solution = unseen.solve(item)
    assert item.optimal_length == solution.length == distances_from(start)[goal]
    assert unseen.verify(item, solution.text).solved


@pytest.mark.parametrize("goal", ["ABCDEF||", "ABC|DE|F"])
def test_the_optimum_is_right_from_every_position(goal):
    for start, length in distances_from(position(goal)).items():
        assert length == 0 or load(start, position(goal)).optimal_length == length


@given(pairs(), st.data())
def test_a_damaged_plan_fails_where_the_reference_does(pair, data):
    item, (start, goal) = load(*pair), pair
    strays = st.tuples(st.sampled_from("ABCZ"), st.integers(-1, 3), st.integers(-1, 3))
    moves = data.draw(damaged(moves_of(item), strays))
    verdict = unseen.verify(item, f"moves = {json.dumps(moves)}")
    assert (verdict.outcome, verdict.first_error) == judge(start, goal.__eq__, blocks_play, moves)


def test_fingerprints_tell_apart_all_but_renamings_and_stack_orders():
    positions = {position(marks) for marks in permutations("ABC||")}
    found = {(load(*pair).fingerprint, plain_form(*pair)) for pair in permutations(positions, 2)}
    assert len(found) == len(dict(found)) == len({form for _, form in found})


@pytest.mark.parametrize("level", [2, 3, 4])
def test_a_level_holds_every_item_in_which_all_blocks_move(level):
    positions = {position(marks) for marks in permutations("ABCD"[:level] + "||")}
    starts = [start for start in positions if "".join(sum(start, ())) == "ABCD"[:level]]
    expected = {
        plain_form(start, goal)
        for start in starts
        for goal in positions
        if not any(one and one[:1] == other[:1] for one, other in zip(start, goal, strict=True))
    }
    expected.remove(plain_form(**unseen.generate("blocks", level, variant="classic")[0].instance))
    size = next(puzzle for puzzle in unseen.catalog() if puzzle.name == "blocks").sizes[level]
    assert (size.count, size.exact) == (len(expected), True)
    items = unseen.generate("blocks", level, len(expected), seed=0)
    assert {plain_form(**item.instance) for item in items} == expected


def test_optima_are_proved_up_to_ten_blocks_and_plans_stay_good_above():
    assert all(item.optimal_length for item in unseen.generate("blocks", 10, 30, seed=0))
    for item in unseen.generate("blocks", 40, 5, seed=0):
        assert item.optimal_length is None
        assert unseen.solve(item).length < 6 * 40


def test_planning_again_after_each_move_gets_there():
    (item,) = unseen.generate("blocks", 16, seed=0)
    state = _core.start(item)
    for _ in range(unseen.solve(item).length):
        state = _core.advance(state, _core.plan(state)[:1])
    assert state.is_goal


@given(pairs())
def test_the_algorithm_in_the_prompt_solves_any_instance(pair):
    item, (start, goal) = load(*pair), pair
    assert "move the blocks of T that are not settled" in _core.algorithm_prompt(item)
    stacks, moves = [list(stack) for stack in start], []

    def move(source, target):
        moves.append((stacks[source][-1], source, target))
        stacks[target].append(stacks[source].pop())

    for target, wanted in enumerate(goal):
        for height, block in enumerate(wanted):
            if stacks[target][height : height + 1] == [block]:
                continue
            holder = next(at for at in range(3) if block in stacks[at])
            source = (target + 1) % 3 if holder == target else holder
            while stacks[holder][-1] != block:
                move(holder, 3 - source - target)
            if holder == target:
                move(target, source)
            while len(stacks[target]) > height:
                move(target, 3 - source - target)
            move(source, target)
    assert judge(start, goal.__eq__, blocks_play, moves) == ("solved", None)


@pytest.mark.parametrize(
    ("move", "reason", "says"),
    [
        ('"B", 0, 3', "no_such_stack", "names stack 3"),
        ('"Q", 0, 1', "no_such_block", "names block Q"),
        ('"B", 0, 0', "same_stack", "leaves block B on stack 0"),
        ('"B", 2, 0', "empty_stack", "stack 2, which is empty"),
        ('"a", 0, 1', "not_on_top", "block A from stack 0, whose top block is B"),
    ],
)
def test_each_broken_rule_is_named(move, reason, says):
    verdict = unseen.verify(load(position("AB|C|"), position("||ABC")), f"moves = [[{move}]]")
    assert (verdict.outcome, verdict.reason) == ("illegal", reason)
    assert says in verdict.message


def test_an_instance_may_have_names_of_its_own_in_any_case():
    item = load([["red", "b2"], [], []], [[], ["b2", "red"], []])
    assert item.instance["goal"][1] == ["b2", "red"]
    assert unseen.verify(item, "Move block B2 from stack 0 to stack 1\nMove RED from 0 to 1").solved


@pytest.mark.parametrize(
    ("start", "goal", "complaint"),
    [
        ("AB||", "AB||", "goal must be different"),
        ("AB||", "|AC|", "goal .* same 2 blocks"),
        ("AB||", "|ABC|", "goal .* same 2 blocks"),
        ("AB|a|", "|ABa|", "start .* has a twice"),
        ("AB|", "|AB", "start must be three lists"),
        ("A?||", "|A?|", "start .* letters or digits"),
        ("A||", "|A|", "start .* 2 to 40 blocks, not 1"),
    ],
)
def test_an_impossible_instance_is_refused(start, goal, complaint):
    with pytest.raises(ValueError, match=complaint):
        load(position(start), position(goal))
