"""What the service and an auditor both work out about an adaptive set, which grows in rounds.

Its commitment is made before any result, so it covers the seed, the levels on offer and the rule.
The rounds and their items come later, and the receipt covers those.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from unseen._types import Outcome
from unseen.evidence.hashes import Digest
from unseen.evidence.records import Cell, Round, SetRecord
from unseen.stats import adaptive


def commitment(item_set: SetRecord) -> str:
    return str(Digest("commitment", {**item_set, "cells": list(map(emptied, item_set["cells"]))}))


def emptied(cell: Cell) -> Cell:
    """The cell before its first item."""
    empty = cell.copy()
    empty["items"] = empty["repeats"] = 0
    empty.pop("excluded", None)
    return empty


def digest(items: Iterable[Mapping[str, object]]) -> str:
    """Of one round's item records."""
    found = Digest("round", {})
    for item in items:
        found.add(item)
    return str(found)


def curve_of(cell: Cell) -> tuple[str, str, str]:
    return cell["puzzle"], cell["variant"], json.dumps(cell["parameters"], sort_keys=True)


def planned_items(cells: Iterable[Cell], budget: int) -> int:
    return budget * len(set(map(curve_of, cells)))


def solved_by_cell(cells: int, outcomes: Iterable[tuple[int, str]]) -> list[int]:
    """`outcomes` holds a (cell, outcome) for each sample."""
    solved = Counter(cell for cell, outcome in outcomes if outcome == Outcome.SOLVED)
    return [solved[cell] for cell in range(cells)]


def pick(
    cells: Sequence[Cell],
    earlier: Sequence[Round],
    solved: Sequence[int],
    budget: int,
    samples: int,
) -> list[int]:
    """How many items the rule gives each cell in the round after the `earlier` ones."""
    levels = [
        adaptive.Level(curve_of(cell), cell["level"], sum(r["items"][at] for r in earlier), passes)
        for at, (cell, passes) in enumerate(zip(cells, solved, strict=True))
    ]
    return adaptive.next_round(levels, budget, samples)
