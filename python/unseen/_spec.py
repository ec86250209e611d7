"""From the puzzles, levels and parameters that a user names to the cells of an evaluation."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import unseen
from unseen._catalog import (
    CLASSIC,
    FRESH,
    Puzzle,
    by_name,
    facts,
    find_puzzle,
    find_variant,
    usable_here,
)
from unseen._levels import parse_levels
from unseen._types import InputError

SPLIT = "split"


class Cell(NamedTuple):
    puzzle: str
    variant: str
    level: int
    parameters: dict[str, Any]
    items: int

    @classmethod
    def like(cls, stored: Any) -> "Cell":
        """A set's cell, less its tables, which come back only as digests."""
        table = facts(stored.puzzle).private_table
        kept = {k: v for k, v in (stored.parameters or {}).items() if k != table}
        return cls(stored.puzzle, stored.variant, stored.level, kept, stored.items)

    def examples(self, count: int) -> list[unseen.Item]:
        """Items like this cell's, made here. Raises InputError where the cell is impossible."""
        name = find_puzzle(self.puzzle).name
        return unseen.generate(
            name, self.level, count, seed=0, variant=self.variant, **self.parameters
        )


def levels_of(puzzle: Puzzle, variant: str | None) -> range:
    return find_variant(puzzle.name, variant or FRESH).levels


def choose_levels(
    puzzles: Sequence[str], levels: str | None, preset: Mapping[str, str], variant: str
) -> dict[str, list[int]]:
    """The levels of each `NAME` or `NAME:LEVELS`: its own, else `levels`, else the preset's."""
    chosen: dict[str, set[int]] = {}
    for entry in puzzles or preset:
        name, _, own = entry.partition(":")
        if (own or levels) and not usable_here(name):
            # It may be a server's plug-in. Whoever makes the items refuses it otherwise.
            chosen.setdefault(name, set()).update(parse_levels(own or levels or ""))
            continue
        allowed = levels_of(find_puzzle(name), variant)
        text = own or levels or preset.get(name)
        if text is None and len(allowed) > 1:
            raise InputError(f"give --levels: {name} has {allowed[0]} to {allowed[-1]}")
        wanted = allowed if text is None else parse_levels(text)
        if not (own or levels):
            # A preset's levels are for one variant, and the other may have fewer.
            wanted = [level for level in wanted if level in allowed]
        chosen.setdefault(name, set()).update(wanted)
    if not chosen:
        raise InputError("give --puzzle, --preset, --item-set or --same-items-as")
    return {name: sorted(its_levels) for name, its_levels in chosen.items()}


def build_cells(
    levels: Mapping[str, list[int]], variant: str, parameters: Mapping[str, Any], items: int
) -> list[Cell]:
    """One cell a puzzle and level. A parameter goes to the puzzles that have it."""
    puzzles = [by_name()[name] for name in levels]
    known = sorted({name for puzzle in puzzles for name in _parameter_names(puzzle)})
    for name in parameters.keys() - known:
        allowed = ", ".join(known) or "none"
        raise InputError(f"no parameter {name!r} for {', '.join(levels)}; allowed: {allowed}")
    cells = []
    for puzzle in puzzles:
        own = {name: parameters[name] for name in _parameter_names(puzzle) & parameters.keys()}
        cells += [Cell(puzzle.name, variant, level, own, items) for level in levels[puzzle.name]]
    return cells


def unsplit_warning(cells: Sequence[Cell], exclude: str) -> str | None:
    """Where `split` reached only some of the puzzles. `exclude` is the option that mends it."""
    missed = dict.fromkeys(cell.puzzle for cell in cells if SPLIT not in cell.parameters)
    if not missed or all(cell.parameters.get(SPLIT) not in ("train", "test") for cell in cells):
        return None
    return (
        f"split is not a parameter of {', '.join(missed)}, whose training and test items can "
        f"overlap: draw the training items with {exclude}"
    )


def gap_cells(fresh: Sequence[Cell]) -> list[Cell]:
    """Each level's classic item, and fresh ones whose shortest solution is exactly as long."""
    cells = []
    for cell in fresh:
        length = facts(cell.puzzle).length_parameter
        if length is None:
            able = (name for name in by_name() if facts(name).length_parameter)
            raise InputError(f"--gap is for {', '.join(able)}, not {cell.puzzle}")
        if cell.variant != FRESH or length in cell.parameters:
            raise InputError(f"--gap sets the variant and the parameter {length} itself")
        classic = cell._replace(variant=CLASSIC, parameters={}, items=1)
        pinned = cell.parameters | {length: classic.examples(1)[0].optimal_length}
        cells += [classic, cell._replace(parameters=pinned)]
    return cells


def _parameter_names(puzzle: Puzzle) -> set[str]:
    return {parameter.name for parameter in puzzle.parameters}
