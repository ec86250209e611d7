"""The most that the service accepts, and the checks of single fields against it."""

import json
import re
from typing import Any

from unseen import _core
from unseen._types import InputError
from unseen.evidence.refusals import Refusal
from unseen.v1.catalog_pb2 import Limits

LIMITS = Limits(
    reply_bytes=_core.MAX_REPLY_BYTES,
    instance_bytes=_core.MAX_INSTANCE_BYTES,
    batch_attempts=1000,
    request_bytes=_core.MAX_REPLY_BYTES + (16 << 20),
    set_items=100_000,
    set_cells=1000,
    set_bytes=256 << 20,
    samples=10_000,
    evaluation_slots=2_000_000,
    page_size=1000,
    # Under the 4 MB that a gRPC client takes by default.
    page_bytes=3 << 20,
    name_length=200,
    settings_bytes=64 << 10,
    simulate_steps=2_000_000,
)

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
JSON_DEPTH = 32
_JSON_VALUES = 2_000_000


def at_most(field: str, amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise Refusal("TOO_LARGE", f"{field} has {amount:,} {unit}, and the limit is {limit:,}")


def number(field: str, value: int, default: int, limit: int = 2**31 - 1) -> int:
    """A count for which 0 stands for `default`."""
    if not 0 <= value <= limit:
        raise InputError(f"{field} must be from 1 to {limit:,}, not {value}")
    return value or default


def name(field: str, text: str, *, required: bool = False) -> str:
    at_most(field, len(text), LIMITS.name_length, "characters")
    if _CONTROL.search(text):
        raise InputError(f"{field} must hold no control characters")
    if required and not text.strip():
        raise InputError(f"{field} is required")
    return text


def json_object(field: str, text: str) -> dict[str, Any]:
    """The object in `text`. Empty text is an empty object."""
    # Each value costs far more as an object than as text, so they are counted first.
    at_most(field, sum(map(text.count, ",[{")), _JSON_VALUES, "JSON values")
    try:
        value = json.loads(text or "{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"{field} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise InputError(f"{field} must be a JSON object")
    plain_json(field, value, JSON_DEPTH)
    return value


def plain_json(field: str, value: dict[str, Any], depth: int) -> None:
    """Refuse what Python's JSON reader takes, but databases and other readers don't."""
    layer: list[Any] = [value]
    for _ in range(depth):
        inside = (v.values() if isinstance(v, dict) else v for v in layer)
        layer = [v for values in inside for v in values if isinstance(v, dict | list)]
    if layer:
        raise Refusal("TOO_LARGE", f"{field} is nested more than {depth} deep")
    try:
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise InputError(f"{field} must hold no NaN, infinity or lone surrogate") from None
