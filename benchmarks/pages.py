"""How long `unseen view` takes over each page of a run with 100,000 attempts.

python benchmarks/pages.py [DATABASE]    # keeps the database, if one is named
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

import unseen
from unseen.server import local_server

ITEMS, SAMPLES, REPEATS = 1000, 10, 5


def fill(db: Path) -> None:
    """Ten levels, with a third of the samples solved. The run is left open."""
    with local_server(db) as local, unseen.Client(local.address, local.token) as client:
        cells = {"puzzles": ["hanoi", "blocks"], "levels": range(4, 9), "seed": 1}
        run = client.create_evaluation("benchmark", **cells, items=ITEMS, samples=SAMPLES)
        pending = []
        for item in run.items():
            right = unseen.solve(unseen.load(item.puzzle, item.instance)).text
            replies = [right, "moves = [[1, 0, 0]]", "I can't."]
            pending.extend((item.id, n, replies[n % 3]) for n in range(SAMPLES))
        run.submit_many(pending)


def seconds(url: str) -> float:
    began = time.perf_counter()
    with urlopen(url) as response:
        response.read()
    return time.perf_counter() - began


def main(db: Path) -> None:
    if not db.exists():
        fill(db)
    with local_server(db) as local, unseen.Client(local.address, local.token) as client:
        run = next(client.list_evaluations(model="benchmark"))
    print(f"{run.attempt_count:,} attempts, {'finalised' if run.finalize_time else 'open'}")
    filters = ["", "?puzzle=blocks&level=8", "?puzzle=blocks&outcome=solved", "?outcome=truncated"]
    paths = ["", *(f"runs/{run.id}/attempts{query}" for query in filters), f"runs/{run.id}"]
    command = [sys.executable, "-m", "unseen", "view", "--db", str(db)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            site = process.stdout.readline().strip()
            for path in paths:
                first, *later = (seconds(site + path) for _ in range(1 + REPEATS))
                print(f"first {first:5.2f} s, then {statistics.median(later):5.2f} s  /{path}")
        finally:
            process.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(folder, "pages.db"))
