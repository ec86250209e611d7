"""What `rulebook` draws: its books, its limits, and the plans that it plants."""

import json
import pickle
import random
from functools import cache
from itertools import pairwise
from statistics import mean

import pytest

import unseen
from tests.support.plans import moves_of
from tests.support.rulebook import CONDITIONS, EFFECTS, Book, lifts, shape
from unseen import _core

LEVELS = [4, 5, 6, 8, 11, 14, 20, 24, 32, 48]
PLANTED = [20, 32, 48]
COLOUR_WORDS = ["red", "blue", "same_colour", "other_colour"]


@cache
def items(level, count=4, **parameters):
    return unseen.generate("rulebook", level, count, seed="items", **parameters)


def shapes(item):
    return {shape(rule) for rule in item.instance["rules"]}


def is_held_out(shape):
    """As the puzzle's page defines it."""
    names, effect = shape
    return (sum(CONDITIONS.index(name) + 1 for name in names) + EFFECTS.index(effect)) % 5 == 0


@pytest.mark.parametrize(("level", "count"), [(4, 60), (5, 10), (6, 2)])
def test_a_low_levels_limit_is_the_optimum_of_a_plain_search(level, count):
    for item in items(level, count):
        shortest = Book(item.instance).shortest()
        assert item.optimal_length == item.instance["max_moves"] == len(shortest)


@pytest.mark.parametrize("level", LEVELS)
def test_an_items_own_plan_passes_under_the_reference_and_uses_every_move(level):
    for item in items(level):
        moves = moves_of(item)
        assert Book(item.instance).judge(moves) == ("solved", None)
        assert len(moves) == item.instance["max_moves"] == _core.move_limit(item)
        assert level < 8 or len(moves) >= level


@pytest.mark.parametrize("level", [5, 32])
def test_slack_adds_moves_to_the_limit(level):
    for item in items(level, slack=3):
        assert item.instance["max_moves"] == unseen.solve(item).length + 3
        assert item.optimal_length == (None if level == 32 else unseen.solve(item).length)


@pytest.mark.parametrize("parameters", [{"slack": -1}, {"slack": "some"}, {"split": "dev"}])
def test_a_bad_parameter_is_refused_by_name(parameters):
    with pytest.raises(unseen.InputError, match=next(iter(parameters))):
        unseen.generate("rulebook", 5, **parameters)


def test_the_default_parameters_may_be_spelt_out():
    assert items(5, slack=0, split="all") == items(5)


def test_every_test_item_has_a_shape_that_no_train_item_has():
    cells = [(5, 300), (16, 10)]
    train, test, every = (
        [shapes(item) for cell in cells for item in items(*cell, split=split)]
        for split in ("train", "test", "all")
    )
    assert not any(map(is_held_out, set().union(*train)))
    assert all(any(map(is_held_out, own)) for own in test)
    assert 0.15 < mean(map(is_held_out, set().union(*every))) < 0.25
    for side in (train, test):
        assert {name for own in side for names, _ in own for name in names} == set(CONDITIONS)
        assert {effect for own in side for _, effect in own} == set(EFFECTS)


def test_books_differ_and_use_every_condition_and_effect():
    books = [item.instance["rules"] for item in items(5, 300)]
    assert len(set(map(json.dumps, books))) >= 0.99 * len(books)
    rules = [rule for some in books + [it.instance["rules"] for it in items(24)] for rule in some]
    assert {name for rule in rules for name in rule["if"]} == set(CONDITIONS)
    assert {rule["then"] for rule in rules} == set(EFFECTS)


def situations(rng, reference):
    """Moves on random boards of an item's pieces, even and lopsided."""
    pieces, places = sum(reference.start, ()), range(len(reference.start))
    for _ in range(3000):
        weights = [rng.random() ** 2 for _ in places]
        homes = list(
            zip(
                rng.sample(pieces, len(pieces)),
                rng.choices(places, weights, k=len(pieces)),
                strict=True,
            )
        )
        board = tuple(tuple(piece for piece, home in homes if home == at) for at in places)
        yield from ((board, move) for move in lifts(board))


@pytest.mark.parametrize(("level", "count"), [(4, 60), (5, 300), (8, 4), (16, 40), (48, 4)])
def test_every_rule_can_match_and_no_condition_adds_nothing(level, count):
    rng = random.Random(level)
    for item in items(level, count):
        reference = Book(item.instance)
        for rule in reference.rules:
            # A condition adds something if some move fails it and no other.
            wanted = {(), *((name,) for name in rule["if"])}
            for board, move in situations(rng, reference):
                holds = {it: reference.holds(it, rule["if"][it], board, move) for it in rule["if"]}
                wanted.discard(tuple(name for name, held in holds.items() if not held))
                if not wanted:
                    break
            assert not wanted, (rule, item.instance)


@pytest.mark.parametrize(("level", "count"), [(4, 60), (5, 300), (16, 40)])
def test_a_colour_rule_comes_with_both_colours(level, count):
    coloured = [
        item.instance
        for item in items(level, count)
        if any(it in COLOUR_WORDS for rule in item.instance["rules"] for it in rule["if"].values())
    ]
    assert coloured
    assert all(0 < len(instance["red"]) < level for instance in coloured)


@pytest.mark.parametrize("level", PLANTED)
def test_a_planted_plan_is_carried_by_the_item_and_its_pickle_alone(level):
    for item in items(level):
        plan = _core.planted(item)
        assert (item.optimal_length, unseen.solve(item).text) == (None, plan)
        assert _core.planted(pickle.loads(pickle.dumps(item))) == plan
        assert set(item.instance) <= {"start", "goal", "red", "max_moves", "rules"}
        for bare in (_core.public_view(item), unseen.load("rulebook", item.instance)):
            assert _core.planted(bare) is _core.planted(pickle.loads(pickle.dumps(bare))) is None
            assert (bare, hash(bare), repr(bare)) == (item, hash(item), repr(item))
            assert (bare.fingerprint, bare.prompt) == (item.fingerprint, item.prompt)
            assert unseen.verify(bare, plan) == unseen.verify(item, plan)
            assert unseen.solve(_core.with_planted(bare, plan)).text == plan


def test_only_a_plan_that_passes_can_be_carried():
    item, other = items(32)[:2]
    with pytest.raises(unseen.InputError, match="no plan"):
        _core.with_planted(item, _core.planted(other))


def test_past_its_budget_the_solver_says_so_and_impossible_still_fails():
    bare = _core.public_view(items(48)[0])
    with pytest.raises(unseen.BudgetError):
        unseen.solve(bare)
    assert _core.solvable(_core.start(bare)) == "unknown"
    assert unseen.verify(bare, _core.IMPOSSIBLE_REPLY).reason == "not_impossible"


@pytest.mark.parametrize("level", PLANTED)
def test_a_planted_plan_has_no_short_cut_of_two_moves(level):
    for item in items(level):
        reference = Book(item.instance)
        boards = [reference.start]
        for move in moves_of(item):
            boards.append(reference.play(boards[-1], move))
        for at, board in enumerate(boards):
            near = {after for _, after in reference.successors(board)}
            further = {after for one in near for _, after in reference.successors(one)}
            assert board not in boards[at + 1 :]
            assert near.isdisjoint(boards[at + 2 :])
            assert further.isdisjoint(boards[at + 3 :])


def test_neither_the_order_of_rules_nor_the_numbers_follow_the_planted_plan():
    """Effects listed as the plan first uses them, or pieces numbered so, would be a hint."""
    rules_in_order, pieces_in_order = [], []
    for item in items(16, 40):
        reference, moves = Book(item.instance), moves_of(item)
        board, used = reference.start, []
        for move in moves:
            rules = enumerate(reference.rules)
            used += [at for at, rule in rules if reference.matches(rule["if"], board, move)][:1]
            board = reference.play(board, move)
        rules_in_order += [one < other for one, other in pairwise(dict.fromkeys(used))]
        moved = dict.fromkeys(piece for piece, _, _ in moves)
        pieces_in_order += [one < other for one, other in pairwise(moved)]
    assert 0.3 < mean(rules_in_order) < 0.7
    assert 0.4 < mean(pieces_in_order) < 0.6
