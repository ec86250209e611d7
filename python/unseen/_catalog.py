"""What puzzles there are, and what each can be asked for."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from unseen import _core
from unseen._types import InputError


@dataclass(frozen=True)
class Parameter:
    """A keyword that `generate` takes for one puzzle. A table is given as a path or as rows."""

    name: str
    kind: Literal["integer", "choice", "share", "flag", "table"]
    description: str


@dataclass(frozen=True)
class LevelSize:
    """How many distinct fresh items a level holds with default parameters, up to symmetry."""

    count: float
    exact: bool


@dataclass(frozen=True)
class Puzzle:
    """One entry of the catalogue."""

    name: str
    description: str
    levels: range
    classic_levels: range
    """Empty for a puzzle that no paper made famous."""
    parameters: tuple[Parameter, ...]
    sizes: Mapping[int, LevelSize] = field(hash=False, repr=False)
    stepwise: bool
    """`simulate` can play it step by step."""
    rankable: bool
    """False where filler passes, which keeps the puzzle out of rankings and default rewards."""
    classic_gets_harder: bool
    """False where classic difficulty doesn't rise with the level, so there is no collapse."""
    generator_version: int
    prompt_version: int
    grader_version: int = field(default=1, kw_only=True)
    """Rises when some reply to this puzzle gets another verdict."""
    freshness: Literal["instance", "rules"] = "instance"
    """What is new in a fresh item: its instance alone, or its rules too."""
    recipe: str | None = None
    """A method that serves for every item, which a puzzle with fixed rules has."""


def _puzzle(entry: dict[str, Any]) -> Puzzle:
    parsed: dict[str, Any] = {
        "levels": range(*entry["levels"]),
        "classic_levels": range(*entry["classic_levels"]),
        "parameters": tuple(Parameter(**parameter) for parameter in entry["parameters"]),
        "sizes": {level: LevelSize(*size) for level, *size in entry["sizes"]},
    }
    return Puzzle(**entry | parsed)


@cache
def by_name() -> Mapping[str, Puzzle]:
    return {entry["name"]: _puzzle(entry) for entry in json.loads(_core.catalog())}


def find_puzzle(name: str) -> Puzzle:
    if name not in by_name():
        raise InputError(f"puzzle must be one of {', '.join(by_name())}, not {name!r}")
    return by_name()[name]


def may_be_impossible(item: _core.Item) -> bool:
    """Whether the item's own prompt says so."""
    # The key is written only when true, and finding it in the text is faster than parsing that.
    return '"may_be_impossible":' in _core.instance_json(item)
