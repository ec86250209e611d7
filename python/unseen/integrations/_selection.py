"""Which items a harness task asks for, from options as loose as a harness's command line."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import unseen
from unseen import _catalog, _core
from unseen._levels import parse_levels
from unseen._spec import levels_of
from unseen._types import InputError

Names = str | Iterable[str] | None
Levels = str | int | Iterable[str | int] | None

_DEFAULT_ITEMS = 20
_DEFAULT_LEVELS = 4
# Smaller levels would hand the same items to most runs.
_LEAST_DEFAULT_SIZE = 1000


@dataclass(frozen=True)
class Selection:
    """By default, the papers' rankable puzzles, each at its four lowest levels that aren't tiny."""

    puzzle: Names = None
    levels: Levels = None
    items: int | None = None
    variant: str | None = None
    parameters: Mapping[str, Any] | None = None
    seed: int | str | None = None

    def cells(self) -> list[dict[str, Any]]:
        """The selection as a spec for the service."""
        return [
            {
                "puzzle": puzzle.name,
                "variant": self.variant or _catalog.FRESH,
                "level": level,
                "parameters": self.parameters or {},
                "items": _DEFAULT_ITEMS if self.items is None else self.items,
            }
            for puzzle in self._puzzles()
            for level in self._levels(puzzle)
        ]

    def generate(self) -> list[_core.Item]:
        """The distinct items: a repeat would count as more evidence than it is."""
        distinct = {
            (item.puzzle, item.fingerprint): item
            for cell in self.cells()
            for item in unseen.generate(
                _catalog.find_puzzle(cell["puzzle"]).name,
                level=cell["level"],
                count=cell["items"],
                seed=self.seed,
                variant=cell["variant"],
                **cell["parameters"],
            )
        }
        if not distinct:
            raise InputError(f"items must be at least 1, not {self.items}")
        return list(distinct.values())

    def _puzzles(self) -> list[_catalog.Puzzle]:
        if self.puzzle is None:
            # The default never grows, so that its seeds and scores keep their meaning.
            return [it for it in _catalog.by_name().values() if it.rankable and it.classic_levels]
        names = dict.fromkeys(name.strip() for name in _joined(self.puzzle).split(","))
        # A server's plug-in needs only its levels. Whoever makes the items refuses a wrong name.
        find = _catalog.find_puzzle if self.levels is None else _catalog.by_name().__getitem__
        return [find(name) for name in names]

    def _levels(self, puzzle: _catalog.Puzzle) -> list[int]:
        allowed = levels_of(puzzle, self.variant)
        if self.levels is not None:
            return parse_levels(_joined(self.levels))
        if _catalog.find_variant(puzzle.name, self.variant or _catalog.FRESH).famous:
            return list(allowed[:_DEFAULT_LEVELS])
        return default_levels(puzzle)


def default_levels(puzzle: _catalog.Puzzle) -> list[int]:
    tiny = {level for level, size in puzzle.sizes.items() if size.count < _LEAST_DEFAULT_SIZE}
    return [level for level in puzzle.levels if level not in tiny][:_DEFAULT_LEVELS]


def group(puzzle: str, level: int) -> str:
    """The name of a level's metric. Harnesses sort these as text, hence the padding."""
    return f"{puzzle}_{level:02}"


def _joined(values: object) -> str:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return str(values)
    return ",".join(map(str, values))
