"""Reads a bundle from anyone. A line that comes out of here has exactly the shape it should."""

import json
import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

from unseen._types import InputError, UnseenError
from unseen.service import bundles, limits
from unseen.service.limits import LIMITS

# JSON can write one byte as six characters.
_LONGEST_LINE = 6 * LIMITS.request_bytes
_SURROGATE = re.compile("[\ud800-\udfff]")

# A shape is a type, a range of integers, a tuple of the values allowed, a list of one shape, a
# dict of shapes, or _Maybe of a shape.


class _Maybe(NamedTuple):
    shape: Any


_COUNT = range(2**31)
_SAMPLES = range(1, LIMITS.samples + 1)
_TOKENS = _Maybe(range(2**63))
_CELL = {
    "puzzle": str,
    "variant": ("fresh", "classic"),
    "level": _COUNT,
    "parameters": dict,
    "items": range(1, LIMITS.set_items + 1),
    "repeats": _COUNT,
    "level_size": _Maybe(float),
    "level_size_exact": bool,
}
_ITEM_SET = {
    **dict.fromkeys(("id", "title", "seed", "release", "create_time"), str),
    **dict.fromkeys(("shared", "sealed", "operator_only"), bool),
    **dict.fromkeys(("max_labels", "time_limit_seconds"), _COUNT),
    "origin": ("secret", "seeded", "imported"),
    "cells": [_CELL],
    "versions": dict,
    "samples": _SAMPLES,
    "expire_time": _Maybe(str),
}
_METHOD = {
    **dict.fromkeys(("track", "strategy", "prompt_style", "judge"), str),
    **dict.fromkeys(("assisted", "stop_after_collapse"), bool),
    "token_cap": _Maybe(range(1, 2**31)),
}
_EVALUATION = {
    **dict.fromkeys(("id", "model", "label", "entrant", "commitment"), str),
    **dict.fromkeys(("create_time", "finalize_time"), str),
    **dict.fromkeys(("simulated", "sealed", "reused", "superseded", "operator_run"), bool),
    "samples": _SAMPLES,
    "method": _METHOD,
    "skipped_cells": [_COUNT],
    "settings": dict,
}
_LINES: dict[str, dict[str, Any]] = {
    "header": {
        "format": (bundles.FORMAT,),
        "version": range(bundles.VERSION, bundles.VERSION + 1),
        "item_set": _ITEM_SET,
        "evaluation": _EVALUATION,
        "receipt": str,
    },
    "item": {
        "position": _COUNT,
        "cell": _COUNT,
        "draw": _Maybe(range(2**63)),
        "repeat": bool,
        "samples": _Maybe(_SAMPLES),
        "instance": str,
    },
    "attempt": {
        **dict.fromkeys(("item", "sample", "errors"), _COUNT),
        **dict.fromkeys(("reply", "thinking", "finish_reason", "error", "search_trace_json"), str),
        **dict.fromkeys(("input_tokens", "output_tokens", "thinking_tokens"), _TOKENS),
        **dict.fromkeys(("latency_seconds", "rating"), _Maybe(float)),
        "calls": _Maybe(_COUNT),
        "starts_in_thinking": bool,
        "verdict": dict,
    },
    "summary": {"summary": dict},
}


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
    if kind == "header" and type(version) is int and version > bundles.VERSION:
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
    elif isinstance(shape, dict) and isinstance(value, dict):
        for name in sorted(shape.keys() ^ value.keys()):
            raise InputError(
                f"{path} {'lacks' if name in shape else 'has an unknown'} {name!r:.60}"
            )
        for name, inner in shape.items():
            _check(value[name], inner, f"{path}.{name}")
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
    if shape is float:
        return type(value) in (int, float) and 0 <= value <= sys.float_info.max
    if shape is str and isinstance(value, str):
        return value.isascii() or not _SURROGATE.search(value)
    return type(value) is shape
