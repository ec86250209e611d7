"""Analyses that go by length: accuracy against it, and the generalisation gap.

An item's length is its proved optimum or, where it has none, its move limit.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unseen._catalog import FRESH
from unseen._results import Bounded, Estimate, Gap, LengthBin
from unseen.stats.intervals import independent_difference, mean, sign
from unseen.stats.tally import Scores, Tally, classic_tallies, mean_accuracy

MOST_BINS = 16


def by_length(tallies: Sequence[Tally]) -> list[LengthBin]:
    """A bin for each length where they are few, else bins of equal ratio."""
    if not tallies:
        return []
    lengths = np.concatenate([tally.lengths for tally in tallies])
    known = lengths >= 0
    if not known.any():
        return []
    lengths, scores = lengths[known], _pool([tally.scores for tally in tallies])[known]
    distinct, which = np.unique(lengths, return_inverse=True)
    bins = lengths
    # The bit length of length^power grows by `power` each time the length doubles.
    for power in (4, 2, 1):
        if len(np.unique(bins)) > MOST_BINS:
            bins = np.array([(int(length) ** power).bit_length() for length in distinct])[which]
    return [
        {
            "shortest": int(lengths[members].min()),
            "longest": int(lengths[members].max()),
            "accuracy": scores[members].estimate(),
        }
        for members in (bins == each for each in np.unique(bins))
    ]


def move_limit(tally: Tally) -> dict[str, Estimate]:
    """The metric by which a point says that move limits stand in for optima, and for how many."""
    found = mean(tally.move_limits, tally.indices)
    return {"move_limit": found} if found else {}


def generalisation(tallies: Sequence[Tally]) -> list[Gap]:
    """For each puzzle that has both: its classic item against fresh ones exactly as long."""
    pairs: dict[str, list[tuple[Tally, Scores]]] = defaultdict(list)
    for (puzzle, level), classic in classic_tallies(tallies).items():
        matches = [
            tally.scores[_stand_ins(tally, classic)]
            for tally in tallies
            if (tally.cell.puzzle, tally.cell.variant, tally.cell.level) == (puzzle, FRESH, level)
        ]
        if any(map(len, matches)):
            pairs[puzzle].append((classic, _pool(matches)))
    return [_gap(puzzle, found) for puzzle, found in pairs.items()]


def _stand_ins(fresh: Tally, classic: Tally) -> NDArray[np.bool_]:
    """Those exactly as long, but for the classic item itself, which a small level may draw."""
    others = [item.fingerprint != classic.items[0].fingerprint for item in fresh.items]
    return np.asarray((fresh.lengths == classic.lengths[0]) & others)


def _gap(puzzle: str, pairs: list[tuple[Tally, Scores]]) -> Gap:
    classic = [tally.scores for tally, _ in pairs]
    fresh = [scores for _, scores in pairs]
    widest = _difference([scores.at_best() for scores in classic], fresh)
    narrowest = _difference(classic, [scores.at_best() for scores in fresh])
    return {
        "puzzle": puzzle,
        "gap": _difference(classic, fresh),
        "undetermined": sign(widest) != sign(narrowest),
        "levels": [
            {
                "level": tally.cell.level,
                "optimal_length": int(tally.lengths[0]),
                "classic": tally.scores.estimate(),
                "fresh": scores.estimate(),
                "gap": _difference([tally.scores], [scores]),
            }
            for tally, scores in pairs
        ],
    }


def _difference(classic: Sequence[Scores], fresh: Sequence[Scores]) -> Bounded:
    return independent_difference(mean_accuracy(classic), mean_accuracy(fresh))


def _pool(parts: Sequence[Scores]) -> Scores:
    return Scores(
        np.concatenate([part.samples for part in parts]),
        np.concatenate([part.solved for part in parts]),
        np.concatenate([part.gaps for part in parts]),
    )
