"""Turns a file's rows into replies to grade."""

from functools import lru_cache
from typing import Any, NamedTuple

from unseen._core import Item
from unseen._files.rows import Row
from unseen._library import load
from unseen._types import InputError


class PastReply(NamedTuple):
    item: Item
    response: str
    finish_reason: str | None
    thinking: str | None
    starts_in_thinking: bool
    fields: dict[str, Any]


def past_reply(row: Row) -> PastReply:
    """Raises InputError, whose message leaves the line number to the caller."""
    if row.fields is None:
        raise InputError(row.problem)
    fields = row.fields
    for name in ("puzzle", "instance", "response"):
        if name not in fields:
            raise InputError(f"no {name} field; a row needs puzzle, instance and response")
    puzzle, instance = (text_field(fields, "puzzle") or "").strip().lower(), fields["instance"]
    item = _load_text(puzzle, instance) if isinstance(instance, str) else load(puzzle, instance)
    finish_reason = (text_field(fields, "finish_reason") or "").strip() or None
    response, thinking = text_field(fields, "response") or "", text_field(fields, "thinking")
    opened = str(fields.get("starts_in_thinking")).strip().lower() in ("true", "1")
    return PastReply(item, response, finish_reason, thinking, opened, fields)


# Samples of one item stand together, and an item keeps its optimum once it has found it.
_load_text = lru_cache(maxsize=256)(load)


def text_field(fields: dict[str, Any], name: str) -> str | None:
    value = fields.get(name)
    if value is None or isinstance(value, str):
        return value or None
    raise InputError(f"{name} must be text, not {type(value).__name__}")
