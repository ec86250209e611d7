"""Draws an adaptive set's items a round at a time, so the ledger loses only those that are due."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from unseen._catalog import find_variant
from unseen._types import InputError
from unseen.evidence import limits, rounds
from unseen.evidence.limits import LIMITS
from unseen.evidence.records import Cell, Graders, Round
from unseen.evidence.refusals import Refusal
from unseen.stats.adaptive import RULE
from unseen.store import item_sets
from unseen.store import rounds as stored_rounds
from unseen.store.item_sets import ItemSet
from unseen.supply import new_items, quotas
from unseen.supply.context import Call
from unseen.supply.item_sets import describe
from unseen.supply.new_items import NewItems
from unseen.v1.item_set_pb2 import Spec


def spec_of(call: Call, item_set: ItemSet) -> Spec:
    """As it was sent. The set's cells won't do, as they hold tables only as digests."""
    with call.database.read() as connection:
        return Spec.FromString(stored_rounds.spec_of(connection, item_set))


def first(call: Call, spec: Spec, samples: int, seed: str | None) -> tuple[ItemSet, NewItems]:
    """A new set, with its first round. `seed` is that of a set whose items it is to share."""
    budget = limits.number("adaptive_items", spec.adaptive_items, 0, LIMITS.set_items)
    drawn = new_items.start(spec, shared=False)
    drawn.seed = drawn.seed if seed is None else seed
    plans = new_items.plan(call, spec, drawn.seed)
    drawn.cells = [cell for cell, _, _ in plans]
    _check_curves(drawn.cells)
    total = rounds.planned_items(drawn.cells, budget)
    new_items.check_size(total, total * samples)
    with call.database.read() as connection:
        quotas.check(connection, call.caller, total)
    empty = describe(call, drawn, samples, False, adaptive={"rule": RULE, "items": budget})
    generators = [generator for _, generator, _ in plans]
    solved = [0] * len(plans)
    counts = rounds.pick(drawn.cells, [], solved, budget, samples)
    new_items.fill(call, drawn, spec, list(zip(generators, counts, strict=True)), shared=False)
    return _grown(empty, drawn, empty.committed_graders, solved, counts), drawn


def following(
    call: Call, item_set: ItemSet, graders: Graders, solved: list[int]
) -> tuple[ItemSet, NewItems]:
    """The set after one more round, and all its items. `solved` counts samples, by cell."""
    assert item_set.adaptive
    assert item_set.rounds
    if item_set.adaptive["rule"] != RULE:
        raise _changed(item_set, "the rule that picks its levels")
    spec = spec_of(call, item_set)
    # The owner's role decides whether the server's lexicon is used, whoever asks for the round.
    owner = replace(call, caller=replace(call.caller, operator=not item_set.owner))
    plans = new_items.plan(owner, spec, item_set.seed)
    if [cell["parameters"] for cell, _, _ in plans] != [c["parameters"] for c in item_set.cells]:
        raise _changed(item_set, "a lexicon or a parameter's default")
    with call.database.read() as connection:
        items = item_sets.items_between(connection, item_set, 0, item_set.item_count)
    drawn = NewItems(item_set.origin, item_set.seed, [cell.copy() for cell in item_set.cells])
    drawn.resume(items)
    budget = item_set.adaptive["items"]
    counts = rounds.pick(drawn.cells, item_set.rounds, solved, budget, item_set.samples)
    wanted = [(generator, count) for (_, generator, _), count in zip(plans, counts, strict=True)]
    new_items.fill(owner, drawn, spec, wanted, shared=False)
    return _grown(item_set, drawn, graders, solved, counts), drawn


def _grown(
    item_set: ItemSet, drawn: NewItems, graders: Graders, solved: list[int], counts: list[int]
) -> ItemSet:
    digest = rounds.digest(item.record() for item in drawn.items[-sum(counts) :])
    added = Round(graders=graders, solved=solved, items=counts, digest=digest)
    return item_set._replace(cells=drawn.cells, rounds=[*(item_set.rounds or ()), added])


def _check_curves(cells: Sequence[Cell]) -> None:
    for (puzzle, variant, _), levels in Counter(map(rounds.curve_of, cells)).items():
        if why := find_variant(puzzle, variant).why_not_adaptive(levels):
            raise InputError(f"an adaptive run can't take {puzzle} {variant}: {why}")


def _changed(item_set: ItemSet, what: str) -> Refusal:
    return Refusal(
        "VERSION_CHANGED",
        f"item set {item_set.id} can't grow here, as {what} has changed since it was made: "
        f"finalise its evaluation, or go on with unseen {item_set.release} as it was set up then",
    )
