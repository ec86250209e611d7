"""The rule that picks the levels of an adaptive run's next round.

An audit replays it, so it uses whole numbers alone, and nothing in it may change under one RULE.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

RULE = 1

_ROUNDS = 10
_SMALLEST_ROUND = 4
_STANDARD_ERRORS = 2
_WEIGHTS = (1, 2, 8)
"""What an item counts as at the two levels around the crossing, the next two, and further out."""


class Level(NamedTuple):
    """What one cell has had so far."""

    curve: Hashable
    level: int
    items: int
    solved: int
    """Samples, not items."""


def next_round(cells: Sequence[Level], budget: int, samples: int) -> list[int]:
    """How many more items each cell gets. All are 0 once every curve has had `budget`."""
    curves: dict[Hashable, list[int]] = defaultdict(list)
    for index in sorted(range(len(cells)), key=lambda index: cells[index].level):
        curves[cells[index].curve].append(index)
    more = [0] * len(cells)
    for indices in curves.values():
        ladder = [cells[index] for index in indices]
        spent = sum(level.items for level in ladder)
        # The first rounds know little, so they are small.
        size = min(budget - spent, max(_SMALLEST_ROUND, min(spent, -(-budget // _ROUNDS))))
        for rung in _picks(ladder, size, samples):
            more[indices[rung]] += 1
    return more


def _picks(ladder: Sequence[Level], size: int, samples: int) -> list[int]:
    """Each item goes to the level in play that has the fewest, by `_WEIGHTS`."""
    cut, in_play = _locate(ladder, samples)
    counts = [level.items for level in ladder]

    def priority(rung: int) -> tuple[int, int]:
        if counts[rung]:
            distance = rung - cut if rung >= cut else cut - 1 - rung
            return counts[rung] * _WEIGHTS[min(distance, len(_WEIGHTS) - 1)], 0
        # Untried levels are taken far apart, so that a long ladder is searched by halves.
        tried = [-1, *(other for other, count in enumerate(counts) if count)]
        return 0, -min(abs(rung - other) for other in tried)

    picks = []
    for _ in range(size):
        picks.append(min(in_play, key=priority))
        counts[picks[-1]] += 1
    return picks


def _locate(ladder: Sequence[Level], samples: int) -> tuple[int, range]:
    """How many levels seem to lie below the collapse, and which levels may still border on it.

    The best cut has the greatest lead of passes over failures below it, which is where the
    isotonic fit crosses one half. Another stays possible until a sign test on the items between
    the two rules it out.
    """
    leads = [0, *accumulate(2 * level.solved - level.items * samples for level in ladder)]
    items = [0, *accumulate(level.items for level in ladder)]
    best = leads.index(max(leads))
    possible = [
        cut
        for cut, lead in enumerate(leads)
        if (leads[best] - lead) ** 2
        <= (_STANDARD_ERRORS * samples) ** 2 * abs(items[best] - items[cut])
    ]
    # Hard levels cost the most, so the run climbs to them only while the easier ones are passed.
    reach = best + max(3, len(ladder) // 3)
    return best, range(max(possible[0] - 1, 0), min(possible[-1] + 1, reach, len(ladder)))
