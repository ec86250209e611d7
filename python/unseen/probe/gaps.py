"""The three kinds of gap that a probe measures, each with an interval.

`tail` is the chance that the truth may lie beyond each end of an interval.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, reduce
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from unseen.stats.intervals import Floats

# The logarithms of failure rates, and of the chance to pass one step at each. One in a million
# stands for none, since a logarithm needs a floor.
_RATES = np.linspace(math.log(1e-6), -1e-9, 2800)
_PASSING = np.log1p(-np.exp(_RATES))

# How alike two replies to one item are, from independent to identical, and the prior of each.
# Identical replies, as at temperature 0, are the cautious case, so they get half the weight.
_LIKENESS = np.array([0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 1 - 1e-9])
_LIKENESS_PRIOR = np.array([0.05] * 10 + [0.5])
# Evenly spaced under Jeffreys' prior for a share, so that each has the same weight.
_ACCURACIES = np.sin((np.arange(200) + 0.5) * math.pi / 400) ** 2


class Gap(NamedTuple):
    value: float
    low: float
    high: float


class Score(NamedTuple):
    """How the replies to one item went."""

    level: int
    steps: int
    solved: int
    replies: int
    cut_off: int = 0
    """Replies that ran into the token cap."""


def tail_for(tests: int) -> float:
    """Makes all the intervals of a probe hold together 95% of the time (Bonferroni)."""
    return 0.025 / max(tests, 1)


def accuracy(scores: Sequence[Score]) -> float:
    return sum(score.solved for score in scores) / sum(score.replies for score in scores)


def paired(pairs: Sequence[tuple[Score, Score]], tail: float) -> Gap:
    """First minus second, with one reply to each item: Tango's score interval."""
    n, z = len(pairs), NormalDist().inv_cdf(1 - tail)
    wins = sum(first.solved > second.solved for first, second in pairs)
    losses = sum(first.solved < second.solved for first, second in pairs)

    def fits(gap: float) -> bool:
        linear = (2 * n - wins + losses) * gap - wins - losses
        root = math.sqrt(max(linear**2 + 8 * n * losses * gap * (1 - gap), 0))
        variance = (root - linear) / 2 + n * gap * (1 - gap)
        return (wins - losses - n * gap) ** 2 <= z * z * variance

    value = (wins - losses) / n
    return Gap(value, _edge(fits, value, -1), _edge(fits, value, 1))


def single_against_matches(levels: Sequence[tuple[Score, Sequence[Score]]], tail: float) -> Gap:
    """One item at each level, minus the items that match it.

    However often it is asked, one item may just be easy. So it is held against what one more of
    the matching items would have scored: the beta-binomial prediction, averaged over all accuracies
    and all degrees of variation between items by how well each fits the matching items.
    """
    fit = np.log(_LIKENESS_PRIOR)
    predictions = []
    for single, matches in levels:
        counts = Counter((match.solved, match.replies) for match in matches)
        logs = sum(times * _log_chances(n)[:, :, k] for (k, n), times in counts.items())
        weights = np.exp(logs - (peak := np.max(logs, axis=1, keepdims=True)))
        total = weights.sum(axis=1, keepdims=True)
        fit = fit + (peak + np.log(total))[:, 0]
        chances = np.exp(_log_chances(single.replies))
        predictions.append(np.einsum("la,lak->lk", weights / total, chances))
    sums = np.array([reduce(np.convolve, rows) for rows in zip(*predictions, strict=True)])
    below = np.cumsum(np.average(sums, axis=0, weights=np.exp(fit - fit.max())))
    least, most = (int(np.searchsorted(below, share)) for share in (tail, 1 - tail))
    solved, replies = sum(it.solved for it, _ in levels), sum(it.replies for it, _ in levels)
    value = (solved - sum(it.replies * accuracy(matches) for it, matches in levels)) / replies
    return Gap(value, min(value, (solved - most) / replies), max(value, (solved - least) / replies))


def failure_rate(scores: Sequence[Score], tail: float) -> Gap:
    """The logarithm of the chance to fail a step, if solving an item means failing none.

    The interval is the likelihood ratio's. With no failure or no success there is no best fit, so
    the value counts half a reply the other way, and the interval's closed end is the exact one.
    """
    solved = sum(score.solved for score in scores)
    survived = sum(score.solved * score.steps for score in scores)
    failed: Counter[int] = Counter()
    for score in scores:
        failed[score.steps] += score.replies - score.solved
    fit = sum((n * _failing(steps) for steps, n in failed.items() if n), _PASSING * survived)
    if solved and failed.total():
        best, drop = fit, NormalDist().inv_cdf(1 - tail) ** 2 / 2
    else:
        half = _failing(max(failed)) if solved else _PASSING * min(failed)
        best, drop = fit + half / 2, -math.log(tail)
    value, plausible = float(_RATES[best.argmax()]), _RATES[fit >= fit.max() - drop]
    return Gap(value, min(value, float(plausible[0])), max(value, float(plausible[-1])))


def difference(first: Gap, second: Gap) -> Gap:
    """Of two independent estimates. Margins add in squares, each on its own side (Zou's MOVER)."""
    value = first.value - second.value
    down = math.hypot(first.value - first.low, second.high - second.value)
    up = math.hypot(first.high - first.value, second.value - second.low)
    return Gap(value, value - down, value + up)


@lru_cache(maxsize=512)
def _failing(steps: int) -> Floats:
    """At each rate, the logarithm of the chance to fail an item."""
    logs: Floats = np.log(-np.expm1(_PASSING * steps))
    return logs


@cache
def _log_chances(replies: int) -> Floats:
    """[likeness, accuracy, k]: the beta-binomial log chance that k replies are right."""
    pull = (_LIKENESS / (1 - _LIKENESS))[:, None, None] * np.arange(replies)

    def rising(start: Floats) -> Floats:
        logs = np.log(start[None, :, None] + pull).cumsum(axis=2)
        return np.pad(logs, ((0, 0), (0, 0), (1, 0)))

    ways = np.log([float(math.comb(replies, k)) for k in range(replies + 1)])
    right, wrong = rising(_ACCURACIES), rising(1 - _ACCURACIES)[:, :, ::-1]
    logs: Floats = ways + right + wrong - rising(np.ones(1))[:, :, -1:]
    return logs


def _edge(fits: Callable[[float], bool], inside: float, outside: float) -> float:
    """The furthest value towards `outside` that still fits, by bisection."""
    for _ in range(40):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if fits(middle) else (inside, middle)
    return inside
