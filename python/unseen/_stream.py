"""A seed's items one at a time, in flat memory, for all of a count or for one shard of it."""

import math
import sqlite3
from collections.abc import Iterator, Set
from contextlib import closing
from typing import NamedTuple

from unseen import _core
from unseen._library import MAX_COUNT, json_text, resolve_parameters
from unseen._spec import Cell
from unseen._types import InputError

_CHUNK = 256
_MEET = """INSERT INTO met VALUES (?1, ?2)
    ON CONFLICT (fingerprint) DO UPDATE SET round = ?2 WHERE round < ?2"""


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
    """With one shard, it gives what `Generator.batch` does, so the two must change together."""

    def __init__(self, cell: Cell, seed: str, shard: Shard, exclude: Set[str]) -> None:
        self._count = shard.share(cell.items)
        if self._count > MAX_COUNT:
            what = "count" if shard.of == 1 else "a shard's share of count"
            raise InputError(f"{what} must be from 0 to {MAX_COUNT}, not {self._count}")
        self._cell, self._shard, self._exclude = cell, shard, exclude
        self._generator = generator_for(cell, seed)
        size, self._exact = self._generator.size or (math.inf, False)
        self.size = size
        """The level's items. Unless that is exact, a finished stream lowers it to fit its draws."""
        self.repeats = 0
        """Items that a finished stream gave again, because the level ran out."""

    def __iter__(self) -> Iterator[_core.Item]:
        # A database without a name spills to a temporary file once its cache is full.
        with closing(sqlite3.connect("")) as met:
            met.execute("PRAGMA cache_size = -16000")
            met.execute("CREATE TABLE met (fingerprint BLOB PRIMARY KEY, round) WITHOUT ROWID")
            yield from self._draw(met.cursor())

    def _draw(self, met: sqlite3.Cursor) -> Iterator[_core.Item]:
        given = drawn = round_ = seen = excluded = misses = 0
        while given < self._count:
            places = range(drawn, drawn + min(self._count - given, _CHUNK))
            drawn = places.stop
            indices = [self._shard.number + place * self._shard.of for place in places]
            for item in self._generator.draw(indices):
                if self._has_run_out(seen, misses):
                    if excluded:
                        raise InputError(
                            f"{self._cell.puzzle} level {self._cell.level} has only "
                            f"{seen - excluded} items that are not excluded"
                        )
                    round_, seen = round_ + 1, 0
                fingerprint = item.fingerprint
                if not met.execute(_MEET, (bytes.fromhex(fingerprint), round_)).rowcount:
                    misses += 1
                    continue
                seen, misses = seen + 1, 0
                if fingerprint in self._exclude:
                    excluded += 1
                else:
                    given += 1
                    yield item
        (distinct,) = met.execute("SELECT count(*) FROM met").fetchone()
        self.repeats = given - (distinct - excluded)
        if not self._exact and drawn > distinct:
            # As with birthdays, k draws from n items repeat about k² / 2n times.
            self.size = min(self.size, max(distinct, distinct**2 / (2 * (drawn - distinct))))

    def _has_run_out(self, seen: int, misses: int) -> bool:
        if self._exact:
            return seen >= self.size or misses > 10_000 + 1000 * seen
        return misses > 200 + 20 * seen
