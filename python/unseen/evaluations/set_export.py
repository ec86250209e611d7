"""Writes a retired shared set as one bundle: its items, every entry, and the ranking."""

from collections.abc import Iterator, Sequence
from typing import Any

from unseen import _wire
from unseen.evaluations import closing, export, leaderboard, lifecycle
from unseen.evidence import hashes
from unseen.evidence.bundle_reader import FORMAT, VERSION
from unseen.evidence.refusals import Refusal
from unseen.stats.records import STATISTICS_VERSION
from unseen.store import verdicts
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.supply.context import Call
from unseen.v1.item_set_pb2 import ExportItemSetRequest, ExportItemSetResponse


def export_item_set(call: Call, request: ExportItemSetRequest) -> Iterator[ExportItemSetResponse]:
    item_set = lifecycle.find_shared_set(call, request.item_set_id)
    if item_set.retire_time is None:
        raise Refusal("NOT_RETIRED", f"item set {item_set.id} keeps its seed until it is retired")
    return export.pieces(_lines(call, closing.with_closing(call, item_set)), ExportItemSetResponse)


def _lines(call: Call, item_set: ItemSet) -> Iterator[dict[str, Any]]:
    # All is written from one reading of the entries, whatever is voided meanwhile.
    field = leaderboard.field(call, item_set)
    board = _wire.to_dict(leaderboard.compute(call, item_set, field, include_unverified=False))
    yield {
        "type": "set",
        "format": FORMAT,
        "version": VERSION,
        "item_set": item_set.record(),
        "retirement": closing.subject(item_set),
        "closing": item_set.closing,
        "amendments": list(_amendments(str(item_set.closing), field.entries)),
        "graders": field.graders,
    }
    yield from export.item_lines(call, item_set)
    scored = {each.id for each in field.scored}
    for each in field.entries:
        entry = lifecycle.with_receipt(call, each)
        line = {"type": "entry", **export.description(entry, closing.void_at_closing(entry))}
        if entry.id in scored and entry.graders != field.graders:
            with call.database.read() as connection:
                rows = verdicts.columns(connection, entry, field.graders, ["outcome"], {})
            line["board_outcomes"] = [outcome for (outcome,) in rows]
        yield line
        yield from export.result_lines(call, entry)
    shown = ("evaluation_id", "standing", "accuracy")
    yield {
        "type": "ranking",
        "statistics_version": STATISTICS_VERSION,
        "entries": [{name: entry[name] for name in shown} for entry in board["entries"]],
        "boards": board["boards"],
    }


def _amendments(latest: str, entries: Sequence[Evaluation]) -> Iterator[dict[str, Any]]:
    for entry in sorted(entries, key=lambda each: each.amendment or 0):
        if entry.amendment and entry.void:
            latest = hashes.amended(latest, entry.void)
            yield {"void": entry.void, "closing": latest}
