"""The strategies with the simulated player, on seeded fresh items.

    python benchmarks/strategies.py

First each strategy with a player that slips often, and then, on every stepwise puzzle, the searches
and the dialogue with one that never does.
"""

import json
import subprocess
import sys
import tempfile

from tables import print_header, print_row

from unseen.report.wording import share

SLIPPING = "--model simulated:0.4 --puzzle game24:4 --items 500"
STRATEGIES = ("cot", "cot-sc", "refine", "stepwise", "tot-bfs", "tot-dfs")
FLAWLESS = "--model simulated:0 --items 10"
LEVELS = (
    "hanoi:3,8",
    "checkers:3,8",
    "river:3,7",
    "blocks:4,12,40",
    "game24:4,6",
    "crossword:3,5,7",
)


def evaluate(flags: str, strategy: str) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "unseen", "eval", *flags.split(), "--strategy", strategy]
        command += ["--seed", "0", "--json", "--db", f"{folder}/unseen.db"]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def slipping() -> None:
    print_header(
        "Strategy", "Solved (95% interval)", "Calls an item", "Solvable pruned", "Dead kept"
    )
    for strategy in STRATEGIES:
        summary = evaluate(SLIPPING, strategy)
        usage, search = summary["usage"], summary["search"]
        calls = f"{usage['calls'] / usage['replies']:.1f}"
        faults = [search[name] if search else None for name in ("pruned_solvable", "kept_dead")]
        rates = (f"{fault['value']:.0%}" if fault else "" for fault in faults)
        print_row(f"`{strategy}`", share(summary["overall"]), calls, *rates)


def flawless() -> None:
    print_header("Strategy", *(f"`{levels}`" for levels in LEVELS))
    for strategy in ("tot-bfs", "tot-dfs", "stepwise"):
        summary = evaluate(" --puzzle ".join([FLAWLESS, *LEVELS]), strategy)
        cells = []
        for levels in LEVELS:
            points = [it for it in summary["points"] if levels.startswith(f"{it['puzzle']}:")]
            solved = sum(point["outcomes"].get("solved", 0) for point in points)
            cells.append(f"{solved} of {sum(point['items'] for point in points)}")
        print_row(f"`{strategy}`", *cells)


if __name__ == "__main__":
    slipping()
    print()
    flawless()
