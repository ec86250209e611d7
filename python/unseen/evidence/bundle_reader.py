"""Reads a bundle from anyone. A line that comes out of here has exactly the shape it should."""

import json
import re
import sys
from collections.abc import Iterator
from types import UnionType
from typing import (
    Annotated,
    Any,
    NamedTuple,
    NotRequired,
    TextIO,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from unseen._types import InputError, UnseenError
from unseen.evidence import limits
from unseen.evidence.limits import LIMITS
from unseen.evidence.records import (
    AttemptRecord,
    Closing,
    EvaluationRecord,
    Graders,
    ItemRecord,
    SetRecord,
    VerdictRecord,
    Version,
    Void,
)

FORMAT = "unseen-bundle"
VERSION = 2
ALTERED_OR_NEWER = "the bundle was altered, or needs a newer version of unseen"

# JSON can write one byte as six characters.
_LONGEST_LINE = 6 * LIMITS.request_bytes
_SURROGATE = re.compile("[\ud800-\udfff]")

# A shape is a type, a range of integers, a tuple of the values allowed, a list of one shape, a
# dict of shapes, "share", or one of these three around a shape.


class _Maybe(NamedTuple):
    shape: Any


class _Omissible(NamedTuple):
    shape: Any


class _Map(NamedTuple):
    shape: Any


def _shape(hint: Any) -> Any:
    origin, inner = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        return {k: _shape(v) for k, v in get_type_hints(hint, include_extras=True).items()}
    if origin is Annotated:
        return inner[1]
    if origin is NotRequired:
        return _Omissible(_shape(inner[0]))
    if origin is dict and inner[1] is not Any:
        return _Map(_shape(inner[1]))
    if origin in (Union, UnionType):
        return _Maybe(_shape(inner[0]))
    return [_shape(inner[0])] if origin is list else origin or hint


_OF_EVALUATION = {
    "version": range(1, VERSION + 1),
    "evaluation": _shape(EvaluationRecord),
    "receipt": str,
    "void": _Omissible(_shape(Void)),
    "replies_deleted": _Omissible(str),
}
_LINES: dict[str, dict[str, Any]] = {
    "header": {"format": (FORMAT,), "item_set": _shape(SetRecord), **_OF_EVALUATION},
    "item": _shape(ItemRecord),
    "attempt": _shape(AttemptRecord) | {"verdict": _shape(VerdictRecord)},
    "summary": {"summary": dict},
    "set": {
        "format": (FORMAT,),
        "version": range(2, VERSION + 1),
        "item_set": _shape(SetRecord),
        "retirement": _shape(Closing),
        "closing": str,
        "amendments": [{"void": _shape(Void), "closing": str}],
        "graders": _shape(Graders),
    },
    "entry": _OF_EVALUATION | {"board_outcomes": _Omissible([_shape(VerdictRecord)["outcome"]])},
    "ranking": {"statistics_version": _shape(Version), "entries": [dict], "boards": [dict]},
}


def version_of(evaluation: EvaluationRecord) -> int:
    """An evaluation keeps the format of the release that finalised it, as its receipt must."""
    return 2 if "graders" in evaluation else 1


class Line(NamedTuple):
    number: int
    type: str
    fields: dict[str, Any]


def read(file: TextIO) -> Iterator[Line]:
    """The lines that aren't blank. InputError names the first that has no place in a bundle."""
    for number, text in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
        if text.strip():
            try:
                yield Line(number, *_parse(text))
            except UnseenError as error:
                raise InputError(f"line {number}: {error}") from None


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    try:
        fields = json.loads(text, object_pairs_hook=_without_duplicates)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    kind = fields.pop("type", None) if isinstance(fields, dict) else None
    if not isinstance(kind, str) or kind not in _LINES:
        raise InputError("not a line of a bundle, as `unseen export` writes them")
    version = fields.get("version")
    if kind in ("header", "set", "entry") and type(version) is int and version > VERSION:
        raise InputError("the bundle was written by a newer version: upgrade unseen")
    _check(fields, _LINES[kind], kind)
    return kind, fields


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON readers differ on which of two equal keys wins, so people could see unaudited values."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key appears twice")
    return fields


def _check(value: Any, shape: Any, path: str) -> None:
    if isinstance(shape, _Maybe):
        if value is not None:
            _check(value, shape.shape, path)
    elif isinstance(shape, _Omissible):
        _check(value, shape.shape, path)
    elif isinstance(shape, _Map):
        _check(value, dict, path)
        for name, inner in value.items():
            _check(inner, shape.shape, f"{path}[{name!a:.60}]")
    elif isinstance(shape, dict) and isinstance(value, dict):
        for name in sorted(value.keys() - shape.keys()):
            raise InputError(f"{path} has an unknown {name!r:.60}: {ALTERED_OR_NEWER}")
        for name, inner in shape.items():
            if name in value:
                _check(value[name], inner, f"{path}.{name}")
            elif not isinstance(inner, _Omissible):
                raise InputError(f"{path} lacks {name!r}")
    elif isinstance(shape, list) and isinstance(value, list):
        for index, element in enumerate(value):
            _check(element, shape[0], f"{path}[{index}]")
    elif shape is dict and isinstance(value, dict):
        limits.plain_json(path, value, limits.JSON_DEPTH + 4)
    elif not _fits(value, shape):
        raise InputError(f"{path} can't be {value!a:.60}")


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, range):
        return type(value) is int and value in shape
    if isinstance(shape, tuple):
        return value in shape
    if shape in (float, "share"):
        most = sys.float_info.max if shape is float else 1
        return type(value) in (int, float) and 0 <= value <= most
    if shape is str and isinstance(value, str):
        return value.isascii() or not _SURROGATE.search(value)
    return type(value) is shape
