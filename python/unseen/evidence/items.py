"""What the service and an auditor both work out from an item."""

import hashlib
from typing import NamedTuple

from unseen import _core
from unseen.evidence.records import ItemRecord, pick


class Item(NamedTuple):
    position: int
    cell: int
    draw: int | None
    """Its index under the set's seed; None if it was imported."""
    repeat: bool
    samples: int | None
    """Only an imported item has a count of its own."""
    fingerprint: str
    """Of the whole instance, so it is never served."""
    optimal_length: int | None
    solvable: bool
    instance: str

    def record(self) -> ItemRecord:
        return pick(ItemRecord, self._asdict())


def item_record(
    item: _core.Item, position: int, cell: int, draw: int | None, repeat: bool, samples: int | None
) -> Item:
    facts = (item.fingerprint, item.optimal_length, is_solvable(item))
    return Item(position, cell, draw, repeat, samples, *facts, _core.instance_json(item))


def is_solvable(item: _core.Item) -> bool:
    # Only an item that says so can lack a solution, which spares solving all the others.
    return not _core.may_be_impossible(item) or _core.solve(item) is not None


def is_reserved(fingerprint: str) -> bool:
    return hashlib.sha256(fingerprint.encode()).digest()[0] < 64
