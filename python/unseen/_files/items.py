"""Reads back the items that `unseen generate` wrote."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from unseen._core import Item
from unseen._files.rows import read_rows
from unseen._library import load
from unseen._types import InputError

T = TypeVar("T")
Fields = Mapping[str, Any]


def read_each(path: str, convert: Callable[[Fields], T]) -> Iterator[T]:
    """What `convert` makes of each row. A bad row stops it, as a gap would go unnoticed."""
    for row in read_rows(path):
        try:
            if row.fields is None:
                raise InputError(row.problem)
            yield convert(row.fields)
        except InputError as error:
            raise InputError(f"{path}, line {row.line}: {error}") from error


def read_fingerprints(paths: Iterable[str]) -> set[str]:
    return {found for path in paths for found in read_each(path, _fingerprint)}


def item_in(fields: Fields) -> Item | None:
    if fields.get("puzzle") and fields.get("instance"):
        return load(str(fields["puzzle"]).strip(), fields["instance"])
    return None


def _fingerprint(fields: Fields) -> str:
    if item := item_in(fields):
        return item.fingerprint
    if not (text := str(fields.get("fingerprint") or "").strip().lower()):
        raise InputError("a row needs a fingerprint, or a puzzle and an instance")
    if not re.fullmatch("[0-9a-f]{32}", text):
        raise InputError(f"a fingerprint is 32 hex digits, not {text!r:.40}")
    return text
