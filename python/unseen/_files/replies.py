"""Turns a file's rows into replies to grade."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from unseen._core import Item
from unseen._files.items import load_item
from unseen._files.rows import Row, read_rows
from unseen._files.text import Source
from unseen._types import InputError


class PastReply(NamedTuple):
    item: Item
    response: str
    finish_reason: str | None
    thinking: str | None
    starts_in_thinking: bool
    fields: dict[str, Any]


def reply_rows(source: Source) -> Iterator[Row]:
    """A file's rows. If not one is shaped like a reply, that is one error, not one for each."""
    rows, first = read_rows(source), None
    misshapen: list[Row] = []
    for row in rows:
        first = first or row
        if (problem := _shape_problem(row)) is None:
            yield from (*misshapen, row)
            yield from rows
            return
        if row.fields and row.fields.get("format") == "unseen-bundle":
            raise InputError(
                f"{source} is a bundle, not a file of replies: check it with unseen audit, or "
                "export its evaluation as CSV"
            )
        misshapen.append(Row(row.line, None, problem))
    if first is not None:
        has = f"; it has {', '.join(first.fields)!r:.200}" if first.fields else ""
        raise InputError(
            f"{source} is not a file of replies, as no row has the fields of one "
            f"(line {first.line}: {misshapen[0].problem}{has})"
        )


def _shape_problem(row: Row) -> str | None:
    if row.fields is None:
        return row.problem
    for name in ("puzzle", "instance", "response"):
        if name not in row.fields:
            return f"no {name} field; a row needs puzzle, instance and response"
    return None


def past_reply(row: Row) -> PastReply:
    """Raises InputError, whose message leaves the line number to the caller."""
    if (problem := _shape_problem(row)) or row.fields is None:
        raise InputError(problem)
    fields = row.fields
    item = load_item(text_field(fields, "puzzle") or "", fields["instance"])
    finish_reason = (text_field(fields, "finish_reason") or "").strip() or None
    response, thinking = text_field(fields, "response") or "", text_field(fields, "thinking")
    opened = str(fields.get("starts_in_thinking")).strip().lower() in ("true", "1")
    return PastReply(item, response, finish_reason, thinking, opened, fields)


def text_field(fields: dict[str, Any], name: str) -> str | None:
    value = fields.get(name)
    if value is None or isinstance(value, str):
        return value or None
    raise InputError(f"{name} must be text, not {type(value).__name__}")
