"""The level at which accuracy falls through one half."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from unseen._results import Collapse, Crossing
from unseen.stats.intervals import Floats, seeded_random
from unseen.stats.tally import Curve, Scores

DRAWS = 2000
TOLERANCE = 0.1
"""How far gaps may move a collapse level before it is undetermined: the precision we print."""
ABOUT_ZERO = 0.05

_EPSILON = 1e-9
_UNDETERMINED: Crossing = {"status": "undetermined", "level": None, "low": None, "high": None}


def of_curve(curve: Curve, index: int) -> Collapse:
    levels = [tally.cell.level for tally in curve.tried]
    found = collapse(levels, [tally.scores for tally in curve.tried])
    with_cut_offs = [tally.with_cut_offs for tally in curve.tried]
    was_cut = any((tally.with_cut_offs.gaps > tally.scores.gaps).any() for tally in curve.tried)
    return {
        **curve.name,
        "curve": index,
        **found,
        "zero_level": _zero_level(levels, with_cut_offs) if levels else None,
        "cut_off": was_cut and _could_be_later(found, levels, with_cut_offs),
    }


def at_best(scores: Sequence[Scores]) -> list[Scores]:
    """With the gaps solved, up to a level that is clearly under one half even so.

    A model that fails there would not have solved the harder levels either.
    """
    best = []
    for cell in scores:
        best.append(cell.at_best())
        if best[-1].estimate()["high"] < 0.5:
            break
    return [*best, *scores[len(best) :]]


def _zero_level(levels: Sequence[int], scores: Sequence[Scores]) -> int | None:
    for level, cell, fitted in zip(levels, scores, _fit(scores)[:, 0], strict=True):
        if fitted <= ABOUT_ZERO + _EPSILON:
            return level if cell.at_best().accuracy <= ABOUT_ZERO else None
    return None


def _could_be_later(found: Crossing, levels: Sequence[int], scores: Sequence[Scores]) -> bool:
    """Would solving the gaps change the status, or take the level out of its interval?"""
    best = crossing(np.array(levels, dtype=np.float64), _fit(at_best(scores)))[0]
    if found["status"] == "estimated":
        return bool(best > (levels[-1] if found["high"] is None else found["high"]))
    return found["status"] == "below" and bool(best > -np.inf)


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
        "level": finite(level),
        "low": finite(min(low, level)),
        "high": finite(max(high, level)),
    }


def finite(number: float) -> float | None:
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


def _weights(scores: Sequence[Scores]) -> Floats:
    return np.array([len(cell) for cell in scores], dtype=np.float64)


def _fit(scores: Sequence[Scores]) -> Floats:
    return isotonic(np.array([[cell.accuracy] for cell in scores]), _weights(scores))


def crossings(levels: Sequence[int], scores: Sequence[Scores], draws: Sequence[Floats]) -> Floats:
    """The collapse level of each draw, given each level's resampled accuracies."""
    return crossing(np.array(levels, dtype=np.float64), isotonic(np.array(draws), _weights(scores)))


def _estimate(levels: Sequence[int], scores: Sequence[Scores]) -> tuple[float, float, float]:
    at = np.array(levels, dtype=np.float64)
    fit = _fit(scores)
    level = math.nan if np.ptp([*fit[:, 0], 0.5]) < _EPSILON else float(crossing(at, fit)[0])
    random = seeded_random()
    resampled = [resample(cell, random, smooth=len(levels) > 1) for cell in scores]
    draws = np.sort(crossings(levels, scores, resampled))
    tail = DRAWS // 40
    return level, float(draws[tail - 1]), float(draws[-tail])


def resample(cell: Scores, random: np.random.RandomState, smooth: bool) -> Floats:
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
