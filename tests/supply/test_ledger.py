"""Hanoi with 3 disks holds 68 items, and with 4 it holds 596."""

import pytest

import unseen
from tests.support.service import fingerprints, hanoi, refused, shared_set
from unseen.evidence.items import is_reserved

LEVEL = {item.fingerprint for item in unseen.generate("hanoi", 3, 68, seed=0)}
RESERVE = set(filter(is_reserved, LEVEL))


def served(operator, item_set):
    return fingerprints(operator.create_evaluation("m", item_set=item_set))


def test_no_item_comes_twice_while_others_are_left(operator):
    seen = [f for _ in range(3) for f in fingerprints(hanoi(operator, levels=4, items=100))]
    seen += served(operator, shared_set(operator, levels=4, items=296, require_unseen=True))
    assert len(set(seen)) == 596


def test_repeats_are_flagged_and_counted(operator):
    seen = set(fingerprints(hanoi(operator, levels=3, items=30)))
    run = hanoi(operator, levels=3, items=70)
    for item in run.items():
        assert item.repeat == (item.fingerprint in seen)
        seen.add(item.fingerprint)
    assert set(fingerprints(run)) == LEVEL - RESERVE
    assert run.summary().points[0].repeats == 100 - len(LEVEL - RESERVE)


def test_a_demand_for_unseen_items_is_refused_and_uses_up_nothing(operator):
    left = len(LEVEL - RESERVE)
    with refused("RESOURCE_EXHAUSTED", "LEVEL_EXHAUSTED", f"hanoi level 3 has {left} unseen"):
        hanoi(operator, levels=3, items=left + 1, require_unseen=True)
    assert (
        len(set(fingerprints(hanoi(operator, levels=3, items=left, require_unseen=True)))) == left
    )


def test_no_kind_of_practice_uses_up_what_shared_sets_need(operator):
    hanoi(operator, levels=3, items=68, seed=1)
    everything = unseen.generate("hanoi", 3, 68)
    operator.create_evaluation(
        "m", imported=[{"puzzle": "hanoi", "instance": i.instance} for i in everything]
    )
    for sealed in (False, True):
        hanoi(operator, levels=3, items=200, sealed=sealed)
    assert len(RESERVE) > 10
    item_set = shared_set(operator, levels=3, items=len(RESERVE), require_unseen=True)
    assert set(served(operator, item_set)) == RESERVE


def test_later_sets_avoid_a_seeded_set_s_items(operator):
    seeded = fingerprints(hanoi(operator, levels=3, items=20, seed=1))
    assert not set(seeded) & set(fingerprints(hanoi(operator, levels=3, items=20)))


def test_a_shared_set_refuses_an_empty_seed(operator):
    with pytest.raises(unseen.InputError, match="the seed is empty"):
        operator.create_item_set(puzzles=["hanoi"], levels=[5], seed="")


def test_a_seeded_set_tells_nothing_of_the_ledger(operator):
    shared_set(operator, levels=3, items=68)
    assert not any(item.repeat for item in hanoi(operator, levels=3, items=68, seed=1).items())


def test_cells_of_one_set_share_no_item_unflagged(operator):
    cell = {"puzzle": "hanoi", "level": 3, "items": 40}
    run = operator.create_evaluation(
        "m", spec=[cell, cell | {"parameters": {"length": 7}, "items": 9}]
    )
    assert len(set(fingerprints(run))) == 49 - sum(item.repeat for item in run.items())


def test_practice_never_repeats_an_item_of_a_live_sealed_set(operator):
    first = shared_set(operator, levels=3, items=40)
    assert not set(served(operator, first)) & set(fingerprints(hanoi(operator, levels=3, items=99)))


def test_a_level_that_a_live_sealed_set_holds_whole_is_refused_until_retirement(operator):
    item_set = shared_set(operator, levels=3, items=68)
    with refused("RESOURCE_EXHAUSTED", "LEVEL_EXHAUSTED", "sealed sets hold the rest"):
        hanoi(operator, levels=3)
    operator.retire_item_set(item_set)
    assert len(set(fingerprints(hanoi(operator, levels=3)))) == 4


def test_one_key_takes_at_most_a_quarter_of_a_level(service):
    greedy = service.entrant("greedy")
    taken = {f for _ in range(3) for f in fingerprints(hanoi(greedy, levels=4, items=100))}
    hanoi(greedy, levels=4, items=596, seed=1)
    assert len(taken) == 149
    hanoi(service.operator, levels=4, items=250, require_unseen=True)


def test_a_daily_quota_holds_for_every_source_of_items(service, clock):
    entrant = service.entrant("alice", daily_items=10)
    run = hanoi(entrant, items=6)
    imported = [{"puzzle": "hanoi", "instance": item.instance} for item in run.items()]
    for source in (
        {"same_items_as": run},
        {"imported": imported},
        {"puzzles": "hanoi", "levels": 9, "items": 5},
    ):
        with refused("RESOURCE_EXHAUSTED", "QUOTA_EXCEEDED", "4 left"):
            entrant.create_evaluation("m", **source)
    entrant.create_evaluation("m", item_set=shared_set(service.operator, items=20))
    clock.days = 1.01
    hanoi(entrant, items=10)


def test_the_lowest_level_of_every_puzzle_can_be_asked_for_again_and_again(operator):
    spec = [{"puzzle": p.name, "level": p.levels[0], "items": 3} for p in unseen.catalog()]
    sizes = {operator.create_evaluation("m", spec=spec).slot_count for _ in range(3)}
    assert len(sizes) == 1
