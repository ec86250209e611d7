"""Which (item, sample) slots of an evaluation are filled, and the order to play the rest in."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from unseen._catalog import find_variant
from unseen.client import AsyncEvaluation, Attempt, Record
from unseen.models.base import REFUSED

_ZEROS_IN_A_ROW = 2


class Slot(NamedTuple):
    item: Record
    position: int
    """The item's place in its set."""
    sample: int


class Slots:
    def __init__(self, cells: Sequence[Record], items: Sequence[Record]) -> None:
        self.cells = cells
        self.errors: dict[tuple[str, int], str] = {}
        self.paid_errors: dict[tuple[str, int], Record] = {}
        """The attempts of earlier commands that ended in an error after some paid calls."""
        self.answered: set[tuple[str, int]] = set()
        self.solved: set[tuple[str, int]] = set()
        self.refused: set[tuple[str, int]] = set()
        self.versions: list[str] = []
        """The models that the provider says have answered, each once."""
        self.fingerprints: set[str] = {item.fingerprint for item in items}
        self._firsts: list[list[Slot]] = [[] for _ in cells]
        for position, item in enumerate(items):
            self._firsts[item.cell].append(Slot(item, position, 0))
        self.puzzle_of: dict[str, str] = {item.id: item.puzzle for item in items}
        self.total: int = sum(item.samples for item in items)

    @classmethod
    async def read(cls, run: AsyncEvaluation) -> "Slots":
        slots = cls(run.item_set.cells, await run.items())
        slots.total = run.slot_count
        async for stored in run.attempts(omit_text=True):
            attempt, verdict = stored.attempt, stored.grading and stored.grading.verdict
            slots.fill(attempt, verdict and verdict.solved)
            if attempt.error and ((attempt.calls or 1) > 1 or attempt.output_tokens):
                slots.paid_errors[attempt.item_id, attempt.sample] = attempt
        return slots

    def fill(self, attempt: Attempt | Record, solved: bool) -> None:
        key = attempt.item_id, attempt.sample
        if attempt.error:
            self.errors[key] = attempt.error
            return
        for version in attempt.model_version.split(", ") if attempt.model_version else ():
            if version not in self.versions:
                self.versions.append(version)
        self.errors.pop(key, None)
        self.answered.add(key)
        if solved:
            self.solved.add(key)
        elif attempt.finish_reason == REFUSED:
            self.refused.add(key)

    def open(self, cells: Collection[int]) -> Iterator[Slot]:
        """The slots with no reply yet. Cells take turns, and each item gets one sample first.

        So a run that stops early has sampled all its levels evenly.
        """
        turns = zip_longest(*(self._open_in(cell) for cell in cells))
        return filter(None, chain.from_iterable(turns))

    def _open_in(self, cell: int) -> Iterator[Slot]:
        firsts = [(first, first.item.id, first.item.samples) for first in self._firsts[cell]]
        for sample in range(max((samples for *_, samples in firsts), default=0)):
            for first, item_id, samples in firsts:
                if sample < samples and (item_id, sample) not in self.answered:
                    yield first._replace(sample=sample)

    def answered_by_cell(self) -> list[int]:
        return [len(self._keys(cell) & self.answered) for cell in range(len(self.cells))]

    def curves(self) -> list[list[list[int]]]:
        """For each puzzle and variant, its cells grouped by level, lowest first."""
        curves: dict[tuple[str, str], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for index, cell in enumerate(self.cells):
            curves[cell.puzzle, cell.variant][cell.level].append(index)
        return [[levels[level] for level in sorted(levels)] for levels in curves.values()]

    def above_collapse(self) -> set[int]:
        """The untouched cells above two levels in a row whose every sample failed."""
        skipped: set[int] = set()
        for curve in self.curves():
            first = self.cells[curve[0][0]]
            if not find_variant(first.puzzle, first.variant).gets_harder:
                continue
            zeros = 0
            for level in curve:
                if zeros >= _ZEROS_IN_A_ROW:
                    skipped.update(filter(self._untouched, level))
                else:
                    zeros = zeros + 1 if all(map(self._at_zero, level)) else 0
        return skipped

    def _keys(self, cell: int) -> set[tuple[str, int]]:
        items = (first.item for first in self._firsts[cell])
        return {(item.id, sample) for item in items for sample in range(item.samples)}

    def _at_zero(self, cell: int) -> bool:
        """Whether the model failed every sample. An error, a refusal or a gap is no failure."""
        keys = self._keys(cell)
        return keys <= self.answered and all(map(keys.isdisjoint, (self.solved, self.refused)))

    def _untouched(self, cell: int) -> bool:
        return not any(key in self.answered or key in self.errors for key in self._keys(cell))
