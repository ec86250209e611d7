"""Keeps the items that a caller names out of one cell."""

import re
from collections.abc import Callable, Iterable, Iterator, Set

from unseen import _core
from unseen._types import InputError
from unseen.evidence.records import Cell
from unseen.evidence.refusals import Refusal
from unseen.supply import ledger
from unseen.supply.ledger import Draw

# The cell keeps each one, for the audit.
_MOST_PASSED_OVER = 20_000
_FINGERPRINT = re.compile("[0-9a-f]{32}")


def checked(fingerprints: Iterable[str]) -> set[str]:
    """A misspelt one would exclude nothing, and nobody would notice."""
    given = set(fingerprints)
    for text in (text for text in given if not _FINGERPRINT.fullmatch(text)):
        raise InputError(f"exclude must hold fingerprints of 32 hex digits, not {text!r:.40}")
    return given


class Exclusion:
    def __init__(self, cell: Cell, fingerprints: Set[str]) -> None:
        self._place = f"{cell['puzzle']} level {cell['level']}"
        self._fingerprints = fingerprints
        self.met: set[str] = set()
        """Those that came up."""

    def sift(self, draws: Iterator[Draw]) -> Iterator[Draw]:
        in_vain = 0
        for draw in draws:
            if (fingerprint := draw.item.fingerprint) not in self._fingerprints:
                in_vain = 0
                yield draw
                continue
            in_vain = in_vain + 1 if fingerprint in self.met else 0
            self.met.add(fingerprint)
            if in_vain > ledger.patience(len(self.met)):
                raise self._exhausted()
            if len(self.met) > _MOST_PASSED_OVER:
                raise InputError(
                    f"over {_MOST_PASSED_OVER:,} excluded items came up in {self._place}: "
                    "use another seed than theirs, or a higher level"
                )

    def first(
        self, generator: _core.Generator, wanted: int, check_wanted: Callable[[], None]
    ) -> list[Draw]:
        """The items that the library gives for this seed and these exclusions."""
        if not self._fingerprints:
            return ledger.first(generator, wanted, check_wanted)
        # A batch can't be stopped, so single draws first find out which exclusions it will meet.
        found: set[str] = set()
        in_vain, draws = 0, self.sift(ledger.each_draw(generator, check_wanted))
        while len(found) < wanted and in_vain <= ledger.patience(len(found)):
            fingerprint = next(draws).item.fingerprint
            in_vain = in_vain + 1 if fingerprint in found else 0
            found.add(fingerprint)
        batch = [Draw(at, item, False) for at, item in generator.batch(wanted, list(self.met))]
        if any(draw.item.fingerprint in self._fingerprints for draw in batch):
            raise self._exhausted()
        return batch

    def _exhausted(self) -> Refusal:
        return Refusal("LEVEL_EXHAUSTED", f"{self._place} has too few items that aren't excluded")
