"""Sets, evaluations and attempts as plain JSON, and the two hashes over that.

A bundle's lines are these same objects, so an auditor hashes exactly what they read.
"""

import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import Item, ItemSet
from unseen.v1.attempt_pb2 import Attempt

Statement = dict[str, Any]

ATTEMPT_FIELDS = (
    *("sample", "reply", "thinking", "finish_reason", "starts_in_thinking", "error"),
    "search_trace_json",
)
OPTIONAL_ATTEMPT_FIELDS = (
    *("input_tokens", "output_tokens", "thinking_tokens", "calls", "latency_seconds", "rating"),
)

_SET_FIELDS = (
    *("id", "title", "shared", "origin", "seed", "cells", "release", "versions", "samples"),
    *("sealed", "max_labels", "operator_only", "time_limit_seconds"),
)
_EVALUATION_FIELDS = (
    *("id", "model", "label", "entrant", "simulated", "sealed", "reused", "superseded"),
    *("samples", "method", "skipped_cells"),
)
_ITEM_FIELDS = ("position", "cell", "draw", "repeat", "samples", "instance")

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class Digest:
    """SHA-256 over lines of canonical JSON: sorted keys, no spaces, ASCII only."""

    def __init__(self, purpose: str, subject: Mapping[str, Any]) -> None:
        self._hash = hashlib.sha256(f"unseen {purpose} 1\n".encode())
        self.add(subject)

    def add(self, statement: Mapping[str, Any]) -> None:
        self._hash.update(_canonical(statement).encode())
        self._hash.update(b"\n")

    def __str__(self) -> str:
        return f"sha256:{self._hash.hexdigest()}"


def of_set(item_set: ItemSet) -> Statement:
    """The subject of a commitment, which each item then joins. It holds the seed."""
    return {name: getattr(item_set, name) for name in _SET_FIELDS} | {
        "create_time": _time(item_set.create_time),
        "expire_time": _time(item_set.expire_time),
    }


def of_item(item: Item) -> Statement:
    return {name: getattr(item, name) for name in _ITEM_FIELDS}


def of_evaluation(evaluation: Evaluation) -> Statement:
    """The subject of a receipt, which each attempt then joins."""
    return {name: getattr(evaluation, name) for name in _EVALUATION_FIELDS} | {
        "commitment": evaluation.item_set.commitment,
        "operator_run": not evaluation.owner,
        "settings": json.loads(evaluation.settings or "{}"),
        "create_time": _time(evaluation.create_time),
        "finalize_time": _time(evaluation.finalize_time),
    }


def of_attempt(position: int, attempt: Attempt, errors: int) -> Statement:
    """No verdict goes in: a receipt comes before the verdicts, and would confirm guesses."""
    statement = {"item": position, "errors": errors}
    for name in ATTEMPT_FIELDS:
        statement[name] = getattr(attempt, name)
    for name in OPTIONAL_ATTEMPT_FIELDS:
        statement[name] = getattr(attempt, name) if attempt.HasField(name) else None  # type: ignore[arg-type,assignment]
    return statement


def _time(microseconds: int | None) -> str | None:
    if microseconds is None:
        return None
    return (datetime.fromtimestamp(0, UTC) + timedelta(microseconds=microseconds)).isoformat()
