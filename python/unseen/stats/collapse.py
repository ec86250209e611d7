"""The level at which accuracy falls through one half."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from unseen._results import Crossing
from unseen.stats.intervals import Floats
from unseen.stats.tally import Scores

DRAWS = 2000
TOLERANCE = 0.1
"""How far gaps may move a collapse level before it is undetermined: the precision we print."""

_EPSILON = 1e-9
_UNDETERMINED: Crossing = {"status": "undetermined", "level": None, "low": None, "high": None}


def generator() -> np.random.RandomState:
    """NumPy has frozen this generator's stream, so an audit repeats our draws on any version."""
    return np.random.RandomState(0)


def collapse(levels: Sequence[int], scores: Sequence[Scores]) -> Crossing:
    """The status, level and interval for ascending `levels`."""
    if not levels:
        return _UNDETERMINED
    level, low, high = _estimate(levels, scores)
    if any(cell.gaps.any() for cell in scores):
        best, _, high = _estimate(levels, [cell.at_best() for cell in scores])
        if not (best == level or abs(best - level) <= TOLERANCE):
            return _UNDETERMINED
    # With one level there is no crossing to place, only a side of one half to be sure of.
    if math.isnan(level) or (len(levels) == 1 and low != high):
        return _UNDETERMINED
    return {
        "status": "estimated" if math.isfinite(level) else "above" if level > 0 else "below",
        "level": _finite(level),
        "low": _finite(min(low, level)),
        "high": _finite(max(high, level)),
    }


def _finite(number: float) -> float | None:
    return round(number, 6) if math.isfinite(number) else None


def isotonic(accuracy: Floats, weights: Floats) -> Floats:
    """The non-increasing least-squares fit of each column, whose rows are levels.

    This is the min-max form of pooling adjacent violators, which fits all columns at once.
    """
    fit = np.full_like(accuracy, np.inf)
    weighted = accuracy * weights[:, None]
    for start in range(len(accuracy)):
        means = weighted[start:].cumsum(axis=0) / weights[start:].cumsum()[:, None]
        np.minimum(fit[start:], np.maximum.accumulate(means[::-1])[::-1], out=fit[start:])
    return fit


def crossing(levels: Floats, fit: Floats) -> Floats:
    """Where each column crosses one half: the middle of a flat stretch there, or ±infinity."""
    ends = [
        _interpolate(levels, fit, (fit > 0.5 + margin).sum(axis=0))
        for margin in (_EPSILON, -_EPSILON)
    ]
    middle = (ends[0] + ends[1]) / 2
    middle[fit[-1] > 0.5 + _EPSILON] = np.inf
    middle[fit[0] < 0.5 - _EPSILON] = -np.inf
    return middle


def _interpolate(levels: Floats, fit: Floats, above: Any) -> Floats:
    left, right = np.maximum(above - 1, 0), np.minimum(above, len(levels) - 1)
    columns = np.arange(fit.shape[1])
    upper, lower = fit[left, columns], fit[right, columns]
    share = np.clip((upper - 0.5) / np.maximum(upper - lower, _EPSILON), 0, 1)
    return np.asarray(levels[left] + share * (levels[right] - levels[left]))


def _estimate(levels: Sequence[int], scores: Sequence[Scores]) -> tuple[float, float, float]:
    at = np.array(levels, dtype=np.float64)
    weights = np.array([len(cell) for cell in scores], dtype=np.float64)
    fit = isotonic(np.array([[cell.accuracy] for cell in scores]), weights)
    level = math.nan if np.ptp([*fit[:, 0], 0.5]) < _EPSILON else float(crossing(at, fit)[0])
    random = generator()
    resampled = np.array([_resample(cell, random, smooth=len(levels) > 1) for cell in scores])
    draws = np.sort(crossing(at, isotonic(resampled, weights)))
    tail = DRAWS // 40
    return level, float(draws[tail - 1]), float(draws[-tail])


def _resample(cell: Scores, random: np.random.RandomState, smooth: bool) -> Floats:
    """Bootstrap accuracies: of items, or of samples where the item is alone."""
    share = cell.accuracy
    if smooth and share in (0, 1):
        # Resampling a unanimous level never varies, which would claim certainty from few items.
        share = (share * cell.n + 0.5) / (cell.n + 1)
    elif len(cell) > 1:
        shares = [solved / samples for (samples, solved), _ in cell.histogram]
        # With all n, a draw's variance would fall short by a factor of (n - 1) / n.
        size = cell.n - 1
        drawn = random.multinomial(size, [items / cell.n for _, items in cell.histogram], DRAWS)
        return np.asarray(drawn @ np.array(shares) / size)
    return np.asarray(random.binomial(cell.n, share, DRAWS) / cell.n)
