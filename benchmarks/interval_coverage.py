"""How often the 95% intervals hold the truth, over simulated players whose truth is known.

Run: python benchmarks/interval_coverage.py [TRIALS]

A player slips on each step with a fixed chance, so it solves an item of L steps with chance
(1 - slip)^L. An item's length is drawn evenly from its level's range.
"""

import sys

import numpy as np
from tables import print_header, print_row

from unseen._results import Estimate
from unseen.stats.collapse import collapse
from unseen.stats.paired import differences
from unseen.stats.tally import Scores

LENGTHS = {
    "doubling": {n: np.arange(2 ** (n - 1), 2**n) for n in range(3, 11)},
    "quadratic": {n: np.arange(n * (n + 2) // 2, n * (n + 2) + 1) for n in range(1, 16)},
    "linear": {n: np.arange(n, 3 * n + 1) for n in range(2, 41, 2)},
}
PLAYERS = [
    ("doubling", 0.01, 10, 1),
    ("doubling", 0.01, 20, 1),
    ("doubling", 0.01, 20, 4),
    ("doubling", 0.03, 20, 8),
    ("doubling", 0.01, 200, 1),
    ("doubling", 0.01, 1, 25),
    ("quadratic", 0.02, 20, 4),
    ("linear", 0.02, 25, 1),
]


def true_collapse(accuracy: dict[int, float]) -> float:
    return float(np.interp(0.5, list(accuracy.values())[::-1], list(accuracy)[::-1]))


def holds(estimate: Estimate, truth: float) -> bool:
    """An absent bound lies outside the levels tried."""
    low, high = estimate["low"], estimate["high"]
    return (low is None or low <= truth) and (high is None or truth <= high)


def row(growth: str, slip: float, items: int, samples: int, trials: int) -> list[object]:
    rng = np.random.default_rng(0)
    # A level of one item is a classic level, whose length is fixed.
    lengths = {n: span[-1:] if items == 1 else span for n, span in LENGTHS[growth].items()}
    truth, rival = (
        {n: np.mean((1 - s) ** span) for n, span in lengths.items()} for s in (slip, 2 * slip)
    )
    level, lead = true_collapse(truth), np.mean([truth[n] - rival[n] for n in truth])
    nearest = round(float(np.interp(level, list(truth), range(len(truth)))))

    def play(steps: np.ndarray, slip: float) -> Scores:
        solved = rng.binomial(samples, (1 - slip) ** steps)
        return Scores(np.full(items, samples), solved, np.zeros_like(solved))

    hits, widths = np.zeros(3), []
    for _ in range(trials):
        drawn = [rng.choice(span, items) for span in lengths.values()]
        cells = [(play(steps, slip), play(steps, 2 * slip)) for steps in drawn]
        found = collapse(list(lengths), [ours for ours, _ in cells])
        bounded = found["low"] is not None and found["high"] is not None
        widths.append(found["high"] - found["low"] if bounded else np.inf)
        hits += [
            found["status"] == "estimated" and holds(found, level),
            holds(cells[nearest][0].estimate(), list(truth.values())[nearest]),
            holds(differences(cells).between(0, 1), lead),
        ]
    shares = [f"{hit / trials:.1%}" for hit in hits]
    width = f"{np.median(widths):.2f}"
    return [growth, slip, f"{items} × {samples}", shares[0], width, *shares[1:]]


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    print_header(
        "Lengths",
        "Slip",
        "Items × samples",
        "Collapse",
        "Its width",
        "Accuracy",
        "Paired difference",
    )
    for player in PLAYERS:
        print_row(*row(*player, trials))
