"""Sorts a run's attempts into columns, one `Tally` for each point of a curve."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unseen import _results
from unseen._catalog import CLASSIC
from unseen._results import Bounded, CurveName, Estimate
from unseen._types import Outcome
from unseen.stats.intervals import Floats, Ints, mean, mean_proportion, proportion
from unseen.stats.records import Attempt, Cell, Item, Run

_Histogram = tuple[tuple[tuple[int, int], int], ...]

_CODES = {outcome.value: code for code, outcome in enumerate(Outcome)}


@dataclass(frozen=True)
class Scores:
    """For each of some items: its samples, how many were solved and how many are gaps.

    A gap is a sample that is missing, or that the provider failed or refused.
    """

    samples: Ints
    solved: Ints
    gaps: Ints

    def __len__(self) -> int:
        return len(self.solved)

    def __getitem__(self, which: NDArray[Any]) -> "Scores":
        return Scores(self.samples[which], self.solved[which], self.gaps[which])

    @cached_property
    def n(self) -> int:
        """Independent observations: an item's samples are correlated, unless it is alone."""
        return len(self) if len(self) > 1 else int(self.samples[0])

    @cached_property
    def accuracy(self) -> float:
        return self.pass_at(1)

    @cached_property
    def histogram(self) -> _Histogram:
        """((samples, solved), how many items), ascending."""
        base = int(self.samples.max()) + 1
        pairs, counts = np.unique(self.samples * base + self.solved, return_counts=True)
        return tuple(
            (divmod(int(pair), base), int(n)) for pair, n in zip(pairs, counts, strict=True)
        )

    def estimate(self) -> Bounded:
        return proportion(self.accuracy, self.n, len(self))

    def at_best(self) -> "Scores":
        """As if every missing, errored and refused sample had been solved."""
        return replace(self, solved=self.solved + self.gaps)

    def pass_at(self, k: int) -> float:
        return _pass_rates(self.histogram, k)[0]

    def pass_all(self, k: int) -> float:
        return _pass_rates(self.histogram, k)[1]


# Points often have the same histogram, and a summary asks each for a hundred values of k.
@lru_cache(maxsize=4096)
def _pass_rates(histogram: _Histogram, k: int) -> tuple[float, float]:
    """The chances that any, and that all, of k samples of an item pass. The sums are exact."""
    draws = {samples: math.comb(samples, k) for samples in {pair[0] for pair, _ in histogram}}
    common = math.lcm(*draws.values())
    none = every = total = 0
    for (samples, solved), items in histogram:
        weight = items * (common // draws[samples])
        none += weight * math.comb(samples - solved, k)
        every += weight * math.comb(solved, k)
        total += items * common
    return (total - none) / total, every / total


def mean_accuracy(cells: Sequence[Scores], shares: Sequence[float] = (), k: int = 1) -> Bounded:
    """The mean over cells of their accuracy, or of another share, measured on k samples at a time.

    A lone item's n samples hold only n / k independent sets of k.
    """
    return mean_proportion(
        shares or [cell.accuracy for cell in cells],
        [cell.n if len(cell) > 1 else cell.n / k for cell in cells],
        sum(map(len, cells)),
    )


class _Table:
    """A run's attempts by column. A column becomes numbers when it is first asked for."""

    def __init__(self, attempts: Sequence[Sequence[Any]]) -> None:
        shape = len(attempts), len(Attempt._fields)
        cells = np.fromiter(chain.from_iterable(attempts), np.object_, math.prod(shape))
        self.values = values = dict(zip(Attempt._fields, cells.reshape(shape).T, strict=True))
        self.numbers = cache(lambda name: values[name].astype(np.float64))
        self.items = self.values["item"].astype(np.int64)
        self.outcomes = np.fromiter(map(_CODES.__getitem__, self.values["outcome"]), np.int64)


@dataclass(frozen=True)
class Columns:
    """Some of a run's attempts."""

    table: _Table
    rows: Ints

    @classmethod
    def of(cls, run: Run) -> "Columns":
        return cls(_Table(run.attempts), np.arange(len(run.attempts)))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: NDArray[Any]) -> "Columns":
        return Columns(self.table, self.rows[which])

    @cached_property
    def items(self) -> Ints:
        return self.table.items[self.rows]

    def numbers(self, name: str) -> Floats:
        """NaN where absent."""
        return np.asarray(self.table.numbers(name)[self.rows])

    def values(self, name: str) -> list[Any]:
        return list(self.table.values[name][self.rows].tolist())

    def present(self, name: str) -> list[Any]:
        return [value for value in self.values(name) if value is not None]

    def having(self, outcome: Outcome) -> NDArray[np.bool_]:
        return np.asarray(self.table.outcomes[self.rows] == _CODES[outcome])

    @property
    def answered(self) -> NDArray[np.bool_]:
        """A provider's error or filter says nothing of the model."""
        return ~(self.having(Outcome.ERROR) | self.having(Outcome.REFUSED))

    def mean(self, values: Floats, ceiling: float = math.inf) -> Estimate | None:
        return mean(values, self.items, ceiling)


@dataclass(frozen=True)
class Tally:
    """One cell's items and attempts."""

    cell: Cell
    items: list[Item]
    indices: Ints
    """Where its items are in the run, ascending."""
    scores: Scores
    attempts: Columns

    @property
    def name(self) -> _results.Cell:
        puzzle, variant, level, parameters = self.cell[:4]
        return {
            "puzzle": puzzle,
            "variant": variant,
            "parameters": json.loads(parameters),
            "level": level,
        }

    @cached_property
    def replies(self) -> Columns:
        """The attempts that the provider neither failed nor refused."""
        return self.attempts[self.attempts.answered]

    @cached_property
    def with_cut_offs(self) -> Scores:
        """The scores with cut-off samples among the gaps: a higher limit might have solved them."""
        cut_off = self.attempts.items[self.attempts.having(Outcome.TRUNCATED)]
        counts = np.bincount(np.searchsorted(self.indices, cut_off), minlength=len(self.indices))
        return replace(self.scores, gaps=self.scores.gaps + counts)

    @cached_property
    def lengths(self) -> Floats:
        """Each item's optimal length, else its move limit, else NaN."""
        optima = np.array([item.optimal_length for item in self.items], dtype=np.float64)
        return np.where(np.isnan(optima), self.move_limits, optima)

    @cached_property
    def move_limits(self) -> Floats:
        """The move limit of each item that has no proved optimum, and NaN for the others."""
        return np.array([item.move_limit for item in self.items], dtype=np.float64)


@dataclass(frozen=True)
class Curve:
    """The levels of one puzzle, variant and parameters, ascending."""

    name: CurveName
    tallies: list[Tally]

    @property
    def tried(self) -> list[Tally]:
        return [tally for tally in self.tallies if not tally.cell.skipped]

    @property
    def gets_harder(self) -> bool:
        return all(tally.cell.gets_harder for tally in self.tallies)


def curves(run: Run, attempts: Columns) -> list[Curve]:
    """The run's curves, in the order of its spec."""
    tallies = list(_tallies(run, attempts))
    classic = classic_tallies(tallies)
    levels = Counter((t.cell.puzzle, t.cell.variant, t.cell.parameters) for t in tallies)
    grouped: dict[tuple[str, str, str], list[Tally]] = defaultdict(list)
    for tally in tallies:
        cell = tally.cell
        parameters = json.loads(cell.parameters)
        twin = classic.get((cell.puzzle, cell.level))
        # Cells that each pin their level's classic length are one curve, not one curve each.
        if twin and levels[cell.puzzle, cell.variant, cell.parameters] == 1:
            length = twin.items[0].optimal_length
            if cell.length_parameter in parameters and (tally.lengths == length).all():
                parameters[cell.length_parameter] = CLASSIC
        grouped[cell.puzzle, cell.variant, json.dumps(parameters, sort_keys=True)].append(tally)
    return [
        Curve(
            {"puzzle": puzzle, "variant": variant, "parameters": json.loads(parameters)},
            sorted(group, key=lambda tally: tally.cell.level),
        )
        for (puzzle, variant, parameters), group in grouped.items()
    ]


def rankable_tallies(run: Run) -> list[Tally]:
    """The points that a leaderboard counts, curve by curve."""
    found = curves(run, Columns.of(run))
    return [tally for curve in found for tally in curve.tallies if tally.cell.rankable]


def classic_tallies(tallies: Sequence[Tally]) -> dict[tuple[str, int], Tally]:
    """By puzzle and level, the cells that hold a paper's one instance."""
    return {
        (tally.cell.puzzle, tally.cell.level): tally
        for tally in tallies
        if tally.cell.variant == CLASSIC and len(tally.items) == 1
    }


def _tallies(run: Run, attempts: Columns) -> Iterator[Tally]:
    # A spec may name one cell twice; it is still one point.
    first: dict[tuple[Any, ...], int] = {}
    merged = [first.setdefault(cell[:4], index) for index, cell in enumerate(run.cells)]
    cell_of = np.array([merged[item.cell] for item in run.items], dtype=np.int64)
    size = len(cell_of)
    solved = np.bincount(attempts.items[attempts.having(Outcome.SOLVED)], minlength=size)
    answered = np.bincount(attempts.items[attempts.answered], minlength=size)
    samples = np.array([item.samples or run.samples for item in run.items], dtype=np.int64)
    scores = Scores(samples, solved, samples - answered)
    cell_of_attempt = cell_of[attempts.items]
    for index in first.values():
        indices = np.flatnonzero(cell_of == index)
        if len(indices):
            items = [run.items[i] for i in indices.tolist()]
            own = attempts[cell_of_attempt == index]
            yield Tally(run.cells[index], items, indices, scores[indices], own)
