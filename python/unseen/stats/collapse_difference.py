"""How many levels later one model collapses than another."""

from collections.abc import Mapping, Sequence

import numpy as np

from unseen._results import Collapse, CollapseDifference
from unseen.stats import collapse
from unseen.stats.collapse import DRAWS
from unseen.stats.intervals import Floats, Ints, seeded_random
from unseen.stats.paired import leader
from unseen.stats.tally import Curve, Scores

_Levels = Mapping[int, Scores]


def between(
    curves: tuple[Curve, Curve], found: tuple[Collapse, Collapse], orders: Mapping[int, Ints]
) -> CollapseDifference:
    """`orders` lines the second's items up with the first's, at levels where they are the same."""
    first, second = ({t.cell.level: t.with_cut_offs for t in curve.tried} for curve in curves)
    second |= {level: second[level][order] for level, order in orders.items()}
    cases: list[tuple[_Levels, _Levels]] = [(first, second)]
    if any(cell.gaps.any() for side in cases[0] for cell in side.values()):
        cases += [(_at_best(first), second), (first, _at_best(second))]
    bounds = [_bounds(*case, set(orders)) for case in cases]
    (low, high), ours, theirs = bounds[0], found[0]["level"], found[1]["level"]
    difference = None if ours is None or theirs is None else round(ours - theirs, 6)
    if difference is not None:
        low, high = min(low, difference), max(high, difference)
    return {
        "first": found[0],
        "second": found[1],
        "difference": difference,
        "low": collapse.finite(low),
        "high": collapse.finite(high),
        "leader": leader([(low, high), *bounds[1:]]),
    }


def _at_best(side: _Levels) -> _Levels:
    return dict(zip(side, collapse.at_best(list(side.values())), strict=True))


def _bounds(first: _Levels, second: _Levels, paired: set[int]) -> tuple[float, float]:
    random = seeded_random()
    joint = {level: _resample([first[level], second[level]], random) for level in sorted(paired)}
    ranges = []
    for place, side in enumerate((first, second)):
        levels = list(side)
        draws = [
            joint[level][place] if level in joint else collapse.resample(cell, random, smooth=True)
            for level, cell in side.items()
        ]
        crossed = collapse.crossings(levels, list(side.values()), draws)
        # A draw that never crosses is only known to collapse beyond the levels tried.
        ranges.append((np.minimum(crossed, levels[-1]), np.maximum(crossed, levels[0])))
    (our_least, our_most), (their_least, their_most) = ranges
    tail = DRAWS // 40
    low, high = np.sort(our_least - their_most)[tail - 1], np.sort(our_most - their_least)[-tail]
    return float(low), float(high)


def _resample(pair: Sequence[Scores], random: np.random.RandomState) -> list[Floats]:
    """Both models' accuracies on the same draws of items."""
    if len(pair[0]) == 1 or any(cell.accuracy in (0, 1) for cell in pair):
        return [collapse.resample(cell, random, smooth=True) for cell in pair]
    shares = np.array([cell.solved / cell.samples for cell in pair]).T
    patterns, counts = np.unique(shares, axis=0, return_counts=True)
    # Half a made-up win for each, or a few items that happen to agree would claim certainty.
    patterns, weights = np.vstack([patterns, np.eye(2)]), np.append(counts, [0.5, 0.5])
    size = len(shares) - 1
    return list((random.multinomial(size, weights / weights.sum(), DRAWS) @ patterns / size).T)
