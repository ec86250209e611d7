"""Grades attempts. The service and the audit both go through here, so they can't disagree."""

from collections.abc import Sequence
from copy import copy
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from unseen import _core
from unseen._types import InputError
from unseen.evidence import limits, search_grading
from unseen.evidence.limits import LIMITS
from unseen.stats import records
from unseen.v1.attempt_pb2 import Attempt, Grading
from unseen.v1.grading_pb2 import Verdict

# The statistics count every candidate, but a model that loops mustn't bloat each listing.
_LISTED_CANDIDATES = 1000
_MAX_TOKENS = 10**12
# The range of each number that a caller reports.
_RANGES = {
    "input_tokens": (0, _MAX_TOKENS),
    "output_tokens": (0, _MAX_TOKENS),
    "thinking_tokens": (0, _MAX_TOKENS),
    "calls": (0, 10**9),
    "latency_seconds": (0, 10**9),
    "rating": (1, 10),
}
_TEXTS = ("reply", "thinking", "search_trace_json", "error", "prompt", "judging_json")
_SURELY_FITS = LIMITS.reply_bytes // 4
_NAMES = {field: field.name for field in Attempt.DESCRIPTOR.fields}
_ERROR = Grading(verdict=Verdict(outcome="error", reason="provider_error", message="no reply came"))


Markers = Sequence[str] | None
"""An evaluation's own, from its method."""


class Graded(NamedTuple):
    grading: bytes
    """A serialised `Grading`."""
    verdict: bytes
    """Its `Verdict` alone."""
    record: dict[str, Any]
    """Fields of a `records.Attempt`. The others keep their defaults, but for `item`."""


def check(attempt: Attempt) -> dict[str, Any]:
    """The numbers that the attempt reports, or an error if it can't be stored."""
    numbers = {}
    for field, value in attempt.ListFields():
        name = _NAMES[field]
        if name in _RANGES:
            low, high = _RANGES[name]
            if not low <= value <= high:
                raise InputError(f"{name} must be from {low} to {high:,}, not {value}")
            numbers[name] = value
        elif name in _TEXTS and len(value) > _SURELY_FITS:
            limits.at_most(name, len(value.encode()), LIMITS.reply_bytes, "bytes")
        elif name in ("finish_reason", "model_version") and len(value) > LIMITS.name_length:
            limits.at_most(name, len(value), LIMITS.name_length, "characters")
    if attempt.judging_json:
        limits.json_object("judging", attempt.judging_json)
    # Or a wrong reply could be sent as an error, and replaced later.
    if attempt.error and (attempt.reply or attempt.thinking or attempt.search_trace_json):
        raise InputError("an attempt with an error can have no reply, thinking or search trace")
    return numbers


def check_markers(markers: Sequence[str]) -> None:
    _core.split_thinking("", markers=markers)


def verify(
    items: Sequence[_core.Item], attempts: Sequence[Attempt], markers: Markers
) -> list[_core.Verdict]:
    """The verdicts, with one trip into the core for each run of like attempts."""
    verdicts: list[_core.Verdict] = []
    for starts_in_thinking, run in groupby(attempts, attrgetter("starts_in_thinking")):
        like = list(run)
        verdicts += _core.verify_many(
            items[len(verdicts) : len(verdicts) + len(like)],
            [attempt.reply for attempt in like],
            [attempt.finish_reason or None for attempt in like],
            starts_in_thinking,
            markers=markers,
        )
    return verdicts


def grade(item: _core.Item, attempt: Attempt, verdict: _core.Verdict, markers: Markers) -> Graded:
    """Everything that is found in an attempt. InputError depends on the attempt's text alone."""
    record = check(attempt)
    record.setdefault("calls", 1)
    if attempt.error:
        record |= {"outcome": "error", "valid_steps": 0, "errors": 1}
        return Graded(_ERROR.SerializeToString(), _ERROR.verdict.SerializeToString(), record)
    record["errors"] = 0
    found, marks = [], ""
    inline, answer = _core.split_thinking(
        attempt.reply, attempt.starts_in_thinking, markers=markers
    )
    if (inline or attempt.thinking) and (trace := _trace(attempt.thinking.strip(), inline.strip())):
        found = _core.analyze_trace(item, trace, markers=markers)
        record |= records.digest(verdict, found, len(trace) / (len(trace) + len(answer)))
    else:
        record |= records.digest(verdict)
    if attempt.search_trace_json:
        marks, counts = search_grading.grade(item, attempt.search_trace_json)
        record["search"] = counts.digest()
    return Graded(*_core.encode_grading(verdict, found[:_LISTED_CANDIDATES], marks), record)


def grade_stored(
    item: _core.Item, attempt: Attempt, verdict: _core.Verdict, markers: Markers
) -> Graded:
    """The same for an attempt that was accepted once. Its reply counts even if its search can no
    longer be played."""
    try:
        return grade(item, attempt, verdict, markers)
    except InputError:
        bare = copy(attempt)
        bare.ClearField("search_trace_json")
        return grade(item, bare, verdict, markers)


def _trace(apart: str, inline: str) -> str:
    # Some servers send the same thinking both ways.
    return f"{apart}\n{inline}" if apart and inline and apart != inline else apart or inline
