"""Writes an evaluation as a bundle: JSON Lines that hold all it takes to check it offline."""

import json
from collections.abc import Iterator
from typing import Any

from unseen.evaluations import lifecycle, sealing, summaries
from unseen.evidence import verdicts
from unseen.evidence.bundle_reader import FORMAT, version_of
from unseen.evidence.limits import LIMITS
from unseen.store import item_sets
from unseen.store.evaluations import Evaluation
from unseen.supply.context import Call
from unseen.v1.attempt_pb2 import Grading
from unseen.v1.evaluation_pb2 import ExportEvaluationRequest, ExportEvaluationResponse

_PIECE = 1 << 20


def export_evaluation(
    call: Call, request: ExportEvaluationRequest
) -> Iterator[ExportEvaluationResponse]:
    evaluation = lifecycle.find_evaluation(call, request.evaluation_id)
    sealing.require_answers(evaluation)
    lines: list[str] = []
    size = 0
    for line in _lines(call, lifecycle.with_receipt(call, evaluation)):
        lines.append(json.dumps(line) + "\n")
        size += len(lines[-1])
        if size >= _PIECE or line["type"] == "summary":
            text, lines, size = "".join(lines), [], 0
            for start in range(0, len(text), _PIECE):
                yield ExportEvaluationResponse(text=text[start : start + _PIECE])


def _lines(call: Call, evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    item_set, version = evaluation.item_set, version_of(evaluation.record())
    yield {
        "type": "header",
        "format": FORMAT,
        "version": version,
        "item_set": item_set.record(),
        "evaluation": evaluation.record(),
        "receipt": evaluation.receipt,
    }
    for start in range(0, item_set.item_count, LIMITS.page_size):
        with call.database.read() as connection:
            items = item_sets.items_between(connection, item_set, start, start + LIMITS.page_size)
        yield from ({"type": "item", **item.record()} for item in items)
    for row, record in lifecycle.each_attempt(call, evaluation, with_grading=True):
        verdict = verdicts.to_record(
            Grading.FromString(row.grading).verdict, row._mapping if version > 1 else {}
        )
        yield {"type": "attempt", **record, "verdict": verdict}
    yield {"type": "summary", "summary": summaries.of(call, evaluation, evaluation.graders)}
