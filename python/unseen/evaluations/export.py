"""Writes an evaluation as a bundle: JSON Lines that hold all it takes to check it offline."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import starmap
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar

from unseen.evaluations import lifecycle, sealing, summaries
from unseen.evidence import json_text, verdicts
from unseen.evidence.bundle_reader import FORMAT, version_of
from unseen.evidence.limits import LIMITS
from unseen.evidence.records import DELETABLE, AttemptRecord, Void, iso_time
from unseen.store import item_sets
from unseen.store.evaluations import Evaluation
from unseen.supply.context import Call
from unseen.v1.attempt_pb2 import Grading
from unseen.v1.evaluation_pb2 import ExportEvaluationRequest, ExportEvaluationResponse

M = TypeVar("M")

_ENCODER = json.JSONEncoder()
_PIECE = 1 << 20
_IN_MEMORY = 4 << 20


def export_evaluation(
    call: Call, request: ExportEvaluationRequest
) -> Iterator[ExportEvaluationResponse]:
    evaluation = lifecycle.find_readable(call, request.evaluation_id)
    sealing.require_answers(evaluation)
    return pieces(_lines(call, lifecycle.with_receipt(call, evaluation)), ExportEvaluationResponse)


def pieces(lines: Iterator[dict[str, Any]], message: Callable[..., M]) -> Iterator[M]:
    """JSON Lines, as the `text` of messages.

    The client may stop reading for good, so a long line waits in a file, not in memory.
    """
    while True:
        with SpooledTemporaryFile(_IN_MEMORY) as waiting:
            while waiting.tell() < _PIECE and _write(next(lines, None), waiting):
                pass
            if not waiting.tell():
                return
            waiting.seek(0)
            while piece := waiting.read(_PIECE):
                yield message(text=piece.decode("ascii"))


def _write(line: dict[str, Any] | None, file: IO[bytes]) -> bool:
    if line is not None:
        for text in json_text.pieces(line, _ENCODER):
            file.write(text.encode("ascii"))
        file.write(b"\n")
    return line is not None


def _lines(call: Call, evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    header = {"type": "header", "format": FORMAT, "item_set": evaluation.item_set.record()}
    yield header | description(evaluation, evaluation.void)
    yield from item_lines(call, evaluation.item_set)
    yield from result_lines(call, evaluation)


def description(evaluation: Evaluation, void: Void | None) -> dict[str, Any]:
    record = evaluation.record()
    fixed = {"version": version_of(record), "evaluation": record, "receipt": evaluation.receipt}
    later = {"void": void, "replies_deleted": iso_time(evaluation.replies_delete_time)}
    return fixed | {name: value for name, value in later.items() if value}


def item_lines(call: Call, item_set: item_sets.ItemSet) -> Iterator[dict[str, Any]]:
    for start in range(0, item_set.item_count, LIMITS.page_size):
        with call.database.read() as connection:
            items = item_sets.items_between(connection, item_set, start, start + LIMITS.page_size)
        yield from ({"type": "item", **item.record()} for item in items)


def result_lines(call: Call, evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    deleted = evaluation.replies_delete_time is not None
    attempts = lifecycle.each_attempt(call, evaluation, with_grading=True)
    yield from starmap(partial(_attempt_line, version_of(evaluation.record()), deleted), attempts)
    yield {"type": "summary", "summary": summaries.of(call, evaluation, evaluation.graders)}


def _attempt_line(version: int, deleted: bool, row: Any, record: AttemptRecord) -> dict[str, Any]:
    # Format 1 leaves what was found in traces to the audit, which needs the traces for that.
    columns = row._mapping if version > 1 or deleted else {}
    verdict = verdicts.to_record(Grading.FromString(row.grading).verdict, columns)
    # The deletion may still be under way.
    emptied = {name: "" for name in DELETABLE if deleted and name in record}
    return {"type": "attempt", **record, **emptied, "verdict": verdict}
