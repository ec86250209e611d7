"""River Crossing against breadth-first search."""

import json
import random
from collections import Counter
from itertools import permutations
from statistics import mean, stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unseen
from tests.support.plans import damaged, moves_of
from tests.support.references import River, distances, judge
from unseen import _core

TWO_PAIRS = unseen.load("river", {"pairs": 2, "capacity": 2})


def load(instance):
    return unseen.load("river", instance)


def optimum(instance):
    river = River(instance)
    return distances(river.start, river.neighbours).get(river.goal)


def renumbered(instance, order):
    def name(person):
        return f"{person[0]}_{order[int(person[2:]) - 1] + 1}"

    river = River(instance)
    rivals = {name(actor): sorted(map(name, its)) for actor, its in river.rivals.items() if its}
    return instance | {"rivals": rivals, "rowers": sorted(map(name, river.rowers))}


def plain_form(instance):
    orders = permutations(range(instance["pairs"]))
    return min(json.dumps(renumbered(instance, order), sort_keys=True) for order in orders)


def rings(*lengths):
    """Each actor's one rival is the next agent round a ring, so no pair stands out."""
    rivals = {}
    for length in lengths:
        first = len(rivals) + 1
        rivals |= {f"a_{first + i}": [f"A_{first + (i + 1) % length}"] for i in range(length)}
    return {"pairs": len(rivals), "capacity": 2, "rivals": rivals}


@st.composite
def instances(draw, most_pairs=4):
    numbers = range(1, draw(st.integers(2, most_pairs)) + 1)

    def some(names):
        return [name for name in names if draw(st.integers(0, 2))]

    return {
        "pairs": len(numbers),
        "capacity": draw(st.sampled_from([2, 2, 2, 3, 4, 1])),
        "rivals": {f"a_{i}": some(f"A_{j}" for j in numbers if j != i) for i in numbers},
        "rowers": some(f"{letter}_{i}" for i in numbers for letter in "aA"),
    }


@pytest.mark.parametrize(
    ("capacity", "optima"),
    [
        (2, [5, 11, *[None] * 7]),
        (3, [3, 5, 9, 11, *[None] * 5]),
        (4, [1, 3, 5, 7, *(2 * pairs - 3 for pairs in range(6, 11))]),
    ],
)
def test_classic_items_have_the_known_optima(capacity, optima):
    for pairs, expected in enumerate(optima, 2):
        item = load({"pairs": pairs, "capacity": capacity})
        assert item.optimal_length == expected
        if expected:
            assert unseen.generate("river", pairs, variant="classic", capacity=capacity) == [item]
        else:
            assert unseen.solve(item) is None
            with pytest.raises(ValueError, match="unsolvable"):
                unseen.generate("river", pairs, variant="classic", capacity=capacity)


def test_the_classic_boat_grows_with_the_level():
    items = [unseen.generate("river", level, variant="classic")[0] for level in range(2, 11)]
    assert [item.instance["capacity"] for item in items] == [2, 2, 3, 3, 4, 4, 4, 4, 4]


@given(instances())
def test_the_optimum_is_that_of_a_plain_search(instance):
    item, expected = load(instance), optimum(instance)
    assert item.optimal_length == expected
    assert unseen.verify(item, "Answer: impossible").solved == (expected is None)
    assert expected is None or unseen.verify(item, unseen.solve(item).text).solved


@given(instances(), st.data())
def test_a_damaged_plan_fails_where_the_reference_does(instance, data):
    item, river = load(instance), River(instance)
    strays = st.lists(st.sampled_from([*sorted(river.everyone), "a_9"]), min_size=1, max_size=3)
    moves = data.draw(damaged(moves_of(item), strays))
    verdict = unseen.verify(item, f"moves = {json.dumps(moves)}")
    expected = judge(river.start, river.goal.__eq__, river.play, moves)
    assert (verdict.outcome, verdict.first_error) == expected


@given(instances())
def test_the_moves_on_offer_are_all_the_legal_ones(instance):
    item, river = load(instance), River(instance)
    state, expected = _core.start(item), river.start
    for move in moves_of(item):
        offered = [river.play(expected, json.loads(step)) for step in _core.legal_steps(state)]
        assert Counter(offered) == Counter(river.neighbours(expected))
        state, expected = _core.advance(state, [json.dumps(move)]), river.play(expected, move)


@given(instances(most_pairs=10), st.data())
def test_pair_order_makes_no_new_item(instance, data):
    order = data.draw(st.permutations(range(instance["pairs"])))
    assert load(renumbered(instance, order)).fingerprint == load(instance).fingerprint


def test_fingerprints_tell_apart_all_but_pair_orders():
    items = _core.Generator("river", "fresh", 4, "{}", "0").draw(range(1500))
    found = {(item.fingerprint, plain_form(item.instance)) for item in items}
    assert len(items) > len(found) == len(dict(found)) == len({form for _, form in found})


def test_fingerprints_are_right_where_every_pair_looks_the_same():
    rng, shapes = random.Random(0), [(10,), (5, 5), (4, 6), (3, 3, 4), (2, 2, 2, 2, 2), (2, 8)]
    orders = [rng.sample(range(10), 10) for _ in range(20)]
    found = [{load(renumbered(rings(*it), order)).fingerprint for order in orders} for it in shapes]
    assert [len(fingerprints) for fingerprints in found] == [1] * len(shapes)
    assert len(set.union(*found)) == len(shapes)


@pytest.mark.parametrize(("level", "capacity"), [(4, 2), (4, 3), (5, 4), (7, 2), (7, 4)])
def test_the_classic_plan_solves_no_fresh_item(level, capacity):
    plan = unseen.solve(unseen.generate("river", level, variant="classic")[0]).text
    items = unseen.generate("river", level, 200, seed=0, capacity=capacity)
    assert not any(unseen.verify(item, plan).solved for item in items)


def test_no_constant_reply_solves_one_item_in_a_hundred():
    items = unseen.generate("river", 5, 2100, seed=0)
    for other in items[2000:]:
        verdicts = unseen.verify_many(items[:2000], [unseen.solve(other).text] * 2000)
        assert sum(verdict.solved for verdict in verdicts) < 20


def test_no_one_rower_can_ferry_everyone():
    for item in unseen.generate("river", 4, 20, seed=0):
        assert item.instance["capacity"] == 2
        assert optimum(item.instance) == item.optimal_length
        assert not any(
            optimum(item.instance | {"rowers": [it]}) for it in River(item.instance).rowers
        )


@pytest.mark.parametrize(("level", "capacity"), [(2, 2), (3, 2), (4, 2), (5, 3)])
def test_impossible_is_right_exactly_for_unsolvable_items(level, capacity):
    items = unseen.generate("river", level, 10, seed=0, capacity=capacity, unsolvable=0.5)
    claims = [unseen.verify(item, "Answer: impossible").solved for item in items]
    assert claims == [optimum(item.instance) is None for item in items]
    assert set(claims) == {True, False}
    assert all(item.instance["may_be_impossible"] and "impossible" in item.prompt for item in items)


def test_unsolvable_items_come_in_their_share_and_look_like_the_others():
    def cues(instance):
        river = River(instance)
        counts = [len(river.rivals.get(f"a_{number}", ())) for number in range(1, 6)]
        rowing_actors = sum(name[0] == "a" for name in river.rowers)
        return sum(counts), min(counts), max(counts), len(river.rowers), rowing_actors

    kinds = {True: [], False: []}
    for item in unseen.generate("river", 5, 1000, seed=0, unsolvable=0.3):
        kinds[item.optimal_length is None].append(cues(item.instance))
    assert 250 < len(kinds[True]) < 350
    for unsolvable, solvable in zip(
        *(zip(*kind, strict=True) for kind in kinds.values()), strict=True
    ):
        assert abs(mean(unsolvable) - mean(solvable)) < 0.25 * stdev(solvable)


@pytest.mark.parametrize(
    ("moves", "reason", "says"),
    [
        ("[a_4]", "no_such_person", "names a_4; the people are a_1 to a_3 and A_1 to A_3"),
        ("[a_1, a_1]", "person_twice", "names a_1 twice"),
        ("[a_1], [a_2]", "wrong_bank", "a_2, who is not on the right bank"),
        ("[a_1], []", "empty_boat", "empty"),
        ("[a_1, a_2, a_3]", "over_capacity", "3 people in a boat that holds 2"),
        ("[a_3]", "no_rower", "nobody who can row"),
        ("[a_1, A_2]", "unsafe_boat", "a_1 with rival A_2 and without A_1 in the boat"),
        ("[A_1]", "unsafe_bank", "a_1 with rival A_2 and without A_1 on the left bank"),
        ("[a_1], [a_1], [a_1, a_2], [a_2], [A_2, a_2]", "unsafe_bank", "on the right bank"),
    ],
)
def test_each_broken_rule_is_named(moves, reason, says):
    item = load({"pairs": 3, "capacity": 2, "rowers": ["a_1", "a_2", "A_1"]})
    verdict = unseen.verify(item, f"moves = [{moves}]")
    assert (verdict.outcome, verdict.reason) == ("illegal", reason)
    assert says in verdict.message


@pytest.mark.parametrize(
    ("over", "back"),
    [
        ("{} and {} cross to the right bank", "{} returns"),
        ("{n}. {} takes {} across the river.", "{n}. {} rows back alone."),
        ("Move {} and {} from left to right", "Move {} from the right bank to the left bank"),
        ("**Step {n}:** {}, {} → right", "**Step {n}:** {} → left"),
        ("- Trip {n}: {} crosses with {}.", "- Trip {n}: {} goes back to the left side."),
        ("{n}) ${}$ and ${}$ cross (both are safe)", "{n}) ${}$ comes back (the bank is safe)"),
        ("{n}. {} & {} cross\nLeft bank: A_2, a_2", "{n}. {} returns\nRight: a_1"),
        ("Left to right: {}, {}", "Return: {}"),
        ("Crossing {n}: {}, {}\nLeft: A_2, a_2; right: a_1", "Crossing {n}: {}"),
        ("{},{}", "{}"),
        ("{} and {} cross. Left: A_2, a_2", "{} returns. Right bank: a_1"),
    ],
)
def test_crossings_are_read_from_sentences(over, back):
    boats = [("A_1", "a_1"), ("A_1",), ("A1", "A2"), ("A₂",), ("A_2", "a_2")]
    lines = [(over if n % 2 else back).format(*boat, n=n) for n, boat in enumerate(boats, 1)]
    assert unseen.verify(TWO_PAIRS, "\n".join(lines)).solved


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        ("A_1 crosses to the right bank", "wrong_direction"),
        ("A_1 rows from the left bank", "wrong_direction"),
        ("A_1 moves left to right", "wrong_direction"),
        ("A_1 cannot return", None),
        ("If A_1 returns", None),
        ("A_1 returns, a_1 returns", None),
        ("A_1 returns. a_2 crosses", None),
    ],
)
def test_a_sentence_is_never_bent_into_a_legal_move(second, reason):
    rest = "A_1 and A_2 cross\nA_2 returns\nA_2 and a_2 cross"
    verdict = unseen.verify(TWO_PAIRS, f"A_1 and a_1 cross\n{second}\n{rest}")
    assert not verdict.solved
    assert reason is None or (verdict.reason, verdict.first_error) == (reason, 2)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"pairs": 11}, "pairs must be a whole number from 2 to 10"),
        ({"capacity": 0}, "capacity must be a whole number from 1"),
        ({"rowers": ["a_4"]}, 'rowers .* has "a_4"'),
        ({"rivals": {"A_1": ["A_2"]}}, 'rivals .* has "A_1"'),
        ({"rivals": {"a_1": ["A_1"]}}, 'rivals .* has "A_1"'),
        ({"rivals": {"a_1": ["a_2"]}}, 'rivals .* has "a_2"'),
    ],
)
def test_an_impossible_instance_is_refused(fields, complaint):
    with pytest.raises(ValueError, match=complaint):
        load({"pairs": 3, "capacity": 2} | fields)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"capacity": 1}, "unsolvable.*capacity must be at least 2"),
        ({"capacity": 4, "unsolvable": 0.5}, "capacity of at most 3"),
        ({"variant": "classic", "unsolvable": 0.5}, "fresh variant only"),
    ],
)
def test_parameters_that_allow_no_item_are_refused(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        unseen.generate("river", 5, **options)
