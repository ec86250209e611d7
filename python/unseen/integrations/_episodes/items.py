"""The endless, numbered items of one split."""

import re

from unseen import _core
from unseen._catalog import FRESH, find_puzzle
from unseen._levels import levels_text
from unseen._library import json_text, resolve_parameters, seed_text
from unseen._spec import SPLIT, build_cells, choose_levels
from unseen._types import InputError
from unseen.integrations._episodes.options import ItemOptions
from unseen.integrations._selection import default_levels

# Where a puzzle has no split of its own, one fingerprint in this many is a test item's.
_TEST_EVERY = 5
# The draws set aside for each item. In a level of any size, one of them is in the split.
_TRIES = 256
_MAX_INDEX = 10**15


class Items:
    """An item depends on the options and its index alone. The puzzles and levels take turns.

    A table parameter must be given as rows: the options may be a remote caller's.
    """

    def __init__(self, options: ItemOptions) -> None:
        if SPLIT in options.parameters:
            raise InputError("split is an option of the environment: take it out of parameters")
        cells = build_cells(_levels(options), FRESH, options.parameters, 0)
        self.puzzles = list(dict.fromkeys(cell.puzzle for cell in cells))
        self._split = options.split
        self._sources = []
        for cell in cells:
            splits_itself = SPLIT in (it.name for it in find_puzzle(cell.puzzle).parameters)
            own = cell.parameters | ({SPLIT: options.split} if splits_itself else {})
            generator = _core.Generator(
                cell.puzzle,
                FRESH,
                cell.level,
                json_text("parameters", own),
                seed_text(options.seed),
            )
            self._sources.append((generator, splits_itself))

    def at(self, index: int) -> _core.Item:
        if type(index) is not int or not 0 <= index <= _MAX_INDEX:
            raise InputError(f"index must be a whole number from 0 to 10^15, not {index!r:.40}")
        number, source = divmod(index, len(self._sources))
        generator, splits_itself = self._sources[source]
        if splits_itself:
            return generator.draw([number])[0]
        for draw in range(number * _TRIES, (number + 1) * _TRIES):
            (item,) = generator.draw([draw])
            if (int(item.fingerprint, 16) % _TEST_EVERY == 0) == (self._split == "test"):
                return item
        raise InputError(f"{item.puzzle} level {item.level} has too few items to split")


def with_tables(options: ItemOptions) -> ItemOptions:
    """Read each table that is given as a path. Never call this on a remote caller's options."""
    parameters = options.parameters
    for puzzle in _levels(options):
        parameters = resolve_parameters(puzzle, parameters)
    return options.model_copy(update={"parameters": parameters})


def _levels(options: ItemOptions) -> dict[str, list[int]]:
    text = options.puzzle if isinstance(options.puzzle, str) else ",".join(options.puzzle)
    # A comma before a digit is part of a puzzle's own levels.
    entries = [entry.strip() for entry in re.split(r",(?!\s*[0-9])", text)]
    puzzles = [find_puzzle(entry.partition(":")[0]) for entry in entries]
    defaults = {it.name: ",".join(map(str, default_levels(it))) for it in puzzles}
    return choose_levels(entries, levels_text(options.levels), defaults, FRESH)
