"""Reads back the items that `unseen generate` wrote."""

import ast
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import lru_cache, partial
from typing import Any, TypeVar

from unseen._core import Item
from unseen._files.parquet import is_parquet, read_parquet
from unseen._files.rows import Row, read_rows
from unseen._library import load
from unseen._types import InputError

T = TypeVar("T")
Fields = Mapping[str, Any]
Places = Set[tuple[str, int]]
"""Puzzles with their levels."""

_PYTHON_DICT = re.compile(r"\s*\{\s*'")
# Twice the limit on an instance, so that a longer text gets `load`'s message about that limit.
_LONGEST_DICT = 128 << 10


def load_item(puzzle: str, instance: Any) -> Item:
    puzzle = puzzle.strip().lower()
    return _load_text(puzzle, instance) if isinstance(instance, str) else load(puzzle, instance)


# Samples of one item stand together, and an item keeps its optimum once it has found it.
@lru_cache(maxsize=256)
def _load_text(puzzle: str, text: str) -> Item:
    # pandas saves a dict in a CSV cell as Python prints it. Only literals are read from that.
    if _PYTHON_DICT.match(text) and len(text) <= _LONGEST_DICT:
        try:
            text = json.dumps(ast.literal_eval(text.strip()))
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            raise InputError(
                "the instance has single quotes, as Python prints it, but holds more than plain "
                "values or is cut short: save it with json.dumps"
            ) from None
    return load(puzzle, text)


def read_each(path: str, convert: Callable[[Fields], T]) -> Iterator[T]:
    """What `convert` makes of each row. A bad row stops it, as a gap would go unnoticed."""
    unit, rows = "line", read_rows(path)
    if is_parquet(path):
        unit, rows = "row", (Row(*numbered) for numbered in enumerate(read_parquet(path), 1))
    for row in rows:
        try:
            if row.fields is None:
                raise InputError(row.problem)
            yield convert(row.fields)
        except InputError as error:
            raise InputError(f"{path}, {unit} {row.line}: {error}") from error


def _to_standard_error(news: str) -> None:
    print(news, file=sys.stderr)


def read_fingerprints(
    paths: Iterable[str],
    tell: Callable[[str], None] = _to_standard_error,
    within: Places | None = None,
) -> set[str]:
    """The fingerprints of the items in these files. `tell` gets a warning for a file with none.

    Items that are known to lie outside `within` are left out, to keep a request small.
    """
    found: set[str] = set()
    for path in paths:
        if not (own := set(read_each(path, partial(_fingerprint, within)))):
            tell(f"warning: {path} holds no items, so it excludes nothing")
        found.update(filter(None, own))
    return found


def item_in(fields: Fields) -> Item | None:
    if fields.get("puzzle") and fields.get("instance"):
        return load_item(str(fields["puzzle"]), fields["instance"])
    return None


def _fingerprint(within: Places | None, fields: Fields) -> str | None:
    if item := item_in(fields):
        return item.fingerprint if within is None or (item.puzzle, item.level) in within else None
    if not (text := str(fields.get("fingerprint") or "").strip().lower()):
        raise InputError("a row needs a fingerprint, or a puzzle and an instance")
    if not re.fullmatch("[0-9a-f]{32}", text):
        raise InputError(f"a fingerprint is 32 hex digits, not {text!r:.40}")
    return text
