"""Adaptive runs against a grid of 25 items a level, over simulated players whose truth is known.

Run: python benchmarks/adaptive_coverage.py [TRIALS]

The players are those of interval_coverage.py. The levels come from the rule that the service uses,
and the intervals from the summary's own statistics. Cost is counted in steps of the answers.
"""

import sys

import numpy as np
from interval_coverage import LENGTHS, holds, true_collapse
from tables import print_header, print_row

from unseen.stats.adaptive import Level, next_round
from unseen.stats.collapse import collapse
from unseen.stats.tally import Scores

GRID_ITEMS = 25
LADDERS = LENGTHS | {"doubling": {n: np.arange(2 ** (n - 1), 2**n) for n in range(3, 13)}}
"""The doubling one is Hanoi's, at levels 3 to 12."""
PLAYERS = [
    ("doubling", 0.01, 90, 1),
    ("doubling", 0.03, 90, 1),
    ("doubling", 0.002, 90, 1),
    ("doubling", 0.01, 40, 1),
    ("doubling", 0.01, 300, 1),
    ("doubling", 0.01, 90, 4),
    ("quadratic", 0.02, 90, 1),
    ("linear", 0.02, 150, 1),
]


class Trial:
    """One run of a player that slips on each step with a fixed chance."""

    def __init__(self, growth: str, slip: float, samples: int, rng: np.random.Generator) -> None:
        self.lengths, self.slip, self.samples, self.rng = LADDERS[growth], slip, samples, rng
        self.solved: dict[int, list[int]] = {level: [] for level in self.lengths}
        self.steps = 0

    def play(self, counts: list[int]) -> None:
        for (level, span), count in zip(self.lengths.items(), counts, strict=True):
            if count:
                steps = span[self.rng.integers(len(span), size=count)]
                passes = self.rng.binomial(self.samples, (1 - self.slip) ** steps)
                self.solved[level] += passes.tolist()
                self.steps += int(steps.sum())

    def next_round(self, budget: int) -> list[int]:
        so_far = [Level("", level, len(s), sum(s)) for level, s in self.solved.items()]
        return next_round(so_far, budget, self.samples)

    def result(self, truth: float) -> tuple[bool, float, float, int]:
        """Whether the interval holds the truth, its width, the level, and the cost."""
        tried = {level: np.array(solved) for level, solved in self.solved.items() if solved}
        scores = [Scores(np.full_like(s, self.samples), s, 0 * s) for s in tried.values()]
        found = collapse(list(tried), scores)
        low, high, level = found["low"], found["high"], found["level"]
        width = np.inf if low is None or high is None else high - low
        covers = level is not None and holds(found, truth)
        return covers, width, np.nan if level is None else level, self.steps


def row(growth: str, slip: float, budget: int, samples: int, trials: int) -> list[object]:
    rng = np.random.default_rng(0)
    truth = true_collapse({n: np.mean((1 - slip) ** s) for n, s in LADDERS[growth].items()})
    results = []
    for _ in range(trials):
        adaptive, grid = (Trial(growth, slip, samples, rng) for _ in range(2))
        while any(counts := adaptive.next_round(budget)):
            adaptive.play(counts)
        grid.play([GRID_ITEMS] * len(grid.lengths))
        results.append([adaptive.result(truth), grid.result(truth)])
    covers, widths, levels, steps = np.array(results).T
    return [
        growth,
        slip,
        f"{budget} × {samples}",
        "{:.1%} ({:.1%})".format(*covers.mean(axis=1)),
        f"{truth:.2f}",
        "{:.2f} ({:.2f})".format(*np.nanmean(levels, axis=1)),
        "{:.2f} ({:.2f})".format(*np.median(widths, axis=1)),
        f"{steps[0].sum() / steps[1].sum():.0%}",
    ]


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 600
    print_header(
        "Lengths", "Slip", "N × samples", "Covered", "True level", "Mean level", "Width", "Cost"
    )
    for player in PLAYERS:
        print_row(*row(*player, trials))
