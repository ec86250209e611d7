"""A verdict as a bundle holds it, to and from the columns that the statistics read."""

import json
from collections.abc import Mapping
from typing import Any

from unseen import _wire
from unseen.evidence.records import SearchRecord, ThinkingRecord, VerdictRecord, pick
from unseen.stats import records
from unseen.v1.grading_pb2 import Verdict

COLUMNS = (
    *("outcome", "first_error", "valid_steps", "metrics", "found_by"),
    *("thinking_share", "candidates", "first_right", "search"),
)
"""The fields of a `records.Attempt` that a grader decides."""


def to_record(verdict: Verdict, columns: Mapping[str, Any]) -> VerdictRecord:
    """With what `columns` holds of the thinking and the search."""
    record = pick(VerdictRecord, _wire.to_dict(verdict))
    if columns.get("candidates") is not None:
        record["thinking"] = ThinkingRecord(
            share=columns["thinking_share"],
            candidates=list(columns["candidates"]),
            first_right=columns["first_right"],
        )
    if columns.get("search"):
        counts = records.SearchGrade(*json.loads(columns["search"]))
        record["search"] = pick(SearchRecord, counts._asdict())
    return record


def to_columns(verdict: VerdictRecord) -> dict[str, Any]:
    columns = {name: verdict.get(name) for name in COLUMNS}
    columns["metrics"] = records.metrics_text(verdict["metrics"])
    if thinking := verdict.get("thinking"):
        columns["thinking_share"] = thinking["share"]
        columns["candidates"] = bytes(thinking["candidates"])
        columns["first_right"] = thinking["first_right"]
    if search := verdict.get("search"):
        columns["search"] = records.SearchGrade(**search).digest()
    return columns
