"""Compares what a bundle states with what the audit derives."""

import math
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from unseen._types import UnseenError
from unseen.evidence.bundle_reader import ALTERED_OR_NEWER


class AuditError(UnseenError):
    """The first thing in a bundle that doesn't re-derive."""


class Mismatch(NamedTuple):
    path: tuple[str | int, ...]
    problem: str

    def __str__(self) -> str:
        steps = (f"[{s}]" if isinstance(s, int) else f".{ascii(s)[1:-1]}" for s in self.path)
        return f"{''.join(steps)[1:]}{self.problem}"


def find(
    stated: Any, derived: Any, *path: str | int, optional: Collection[str] = ()
) -> Iterator[Mismatch]:
    """Where two JSON values differ. `stated` may lack the keys in `optional`, at any depth."""
    if isinstance(stated, dict) and isinstance(derived, dict):
        for key in derived | stated:
            if key not in derived:
                yield Mismatch(path, f": {key!a:.60} is extra, so {ALTERED_OR_NEWER}")
            elif key in stated:
                yield from find(stated[key], derived[key], *path, key, optional=optional)
            elif key not in optional:
                yield Mismatch(path, f": {key!a:.60} is missing")
    elif isinstance(stated, list) and isinstance(derived, list) and len(stated) == len(derived):
        for index, element in enumerate(stated):
            yield from find(element, derived[index], *path, index, optional=optional)
    elif not _same(stated, derived):
        yield Mismatch(path, f" is {stated!a:.80} in the bundle, but comes to {derived!a:.80}")


def require_equal(name: str, stated: Any, derived: Any) -> None:
    for mismatch in find(stated, derived, name):
        raise AuditError(str(mismatch))


def _same(stated: Any, derived: Any) -> bool:
    # Machines may round the last digit of a sum differently.
    if type(derived) is float and type(stated) is float:
        return math.isclose(stated, derived, rel_tol=1e-9, abs_tol=1e-12)
    return bool(stated == derived) and isinstance(stated, bool) == isinstance(derived, bool)
