"""Differences in accuracy between models that met the same items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from unseen._results import Bounded, Leader
from unseen.stats.intervals import DIGITS, Floats, Z
from unseen.stats.tally import Scores


@dataclass(frozen=True)
class Differences:
    """Square matrices: entry [a, b] is model a's mean accuracy over the cells, minus model b's."""

    value: Floats
    low: Floats
    high: Floats
    items: int

    def between(self, a: int, b: int) -> Bounded:
        value = round(float(self.value[a, b]), 12)
        return {
            "value": value,
            "low": min(value, max(-1.0, round(float(self.low[a, b]), DIGITS))),
            "high": max(value, min(1.0, round(float(self.high[a, b]), DIGITS))),
            "count": self.items,
        }


def leader(intervals: Iterable[tuple[float, float]]) -> Leader:
    """Who leads, if all agree: the difference as scored, and with each side's gaps solved."""
    found: set[Leader] = {
        "first" if low > 0 else "second" if high < 0 else "tie" for low, high in intervals
    }
    return found.pop() if len(found) == 1 else "undetermined"


def differences(cells: Sequence[Sequence[Scores]]) -> Differences:
    """Every pair of models at once. Each cell lists the models' scores, item for item.

    The normal interval claims certainty whenever few items happen to agree, so it gets Agresti
    and Min's two made-up items (half a win, half a loss and a draw), shared among the cells.
    """
    weight = 1 / len(cells)
    values, centres, variances = zip(*(_cell(models, weight) for models in cells), strict=True)
    centre = np.mean(centres, axis=0)
    half = Z * np.sqrt(np.sum(variances, axis=0)) * weight
    items = sum(len(models[0]) for models in cells)
    return Differences(np.mean(values, axis=0), centre - half, centre + half, items)


def _cell(models: Sequence[Scores], weight: float) -> tuple[Floats, Floats, Floats]:
    """The differences, their adjusted values and the variance of those."""
    accuracy = np.array([model.accuracy for model in models])
    value = accuracy[:, None] - accuracy
    items = len(models[0])
    if items == 1:
        # One item's samples pair with nothing: they are two independent proportions.
        samples = np.array([model.n for model in models])
        share = (accuracy * samples + weight) / (samples + 2 * weight)
        variance = share * (1 - share) / (samples + 2 * weight - 1)
        return value, share[:, None] - share, variance[:, None] + variance
    shares = np.array([model.solved / model.samples for model in models])
    products = shares @ shares.T
    squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
    n = items + 2 * weight
    centre = value * items / n
    return value, centre, ((squares + weight) / n - centre**2) / (n - 1)
