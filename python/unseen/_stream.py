"""A seed's items one at a time, in flat memory, for all of a count or for one shard of it."""

import math
from collections.abc import Iterator, Set
from typing import NamedTuple

from unseen import _core
from unseen._library import MAX_COUNT, json_text, resolve_parameters
from unseen._spec import Cell
from unseen._types import InputError

_CHUNK = 256


class Shard(NamedTuple):
    """Takes the draws `number`, `number + of`, `number + 2 * of` and so on, of one seed."""

    number: int = 0
    of: int = 1

    def share(self, count: int) -> int:
        return (count - self.number + self.of - 1) // self.of

    def overlap(self, count: int, size: float) -> float:
        """The expected share of `count` items that repeat another shard's, in an even level."""
        working = min(self.of, count)
        if working < 2 or math.isinf(size):
            return 0
        each = count / working
        if each >= size:
            return (working - 1) / working
        return 1 + size * math.expm1(working * math.log1p(-each / size)) / count


def generator_for(cell: Cell, seed: str) -> _core.Generator:
    parameters = json_text("parameters", resolve_parameters(cell.puzzle, cell.parameters))
    return _core.Generator(cell.puzzle, cell.variant, cell.level, parameters, seed)


class Stream:
    """One shard's items. The only shard of one holds what `unseen.generate` gives."""

    def __init__(self, cell: Cell, seed: str, shard: Shard, exclude: Set[str]) -> None:
        self._count = shard.share(cell.items)
        if self._count > MAX_COUNT:
            what = "count" if shard.of == 1 else "a shard's share of count"
            raise InputError(f"{what} must be from 0 to {MAX_COUNT}, not {self._count}")
        self._shard, self._exclude = shard, exclude
        self._generator = generator_for(cell, seed)
        size, self._exact = self._generator.size or (math.inf, False)
        self.size = size
        """The level's items. Unless that is exact, a finished stream lowers it to fit its draws."""
        self.repeats = 0
        """Items that a finished stream gave again, because the level ran out."""

    def __iter__(self) -> Iterator[_core.Item]:
        batch = self._generator.stream(self._count, list(self._exclude), self._shard)
        while items := batch.take(_CHUNK):
            yield from items
        drawn, distinct, self.repeats = batch.tally
        if not self._exact and drawn > distinct:
            # As with birthdays, k draws from n items repeat about k² / 2n times.
            self.size = min(self.size, max(distinct, distinct**2 / (2 * (drawn - distinct))))
