"""Arguments, as request messages."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from unseen import _library, _wire
from unseen._levels import parse_levels
from unseen._types import InputError
from unseen.client._records import Record

M = TypeVar("M", bound=Message)
Cells = Iterable[Mapping[str, Any]]
Instance = str | Mapping[str, Any]
Levels = int | str | Iterable[int]
Reference = str | Record
"""A resource, or its id."""

_DEFAULT_ITEMS = 20
_BAD_FIELD = (AttributeError, KeyError, TypeError, ValueError)


def build(kind: type[M], **fields: Any) -> M:
    """A request of type `kind`, with None for absent. A value that it can't hold is named."""
    try:
        return _wire.to_message(kind, fields)
    except _BAD_FIELD as error:
        why = "there is no such field" if isinstance(error, KeyError) else error
        raise InputError(f"can't send {_culprit(kind, fields)}: {why}") from None


def _culprit(kind: type[Message], fields: Mapping[str, Any]) -> str:
    """The path of the first field that `kind` can't hold, as protobuf doesn't say."""
    for name, value in fields.items():
        try:
            _wire.to_message(kind, {name: value})
        except _BAD_FIELD:
            field: Any = kind.DESCRIPTOR.fields_by_name.get(name)
            parts = value if isinstance(value, list) else [value]
            for part in parts if field and field.message_type else ():
                inner = GetMessageClass(field.message_type)
                if isinstance(part, Mapping) and (path := _culprit(inner, part)):
                    return f"{name}.{path}"
            return name
    return ""


def text(value: str | None) -> str:
    """A model's text as protobuf can carry it: each lone surrogate becomes U+FFFD."""
    if value is None:
        return ""
    if not isinstance(value, str):
        raise InputError(f"a model's text must be a string, not {type(value).__name__}")
    if value.isascii():
        return value
    return value.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def id_of(resource: Reference | None) -> str | None:
    return resource.id if isinstance(resource, Record) else resource


def as_text(name: str, given: object) -> str:
    """Text as it is, and anything else as JSON, as the library takes them."""
    return given if isinstance(given, str) else _library.json_text(name, given)


def steps(given: Iterable[Any] | str) -> list[str]:
    if isinstance(given, str):
        given = filter(str.strip, given.splitlines())
    return [text(as_text("step", step)) for step in _each("steps", given)]


def _each(name: str, given: Iterable[Any]) -> list[Any]:
    if not isinstance(given, Iterable):
        raise InputError(f"{name} must be a list, not {given!r:.40}")
    return list(given)


def positive(name: str, value: int | None) -> int | None:
    """On the wire 0 asks for the default, which isn't what a caller who passes 0 means."""
    if value == 0:
        raise InputError(f"{name} must be at least 1, not 0")
    return value


def spec(
    cells: Cells | None,
    puzzles: str | Iterable[str] | None,
    levels: Levels | None,
    items: int | None,
    variant: str | None,
    parameters: Mapping[str, Any] | None,
    seed: int | str | None,
    exclude: Iterable[str] | None,
    require_unseen: bool,
) -> dict[str, Any]:
    """The cells as given, or one for each puzzle and level. The other arguments fill their gaps."""
    if cells is None and puzzles is not None and levels is not None:
        names = [puzzles] if isinstance(puzzles, str) else _each("puzzles", puzzles)
        numbers = _levels(levels)
        cells = [{"puzzle": name, "level": level} for name in names for level in numbers]
    elif cells is None or puzzles is not None or levels is not None:
        raise InputError("give either puzzles and levels, or spec")
    shared = {
        "items": _DEFAULT_ITEMS if items is None else items,
        "variant": variant,
        "parameters": parameters,
    }
    return {
        "cells": [_cell(shared, cell) for cell in _each("spec", cells)],
        "seed": None if seed is None else _library.seed_text(seed),
        "exclude": None if exclude is None else _each("exclude", exclude),
        "require_unseen": require_unseen,
    }


def _levels(levels: Levels) -> list[Any]:
    if isinstance(levels, str):
        return parse_levels(levels)
    return list(levels) if isinstance(levels, Iterable) else [levels]


def _cell(shared: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError("spec must be a list of dicts: puzzle, variant, level, parameters, items")
    cell = {**shared, **given}
    if cell["parameters"]:
        if not isinstance(cell["parameters"], Mapping):
            raise InputError(f"parameters must be a dict, not {cell['parameters']!r:.40}")
        # The server never opens a caller's path, so a table travels as its rows.
        resolved = _library.resolve_parameters(cell.get("puzzle", ""), cell.pop("parameters"))
        cell["parameters_json"] = _library.json_text("parameters", resolved)
    return cell
