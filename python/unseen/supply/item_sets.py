"""Makes an item set from its new items: its commitment, its rows and its message."""

import json
from typing import Any

from sqlalchemy import Connection

from unseen import _core
from unseen.evidence import rounds, versions
from unseen.evidence.hashes import Digest
from unseen.store import item_sets
from unseen.store.item_sets import ItemSet
from unseen.supply import quotas
from unseen.supply.context import Call, new_id, now, timestamp
from unseen.supply.new_items import NewItems
from unseen.v1 import item_set_pb2 as pb

DEFAULT_TIME_LIMIT_SECONDS = 7 * 86_400


def describe(call: Call, drawn: NewItems, samples: int, sealed: bool, **terms: Any) -> ItemSet:
    """A new set with its commitment. Without `terms`, it is one evaluation's own."""
    own = ItemSet(
        number=0,
        id=new_id("set"),
        owner=call.caller.owner,
        request_key=None,
        request_digest=None,
        title="",
        shared=False,
        origin=drawn.origin,
        seed=drawn.seed,
        cells=drawn.cells,
        release=_core.__version__,
        versions=versions.current(drawn.cells),
        samples=samples,
        sealed=sealed,
        commitment="",
        max_labels=0,
        operator_only=False,
        time_limit_seconds=0,
        create_time=now(),
        expire_time=None,
        retire_time=None,
    )
    item_set = own._replace(**terms)
    if item_set.adaptive:
        return item_set._replace(commitment=rounds.commitment(item_set.record()))
    commitment = Digest("commitment", item_set.record())
    for item in drawn.items:
        commitment.add(item.record())
    return item_set._replace(commitment=str(commitment))


def save(connection: Connection, call: Call, item_set: ItemSet, drawn: NewItems) -> ItemSet:
    call.check_wanted()
    quotas.charge(connection, call.caller, drawn.costs)
    saved = item_sets.add(connection, item_set, drawn.items)
    item_sets.claim(connection, saved, drawn.claims)
    return saved


def message(item_set: ItemSet) -> pb.ItemSet:
    cells = [
        pb.Cell(
            puzzle=cell["puzzle"],
            variant=cell["variant"],
            level=cell["level"],
            parameters_json=json.dumps(cell["parameters"]),
            items=cell["items"],
            repeats=cell["repeats"],
            excluded=len(cell.get("excluded", ())),
            level_size=cell["level_size"],
            level_size_exact=cell["level_size_exact"],
        )
        for cell in item_set.cells
    ]
    return pb.ItemSet(
        id=item_set.id,
        title=item_set.title,
        shared=item_set.shared,
        closing=item_set.closing,
        amended_closing=item_set.amended_closing,
        origin=pb.Origin.Value(f"ORIGIN_{item_set.origin.upper()}"),
        cells=cells,
        item_count=item_set.item_count,
        samples=item_set.samples,
        sealed=item_set.sealed,
        commitment=item_set.commitment,
        seed=None if item_set.retire_time is None else item_set.seed,
        versions=item_set.versions,
        max_labels=item_set.max_labels,
        operator_only=item_set.operator_only,
        time_limit_seconds=item_set.time_limit_seconds,
        create_time=timestamp(item_set.create_time),
        expire_time=timestamp(item_set.expire_time),
        retire_time=timestamp(item_set.retire_time),
        adaptive=pb.ItemSet.Adaptive(**item_set.adaptive) if item_set.adaptive else None,
    )
