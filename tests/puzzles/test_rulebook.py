"""The rules, the solver and the fingerprint of `rulebook`, against a plain reference."""

import json
import random
from collections import Counter

import pytest

import unseen
from tests.support.plans import moves_of
from tests.support.rulebook import (
    CONDITIONS,
    EFFECTS,
    KINDS,
    NEIGHBOURS,
    Book,
    acted,
    lifts,
    mirrored,
    recoloured,
    without,
)
from unseen import _core

EXAMPLE = {
    "start": [[1, 2], [3], []],
    "goal": [[], [2], [1, 3]],
    "red": [1, 3],
    "max_moves": 3,
    "rules": [
        {"if": {"piece": "blue", "onto": "nothing"}, "then": "forbid"},
        {"if": {"to": [1]}, "then": "sink"},
    ],
}
PLAN = [[2, 0, 1], [1, 0, 2], [3, 1, 2]]


def load(instance):
    return unseen.load("rulebook", instance)


def verify(instance, moves):
    return unseen.verify(load(instance), f"moves = {json.dumps(moves)}")


def rule(effect, **conditions):
    return {"if": {name.rstrip("_"): value for name, value in conditions.items()}, "then": effect}


def book(*rules):
    boards = {"start": [[1, 2, 3], [4, 5], []], "goal": [[5], [3, 1], [2, 4]]}
    return boards | {"red": [1, 4], "rules": list(rules)}


def random_board(rng, pieces, stacks):
    board = [[] for _ in range(stacks)]
    for piece in rng.sample(range(1, pieces + 1), pieces):
        rng.choice(board).append(piece)
    return board


def random_rule(rng, pieces, stacks):
    """Any rule that the format allows, however idle or self-contradictory."""

    def some(values):
        return sorted(rng.sample(values, rng.randint(1, len(values))))

    values = {
        "piece": rng.choice(KINDS),
        "onto": rng.choice(NEIGHBOURS),
        "off": rng.choice(NEIGHBOURS),
        "from": some(range(stacks)),
        "to": some(range(stacks)),
        "direction": rng.choice(["left", "right"]),
        "distance": some(range(1, stacks)),
        "to_holds": rng.randint(1, pieces // 2 + 1),
        "covered": rng.randint(1, pieces),
        "uncovered": rng.randint(1, pieces),
    }
    names = rng.sample(CONDITIONS, rng.choice([1, 1, 2, 2, 3]))
    return rule(rng.choice(EFFECTS), **{name: values[name] for name in names})


def random_instance(rng, pieces, stacks):
    start = goal = random_board(rng, pieces, stacks)
    while goal == start:
        goal = random_board(rng, pieces, stacks)
    red = [piece for piece in range(1, pieces + 1) if rng.random() < 0.5]
    rules = [random_rule(rng, pieces, stacks) for _ in range(rng.randint(1, 5))]
    return {"start": start, "goal": goal, "red": red, "rules": rules}


def random_walk(rng, reference, length):
    """Legal moves, fewer at a dead end, and the board that they lead to."""
    board, moves = reference.start, []
    while len(moves) < length and (options := reference.successors(board)):
        move, board = rng.choice(options)
        moves.append(move)
    return moves, board


def test_the_reference_does_what_the_page_shows():
    assert Book(EXAMPLE).judge(PLAN) == ("solved", None)
    assert acted("deal", (), "e", tuple("abcd")) == ((), tuple("acebd"))
    assert acted("weave", tuple("abc"), "z", tuple("vwxy")) == (tuple("awc"), tuple("vbxyz"))


def test_the_example_is_solved_by_its_plan_and_by_no_longer_one():
    assert verify(EXAMPLE, PLAN).solved
    longer = [*PLAN, [3, 2, 0], [3, 0, 2]]
    verdict = verify(EXAMPLE, longer)
    assert (verdict.outcome, verdict.reason) == ("wrong", "too_many_moves")
    state = unseen.simulate(load(EXAMPLE), [json.dumps(move) for move in longer])
    assert (state.violation, state.is_goal) == (None, False)
    assert verify(EXAMPLE, longer[:-1]).reason == "goal_not_reached"
    assert verify(EXAMPLE | {"max_moves": 5}, longer).solved
    assert verify({key: it for key, it in EXAMPLE.items() if key != "max_moves"}, longer).solved


@pytest.mark.parametrize("stacks", [3, 4])
def test_random_moves_under_random_books_end_where_the_reference_says(stacks):
    rng, seen = random.Random(stacks), Counter()
    for _ in range(600):
        pieces = rng.choice([4, 5, 7, 10, 16, 17, 33, 48])
        instance = random_instance(rng, pieces, stacks)
        moves, end = random_walk(rng, Book(instance), rng.randint(1, 20))
        if end == Book(instance).start:
            continue
        instance |= {"goal": end, "max_moves": max(1, len(moves) + rng.choice([-1, 0, 0, 3]))}
        reference = Book(instance)
        stray = (rng.randint(0, pieces + 1), rng.randint(-1, stacks), rng.randint(-1, stacks))
        at = rng.randrange(len(moves))
        for plan in (moves, [*moves[:at], stray, *moves[at:]], [*moves, rng.choice(lifts(end))]):
            verdict = verify(instance, plan)
            assert (verdict.outcome, verdict.first_error) == reference.judge(plan), (instance, plan)
            seen[verdict.reason] += 1
        for one in instance["rules"]:
            if any(reference.matches(one["if"], end, move) for move in lifts(end)):
                seen.update([*one["if"], one["then"]])
    assert min(seen[it] for it in [*CONDITIONS, *EFFECTS, "forbidden", "too_many_moves"]) >= 20


@pytest.mark.parametrize("stacks", [3, 4])
def test_the_legal_moves_and_the_rule_that_forbids_another_are_the_references(stacks):
    rng, forbidden = random.Random(stacks), 0
    for _ in range(200):
        instance = random_instance(rng, rng.randint(4, 12), stacks)
        reference = Book(instance)
        moves, board = random_walk(rng, reference, rng.randint(0, 6))
        state = unseen.simulate(load(instance), [json.dumps(move) for move in moves])
        legal = {move for move, _ in reference.successors(board)}
        assert {tuple(json.loads(step)) for step in _core.legal_steps(state)} == legal
        for move in set(lifts(board)) - legal:
            refused = _core.advance(state, [json.dumps(move)])
            broken = instance["rules"][_core.broken_rule(refused)]
            assert (refused.violation.reason, broken["then"]) == ("forbidden", "forbid")
            assert reference.matches(broken["if"], board, move)
            forbidden += 1
    assert forbidden > 100


@pytest.mark.parametrize(("pieces", "stacks", "count"), [(4, 3, 150), (4, 4, 40), (5, 3, 20)])
def test_the_optimum_under_any_book_is_that_of_a_plain_search(pieces, stacks, count):
    rng, kinds = random.Random(pieces * stacks), set()
    for _ in range(count):
        instance = random_instance(rng, pieces, stacks)
        item, shortest = load(instance), Book(instance).shortest()
        kinds.add(shortest is None)
        assert not unseen.verify(item, _core.IMPOSSIBLE_REPLY).solved
        if shortest is None:
            assert (unseen.solve(item), item.optimal_length) == (None, None), instance
            continue
        assert item.optimal_length == unseen.solve(item).length == len(shortest), instance
        assert Book(instance).judge(moves_of(item)) == ("solved", None)
        assert unseen.solve(load(instance | {"max_moves": len(shortest)})).length == len(shortest)
        if len(shortest) > 1:
            assert unseen.solve(load(instance | {"max_moves": len(shortest) - 1})) is None
    assert kinds == {True, False}


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ([2, 0, 3], "no_such_stack"),
        ([9, 0, 1], "no_such_piece"),
        ([2, 0, 0], "same_stack"),
        ([2, 2, 0], "empty_stack"),
        ([1, 0, 1], "not_on_top"),
        ([2, 0, 2], "forbidden"),
    ],
)
def test_each_illegal_move_has_its_reason(move, reason):
    verdict = verify(EXAMPLE, [move])
    assert (verdict.outcome, verdict.reason, verdict.first_error) == ("illegal", reason, 1)


def test_a_verdict_names_the_rule_that_forbids_a_move_even_after_an_effect():
    instance = book(rule("sink", to=[2]), rule("forbid", piece="odd", onto="nothing"))
    assert "rule 2" in verify(instance, [[3, 0, 2]]).message.lower()


@pytest.mark.parametrize(
    ("clause", "matters", "is_idle"),
    [
        ("before the move", [rule("sink", to_holds=2)], []),
        ("missing piece is false", [rule("sink", onto="red")], [rule("sink", onto="nothing")]),
        ("missing piece is false", [rule("forbid", off="larger")], [rule("forbid", piece="odd")]),
        ("counts as a top piece", [rule("sink", covered=2)], [rule("sink", to=[1])]),
        ("alone in its stack", [rule("sink", uncovered=2)], [rule("sink", to=[1])]),
        (
            "even if it changes nothing",
            [rule("sink", to=[1]), rule("flip_to", piece="red")],
            [rule("sink", to=[1]), rule("forbid", piece="red")],
        ),
        (
            "even when the moving piece sinks",
            [rule("sink", to=[1]), rule("forbid", onto="odd")],
            [rule("carry", onto="odd")],
        ),
        ("sets off nothing", [rule("carry", to=[1])], [rule("sink", to=[1])]),
        ("[a, c, e, b, d]", [rule("deal", to=[1])], [rule("weave", to=[1])]),
        ("[a, w, c] and [v, b, x, y, z]", [rule("weave", to=[1])], [rule("deal", to=[1])]),
        ("Red pieces: 1, 4", [rule("sink", off="same_colour")], [rule("sink", off="odd")]),
    ],
)
def test_the_prompt_settles_a_doubt_where_a_rule_raises_it(clause, matters, is_idle):
    assert clause in load(book(*matters)).prompt
    assert clause not in load(book(*is_idle)).prompt


def test_no_two_rules_are_worded_alike():
    rng = random.Random(0)
    rules = [random_rule(rng, 5, 3) for _ in range(1000)]
    worded = {json.dumps(it, sort_keys=True): _core.drawn_rules(load(book(it)))[0] for it in rules}
    assert len(set(worded.values())) == len(worded)


def test_the_prompt_states_a_limit_only_if_there_is_one():
    assert "at most 3 moves" in load(EXAMPLE).prompt
    assert "at most" not in load(book(rule("sink", to=[1]))).prompt


def test_a_fingerprint_ignores_swapped_colours_and_a_mirrored_board():
    rng = random.Random(0)
    for _ in range(300):
        instance = random_instance(rng, rng.randint(4, 20), rng.choice([3, 4]))
        twins = [mirrored(instance), recoloured(instance), mirrored(recoloured(instance))]
        assert {load(twin).fingerprint for twin in twins} == {load(instance).fingerprint}, instance


@pytest.mark.parametrize(
    ("one", "other", "order_matters"),
    [
        (rule("forbid", piece="red"), rule("forbid", onto="odd"), False),
        (rule("forbid", piece="red"), rule("sink", onto="odd"), False),
        (rule("sink", piece="red"), rule("sink", onto="odd"), False),
        (rule("sink", piece="red"), rule("deal", piece="blue"), False),
        (rule("sink", to=[0]), rule("deal", to=[1, 2]), False),
        (rule("sink", to=[0]), rule("deal", direction="right"), False),
        (rule("sink", onto="nothing"), rule("carry", to_holds=1), False),
        (rule("sink", covered=2), rule("carry", uncovered=2), False),
        (rule("sink", piece="red"), rule("deal", onto="odd"), True),
        (rule("sink", to=[0]), rule("carry", from_=[1]), True),
    ],
)
def test_the_order_of_rules_changes_a_fingerprint_only_if_it_matters(one, other, order_matters):
    differs = load(book(one, other)).fingerprint != load(book(other, one)).fingerprint
    assert differs == order_matters


@pytest.mark.parametrize(
    ("ban", "order_matters"),
    [
        (rule("forbid", piece="red"), False),
        (rule("forbid", piece="red", to=[0], covered=2), False),
        (rule("forbid", to_holds=1), False),
        (rule("forbid", to_holds=2), True),
        (rule("forbid", from_=[1]), True),
        (rule("forbid", covered=1), True),
        (rule("forbid", uncovered=1), True),
    ],
)
def test_two_rules_that_meet_only_on_forbidden_moves_may_change_places(ban, order_matters):
    one, other = rule("sink", piece="red", covered=2), rule("carry", onto="odd", to=[0])
    differs = load(book(one, other, ban)).fingerprint != load(book(ban, other, one)).fingerprint
    assert differs == order_matters


def test_instances_that_share_a_fingerprint_after_a_shuffle_of_the_rules_play_alike():
    rng, shared = random.Random(0), 0
    for _ in range(300):
        instance = random_instance(rng, 6, rng.choice([3, 4]))
        shuffled = instance | {"rules": rng.sample(instance["rules"], len(instance["rules"]))}
        if shuffled != instance and load(shuffled).fingerprint == load(instance).fingerprint:
            shared += 1
            for _ in range(30):
                board = Book(
                    instance | {"start": random_board(rng, 6, len(instance["goal"]))}
                ).start
                assert Book(shuffled).successors(board) == Book(instance).successors(board)
    assert shared > 20


def test_a_fingerprint_changes_with_anything_that_changes_the_puzzle():
    forbid = rule("forbid", piece="red", to=[0])
    instance = book(forbid, rule("sink", onto="odd"))
    others = [
        instance,
        without(instance, 0),
        without(instance, 1),
        instance | {"start": [[2, 1, 3], [4, 5], []]},
        instance | {"goal": [[5], [1, 3], [2, 4]]},
        instance | {"start": instance["goal"], "goal": instance["start"]},
        instance | {side: [*instance[side], []] for side in ("start", "goal")},
        instance | {side: instance[side][::-1] for side in ("start", "goal")},
        instance | {"red": [1, 3]},
        instance | {"red": [2, 3, 5]},
        *[book(forbid, rule(effect, onto="odd")) for effect in EFFECTS if effect != "sink"],
        *[book(forbid, rule("sink", onto=word)) for word in NEIGHBOURS if word != "odd"],
        *[book(forbid, rule("sink", off=word)) for word in NEIGHBOURS],
        *[book(forbid, rule("sink", **{name: [2]})) for name in ("from", "to", "distance")],
        *[
            book(forbid, rule("sink", **{name: number}))
            for name in ("to_holds", "covered", "uncovered")
            for number in (2, 3)
        ],
    ]
    assert len({load(other).fingerprint for other in others}) == len(others)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"start": [[1, 2], [3]]}, "start"),
        ({"start": [[1, 2], [3], [], [], []]}, "start"),
        ({"start": [[1, 2], [2], []]}, "start"),
        ({"start": [[0, 1], [2], []]}, "start"),
        ({"start": [list(range(1, 1000)), [], []]}, "start"),
        ({"goal": [[], [2], [1]]}, "goal"),
        ({"goal": [[], [2], [1, 4]]}, "goal"),
        ({"goal": [[], [2], [1, 3], []]}, "goal"),
        ({"red": [4]}, "red"),
        ({"max_moves": -1}, "max_moves"),
        ({"max_moves": 2.5}, "max_moves"),
        ({"rules": [rule("sink", to=[1])] * 1000}, "rules"),
        ({"rules": [{"if": {"to": [1]}}]}, "then"),
        ({"rules": [{"then": "sink"}]}, "if"),
        ({"rules": [rule("sink", to=[1]) | {"unless": {}}]}, "unless"),
        ({"rules": [rule("explode", to=[1])]}, "then"),
        ({"rules": [rule("sink", beside="red")]}, "beside"),
        ({"rules": [rule("sink", piece="larger")]}, "piece"),
        ({"rules": [rule("sink", onto="green")]}, "onto"),
        ({"rules": [rule("sink", off=1)]}, "off"),
        ({"rules": [rule("sink", from_=[3])]}, "from"),
        ({"rules": [rule("sink", to=1)]}, "to"),
        ({"rules": [rule("sink", direction="up")]}, "direction"),
        ({"rules": [rule("sink", distance=[-1])]}, "distance"),
        ({"rules": [rule("sink", to_holds="two")]}, "to_holds"),
        ({"rules": [rule("sink", covered=4)]}, "covered"),
        ({"rules": [rule("sink", uncovered=0)]}, "uncovered"),
    ],
)
def test_a_broken_instance_is_refused_by_its_field(change, field):
    with pytest.raises(unseen.InputError, match=rf"\b{field}\b"):
        load(EXAMPLE | change)


@pytest.mark.parametrize("field", ["start", "goal", "rules"])
def test_a_missing_field_is_named(field):
    with pytest.raises(unseen.InputError, match=field):
        load({key: value for key, value in EXAMPLE.items() if key != field})


def test_without_red_every_piece_is_blue():
    instance = {key: value for key, value in EXAMPLE.items() if key != "red"}
    assert verify(instance, [[3, 1, 2]]).reason == "forbidden"
    assert verify(EXAMPLE, [[3, 1, 2]]).reason == "goal_not_reached"
