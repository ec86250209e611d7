"""Estimates with 95% intervals.

Sums go in a fixed order and bounds are rounded, so that neither the order of attempts nor the
machine changes a digit: an audit must recompute the identical summary.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unseen._results import Bounded, Estimate

Z = 1.959963984540054
DIGITS = 9

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def seeded_random() -> np.random.RandomState:
    """NumPy has frozen this generator's stream, so an audit repeats our draws on any version."""
    return np.random.RandomState(0)


def wilson(share: float, n: float) -> tuple[float, float]:
    centre = share + Z * Z / (2 * n)
    half = Z * math.sqrt(share * (1 - share) / n + Z * Z / (4 * n * n))
    low, high = (round((centre + side * half) / (1 + Z * Z / n), DIGITS) for side in (-1, 1))
    return min(max(0.0, low), share), max(min(1.0, high), share)


def proportion(share: float, n: float, count: int) -> Bounded:
    """A share that rests on `n` independent observations."""
    low, high = wilson(share, n)
    return {"value": share, "low": low, "high": high, "count": count}


def rate(events: int, trials: int) -> Bounded | None:
    return proportion(events / trials, trials, trials) if trials else None


def mean_proportion(shares: Sequence[float], ns: Sequence[float], count: int) -> Bounded:
    """The plain mean of several shares. Its n is their total when all rest on the same n."""
    effective = len(ns) ** 2 / math.fsum(1 / n for n in ns)
    return proportion(math.fsum(shares) / len(shares), effective, count)


def independent_difference(first: Bounded, second: Bounded) -> Bounded:
    """Newcombe's interval, from the Wilson intervals of two unrelated shares."""
    (first_down, first_up), (second_down, second_up) = _margins(first), _margins(second)
    value = first["value"] - second["value"]
    return {
        "value": value,
        "low": min(value, round(value - math.hypot(first_down, second_up), DIGITS)),
        "high": max(value, round(value + math.hypot(first_up, second_down), DIGITS)),
        "count": second["count"],
    }


def sign(estimate: Bounded) -> int:
    """1 or -1 where the interval leaves out zero, else 0."""
    return (estimate["low"] > 0) - (estimate["high"] < 0)


def total(values: Floats) -> float:
    """Added one by one in ascending order, where `sum` may group them as the processor likes."""
    return float(np.sort(values).cumsum()[-1])


def mean(values: Floats, items: Ints, ceiling: float = math.inf) -> Estimate | None:
    """The mean of the values that aren't NaN, none of them negative.

    The t interval treats an item's samples as one cluster; with one item, each is its own.
    """
    known = ~np.isnan(values)
    values, items = values[known], items[known]
    if not (count := len(values)):
        return None
    value = total(values) / count
    if count == 1:
        return {"value": value, "low": None, "high": None, "count": count}
    residuals = values - value
    if items.min() != items.max():
        order, clusters = np.argsort(residuals), items - items.min()
        sums = np.bincount(clusters[order], residuals[order]).astype(np.float64)
        residuals = sums[np.bincount(clusters) > 0]
    n = len(residuals)
    half = _student(n - 1) * math.sqrt(total(residuals**2) * n / (n - 1)) / count
    return {
        "value": value,
        "low": min(value, max(0.0, round(value - half, 6))),
        "high": max(value, min(ceiling, round(value + half, 6))),
        "count": count,
    }


def _margins(estimate: Bounded) -> tuple[float, float]:
    return estimate["value"] - estimate["low"], estimate["high"] - estimate["value"]


def _student(freedom: int) -> float:
    """The 97.5% point of Student's t, by Fisher's series where that is good to 0.1%."""
    if freedom <= 3:
        return (12.706205, 4.302653, 3.182446)[freedom - 1]
    terms = (Z, 2.372271, 2.822499, 2.555850, 1.589534)
    return math.fsum(term / freedom**power for power, term in enumerate(terms))
