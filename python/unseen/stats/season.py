"""Standings across item sets that differ in difficulty, and that not every model played.

A model's standing is its mean accuracy over all the sets. Where it played, that is its score. Where
it didn't, a Rasch model fills in: the log-odds of solving an item are the model's ability plus the
ease of the item's cell. So sets are set against each other only through models that played both.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from unseen.stats.intervals import Floats, seeded_random
from unseen.stats.records import Run
from unseen.stats.tally import rankable_tallies

_DRAWS = 2000
_PRIOR = 1 / 4.0**2
"""The precision of a weak prior on log-odds. It keeps a perfect score's ability finite."""
_LEAST_INTERACTION = 0.5
"""How far a set may suit one model more than another, as a deviation in log-odds. Few shared sets
can't measure that, so at least this much is assumed."""
_ASSUMED_ENTRIES = 2
"""What that assumption weighs against the entries that do measure it."""
_NEWTON_STEPS = 200

Cells = Sequence[tuple[float, float]]
"""For each cell of a set: the accuracy, and the independent observations behind it."""
Results = Mapping[tuple[int, int], Cells]
"""By (model, set)."""


class Standing(NamedTuple):
    model: int
    rank: int
    rank_low: int
    rank_high: int
    accuracy: float
    low: float
    high: float


class Group(NamedTuple):
    sets: list[int]
    standings: list[Standing]
    """Best first."""


def cells_of(run: Run) -> Cells:
    return [(each.scores.accuracy, each.scores.n) for each in rankable_tallies(run)]


def rank(results: Results) -> list[Group]:
    """A group for each lot of models that shared sets link. Nothing compares two groups."""
    played: dict[int, set[int]] = {}
    for model, item_set in results:
        played.setdefault(model, set()).add(item_set)
    linked: list[set[int]] = []
    for sets in played.values():
        apart = [other for other in linked if not other & sets]
        linked = [*apart, sets.union(*(other for other in linked if other & sets))]
    return [
        _group(sorted(model for model in played if played[model] & sets), sorted(sets), results)
        for sets in sorted(linked, key=min)
    ]


def _group(models: list[int], sets: list[int], results: Results) -> Group:
    widths = {item_set: len(cells) for (_, item_set), cells in results.items()}
    ends = np.cumsum([widths[item_set] for item_set in sets])
    spans = [slice(end - widths[each], end) for each, end in zip(sets, ends, strict=True)]
    table = np.zeros((len(models), ends[-1], 2))
    for row, model in enumerate(models):
        for item_set, span in zip(sets, spans, strict=True):
            table[row, span] = results.get((model, item_set), 0)
    scores, draws = _estimate(table[..., 0], table[..., 1], spans)

    low, high = np.quantile(draws, [0.025, 0.975], axis=1)
    places = 1 + (-draws).argsort(axis=0).argsort(axis=0)
    best, worst = np.quantile(places, [0.025, 0.975], axis=1, method="nearest")
    order = np.argsort(-scores.round(9), kind="stable")
    standings, head = [], 0
    for place, row in enumerate(order):
        if np.quantile(draws[order[head]] - draws[row], 0.025) > 0:
            head = place
        ranks = head + 1, min(int(best[row]), head + 1), max(int(worst[row]), head + 1)
        figures = scores[row], min(low[row], scores[row]), max(high[row], scores[row])
        standings.append(Standing(models[row], *ranks, *(round(float(x), 6) for x in figures)))
    return Group(sets, standings)


def _estimate(shares: Floats, n: Floats, spans: Sequence[slice]) -> tuple[Floats, Floats]:
    """Each model's standing, and draws of it. A row is a model, and a column a cell.

    A draw disturbs every score by its sampling error and by how well that set suits the model (the
    interaction), and carries both through one step of the fit into the scores that are filled in.
    """
    random = seeded_random()
    ability, ease = _fit(shares, n)
    fitted = _expit(ability[:, None] + ease)
    weights = n * fitted * (1 - fitted)
    interaction = _interaction(n * (shares - fitted), weights, spans, random)

    scores, draws = np.zeros(len(n)), np.zeros((len(n), _DRAWS))
    on_ability = random.normal(0, _PRIOR**0.5, draws.shape)
    on_ease = random.normal(0, _PRIOR**0.5, (len(ease), _DRAWS))
    unplayed = []
    for row, span in ((row, span) for row in range(len(n)) for span in spans):
        if not n[row, span].any():
            unplayed.append((row, span))
            continue
        own = weights[row, span, None]
        sampling = random.normal(size=(len(own), _DRAWS)) * own**0.5
        push = sampling + own * random.normal(0, interaction, _DRAWS)
        on_ability[row] += push.sum(axis=0)
        on_ease[span] += push
        score, effective = shares[row, span].mean(), len(own) ** 2 / (1 / n[row, span]).sum()
        scores[row] += score
        draws[row] += _wilson_at(score, effective, sampling.sum(axis=0) / own.sum() ** 0.5)
    abilities, eases = _solver(weights)(on_ability, on_ease)
    for row, span in unplayed:
        odds = (ability[row] + ease[span])[:, None] + abilities[row] + eases[span]
        scores[row] += fitted[row, span].mean()
        draws[row] += _expit(odds + random.normal(0, interaction, _DRAWS)).mean(axis=0)
    return scores / len(spans), draws / len(spans)


def _fit(shares: Floats, n: Floats) -> tuple[Floats, Floats]:
    """The abilities and the eases, by Newton's method with steps of bounded length."""
    ability, ease = np.zeros((n.shape[0], 1)), np.zeros((n.shape[1], 1))
    for _ in range(_NEWTON_STEPS):
        fitted = _expit(ability + ease.T)
        residuals = n * (shares - fitted)
        steps = _solver(n * fitted * (1 - fitted))(
            residuals.sum(axis=1)[:, None] - _PRIOR * ability,
            residuals.sum(axis=0)[:, None] - _PRIOR * ease,
        )
        longest = max(np.abs(step).max() for step in steps)
        ability, ease = ability + steps[0] / max(1, longest), ease + steps[1] / max(1, longest)
        if longest < 1e-9:
            break
    return ability[:, 0], ease[:, 0]


def _solver(weights: Floats) -> Callable[[Floats, Floats], tuple[Floats, Floats]]:
    """Divides by the fit's Hessian. Its block for cells is diagonal, so only models cost much."""
    of_cells = weights.sum(axis=0)[:, None] + _PRIOR
    reduced = np.diag(weights.sum(axis=1) + _PRIOR) - weights @ (weights.T / of_cells)

    def solve(on_ability: Floats, on_ease: Floats) -> tuple[Floats, Floats]:
        ability = np.asarray(np.linalg.solve(reduced, on_ability - weights @ (on_ease / of_cells)))
        return ability, (on_ease - weights.T @ ability) / of_cells

    return solve


def _interaction(
    residuals: Floats, weights: Floats, spans: Sequence[slice], random: np.random.RandomState
) -> Floats:
    """Draws of the interaction's deviation, from how far whole entries lie off the fit."""
    starts = [span.start for span in spans]
    off, weight = (np.add.reduceat(each, starts, axis=1) for each in (residuals, weights))
    models, unit = len(weight), np.eye(sum(weight.shape))
    of_models, of_sets = _solver(weight)(unit[:models], unit[models:])
    across = of_models[:, models:]
    variance = of_models.diagonal()[:, None] + 2 * across + of_sets[:, models:].diagonal()
    # What the fit leaves free of each entry. One at the floor or the ceiling counts for little.
    free = (1 - weight * variance) * weight / (weight + 1)
    assumed = _ASSUMED_ENTRIES * weight[weight > 0].mean()
    freedom, information = free.sum() + _ASSUMED_ENTRIES, (free * weight).sum() + assumed
    squares = (off**2 / (weight + 1)).sum() + _ASSUMED_ENTRIES + assumed * _LEAST_INTERACTION**2
    excess = (squares / random.chisquare(freedom, _DRAWS) - 1) * freedom / information
    return np.asarray(np.maximum(excess, _LEAST_INTERACTION**2) ** 0.5)


def _wilson_at(share: float, n: float, z: Floats) -> Floats:
    """The end of Wilson's interval that lies `z` deviations out."""
    half = z * np.sqrt(share * (1 - share) / n + z * z / (4 * n * n))
    return np.asarray(np.clip((share + z * z / (2 * n) + half) / (1 + z * z / n), 0, 1))


def _expit(odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)
