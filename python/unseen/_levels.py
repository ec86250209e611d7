"""Levels as people type them."""

import re
from collections.abc import Iterable, Sequence

from unseen._types import InputError

# Three digits are far above any puzzle's levels, and keep a typo from listing billions.
_SPAN = re.compile(r"\s*([0-9]{1,3})\s*(?:-\s*([0-9]{1,3})\s*)?")


def parse_levels(text: str) -> list[int]:
    """The levels in `3`, `3-10`, `3,5,8` or `3-5,8`, in rising order and each once."""
    levels: set[int] = set()
    for part in text.split(","):
        span = _SPAN.fullmatch(part)
        found = range(int(span[1]), int(span[2] or span[1]) + 1) if span else None
        if not found:
            raise InputError(f"levels must look like 3, 3-10 or 3,5,8, not {text!r}")
        levels.update(found)
    return sorted(levels)


def named_levels(levels: Sequence[int]) -> str:
    """For a message, such as "level 3" or "levels 3, 4, 5"."""
    return f"level{'s' * (len(levels) > 1)} {', '.join(map(str, levels))}"


def levels_text(levels: int | str | Iterable[int] | None) -> str | None:
    """Levels from a program or a file, as a person would type them."""
    if levels is None or isinstance(levels, str):
        return levels
    text = ",".join(map(str, levels)) if isinstance(levels, Iterable) else str(levels)
    parse_levels(text)
    return text
