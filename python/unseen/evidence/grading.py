"""Grades attempts. The service and the audit both go through here, so they can't disagree."""

from collections.abc import Callable, Sequence
from copy import copy
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from unseen import _core
from unseen._types import InputError
from unseen.evidence import limits, search_grading
from unseen.evidence.limits import LIMITS
from unseen.evidence.verdicts import COLUMNS
from unseen.stats import records
from unseen.v1.attempt_pb2 import Attempt, AttemptResult, Grading, SubmitAttemptsResponse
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
_NAMES = {field.number: field.name for field in Attempt.DESCRIPTOR.fields}
_ERROR = Verdict(outcome="error", reason="provider_error", message="no reply came")
_OF_AN_ERROR = dict.fromkeys(COLUMNS) | {
    "outcome": _ERROR.outcome,
    "valid_steps": 0,
    "errors": 1,
    "grading": Grading(verdict=_ERROR).SerializeToString(),
    "response": SubmitAttemptsResponse(results=[AttemptResult(verdict=_ERROR)]).SerializeToString(),
}


Markers = Sequence[str] | None
"""An evaluation's own, from its method."""

Columns = dict[str, list[Any]]
"""For each name, a value for each attempt of a batch. Python's time goes on each step that it takes
for each attempt, so a batch is handled a column at a time where it can be."""


class Graded(NamedTuple):
    grading: bytes
    """A serialised `Grading`."""
    record: dict[str, Any]
    """The fields of a `records.Attempt`, but for `item`."""


def check(attempt: Attempt) -> dict[str, Any]:
    """The numbers that the attempt reports, or an error if it can't be stored."""
    numbers = _check_many([attempt], [attempt.SerializeToString()])
    return {name: value for name, (value,) in numbers.items()}


def _check_many(attempts: Sequence[Attempt], payloads: Sequence[bytes]) -> Columns:
    sent = {_NAMES[number]: values for number, values in _core.measure_fields(payloads).items()}
    for name, values in sent.items():
        if name in _RANGES:
            low, high = _RANGES[name]
            for value in values:
                if value is not None and not low <= value <= high:
                    raise InputError(f"{name} must be from {low} to {high:,}, not {value}")
        elif name in _TEXTS:
            limits.at_most(name, max(filter(None, values)), LIMITS.reply_bytes, "bytes")
        elif name in ("finish_reason", "model_version"):
            longest = max(map(len, map(attrgetter(name), attempts)))
            limits.at_most(name, longest, LIMITS.name_length, "characters")
    for attempt in attempts if "judging_json" in sent or "error" in sent else ():
        if attempt.judging_json:
            limits.json_object("judging", attempt.judging_json)
        # Or a wrong reply could be sent as an error, and replaced later.
        if attempt.error and (attempt.reply or attempt.thinking or attempt.search_trace_json):
            raise InputError("an attempt with an error can have no reply, thinking or search trace")
    return {name: sent[name] for name in _RANGES if name in sent}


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


def grade_many(
    items: Sequence[_core.Item],
    attempts: Sequence[Attempt],
    verdicts: Sequence[_core.Verdict],
    markers: Markers,
    before_each: Callable[[], None] = lambda: None,
) -> Columns:
    """Everything that is found in the attempts. InputError depends on an attempt's text alone.

    The columns are the fields of a `records.Attempt` but for `item`, and three serialised messages:
    `payload` is the attempt, `grading` its `Grading`, and `response` a `SubmitAttemptsResponse`
    that holds its verdict.
    """
    payloads = [attempt.SerializeToString() for attempt in attempts]
    count = len(payloads)
    columns: Columns = {name: [None] * count for name in (*_RANGES, *_OF_AN_ERROR)}
    columns |= _check_many(attempts, payloads) | records.digest_verdicts(verdicts)
    columns["calls"] = [1 if calls is None else calls for calls in columns["calls"]]
    columns["errors"], columns["payload"] = [0] * count, payloads
    gradings, responses = columns["grading"], columns["response"]
    for at, attempt in enumerate(attempts):
        before_each()
        if attempt.error:
            for name, value in _OF_AN_ERROR.items():
                columns[name][at] = value
            continue
        found, marks = [], ""
        inline, answer = _core.split_thinking(
            attempt.reply, attempt.starts_in_thinking, markers=markers
        )
        if (inline or attempt.thinking) and (trace := _trace(attempt.thinking, inline)):
            found = _core.analyze_trace(items[at], trace, markers=markers)
            share = len(trace) / (len(trace) + len(answer))
            for name, value in records.digest_thinking(found, share).items():
                columns[name][at] = value
            del found[_LISTED_CANDIDATES:]
        if attempt.search_trace_json:
            marks, counts = search_grading.grade(items[at], attempt.search_trace_json)
            columns["search"][at] = counts.digest()
        gradings[at], responses[at] = _core.encode_grading(verdicts[at], found, marks)
    return columns


def grade(item: _core.Item, attempt: Attempt, verdict: _core.Verdict, markers: Markers) -> Graded:
    columns = grade_many([item], [attempt], [verdict], markers)
    record = {name: columns[name][0] for name in records.Attempt._fields if name != "item"}
    return Graded(columns["grading"][0], record)


def grade_stored(
    item: _core.Item, attempt: Attempt, verdict: _core.Verdict, markers: Markers
) -> Graded:
    """The same for an attempt that was accepted once. Its reply counts even if its search can no
    longer be played."""
    # A later release may have stored it.
    attempt.DiscardUnknownFields()
    try:
        return grade(item, attempt, verdict, markers)
    except InputError:
        bare = copy(attempt)
        bare.ClearField("search_trace_json")
        return grade(item, bare, verdict, markers)


def _trace(apart: str, inline: str) -> str:
    apart, inline = apart.strip(), inline.strip()
    # Some servers send the same thinking both ways.
    return f"{apart}\n{inline}" if apart and inline and apart != inline else apart or inline
