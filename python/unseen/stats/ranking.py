"""A leaderboard: ranks with intervals, and ties where the data can't tell."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from unseen._results import Identity, Place, Ranking
from unseen._types import InputError
from unseen.stats.intervals import Ints, seeded_random, sign
from unseen.stats.paired import differences
from unseen.stats.records import Run
from unseen.stats.summary import identity
from unseen.stats.tally import Scores, mean_accuracy, rankable_tallies

DRAWS = 1000
_MOST_WEIGHTS = 1_000_000
"""Bounds the memory of one round of draws."""


@dataclass(frozen=True)
class _Entrant:
    identity: Identity
    items: int
    """A hash of the fingerprints, in order."""
    cells: list[Scores]
    """Cut-off samples are among their gaps."""
    gaps: int
    puzzles: list[str]


def rank(runs: Iterable[Run]) -> Ranking:
    """Ranks runs on one item set. It holds one run's attempts at a time."""
    entrants = [_entrant(run) for run in runs]
    if len({entrant.items for entrant in entrants}) > 1:
        raise InputError("only evaluations of the same items can be ranked together")
    if not entrants or not entrants[0].cells:
        return {"entries": []}
    entrants.sort(key=lambda e: (-mean_accuracy(e.cells)["value"], e.identity["evaluation"]))
    cells = list(zip(*(entrant.cells for entrant in entrants), strict=True))
    paired = differences(cells)
    best, worst = _rank_intervals(cells)
    entries: list[Place] = []
    head = 0
    for index, entrant in enumerate(entrants):
        if sign(paired.between(head, index)):
            head = index
        score = mean_accuracy(entrant.cells)
        entries.append(
            {
                **entrant.identity,
                "rank": head + 1,
                "rank_low": min(int(best[index]), head + 1),
                "rank_high": max(int(worst[index]), head + 1),
                "accuracy": score["value"],
                "low": score["low"],
                "high": score["high"],
                "behind_leader": paired.between(0, index) if index else None,
                "tied_with": [
                    other.identity["evaluation"]
                    for place, other in enumerate(entrants)
                    if place != index and not sign(paired.between(index, place))
                ],
                "gaps": entrant.gaps,
                "by_puzzle": _by_puzzle(entrant),
                "undetermined": sign(paired.between(0, index)) > 0
                and not _trails_at_best(entrant, entrants[0]),
            }
        )
    return {"entries": entries}


def _entrant(run: Run) -> _Entrant:
    tallies = rankable_tallies(run)
    return _Entrant(
        identity(run),
        hash(tuple(item.fingerprint for tally in tallies for item in tally.items)),
        [tally.with_cut_offs for tally in tallies],
        sum(int(tally.scores.gaps.sum()) for tally in tallies),
        [tally.cell.puzzle for tally in tallies],
    )


def _trails_at_best(entrant: _Entrant, leader: _Entrant) -> bool:
    cells = [(its, own.at_best()) for its, own in zip(leader.cells, entrant.cells, strict=True)]
    return sign(differences(cells).between(0, 1)) > 0


def _by_puzzle(entrant: _Entrant) -> dict[str, float]:
    cells = defaultdict(list)
    for puzzle, scores in zip(entrant.puzzles, entrant.cells, strict=True):
        cells[puzzle].append(scores)
    return {puzzle: mean_accuracy(cells[puzzle])["value"] for puzzle in sorted(cells)}


def _rank_intervals(cells: Sequence[Sequence[Scores]]) -> tuple[Ints, Ints]:
    """Resample each cell's items, the same ones for every model, and rank each draw."""
    random = seeded_random()
    totals = np.zeros((DRAWS, len(cells[0])))
    for models in cells:
        shares = np.array([model.solved / model.samples for model in models]).T
        items = len(shares)
        if items == 1:
            samples = np.array([model.n for model in models])
            totals += random.binomial(samples, shares[0], totals.shape) / samples
            continue
        patterns, counts = np.unique(shares, axis=0, return_counts=True)
        step = max(1, _MOST_WEIGHTS // len(counts))
        for part in np.split(totals, range(step, DRAWS, step)):
            weights = random.multinomial(items, counts / items, len(part))
            part += weights @ patterns / items
    totals = totals.round(9)
    best = np.sort([1 + (totals > own[:, None]).sum(axis=1) for own in totals.T])
    worst = np.sort([(totals >= own[:, None]).sum(axis=1) for own in totals.T])
    tail = DRAWS // 40
    return best[:, tail - 1], worst[:, -tail]
