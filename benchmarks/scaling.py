"""Whether ten times the reply costs about ten times the time and memory, even when it loops.

Each reply is one piece repeated, to 1 MB and to 10 MB, graded and analysed as a trace in a process
of its own under a 2 GB memory cap. The table shows each puzzle's worst pieces.
"""

import resource
import time
from multiprocessing import get_context

from loops import LOOPS, repeated

import unseen

SIZES = (1_000_000, 10_000_000)


def cost(puzzle: str, piece: str, size: int) -> tuple[float, float]:
    """CPU seconds, and the megabytes by which the peak grew."""
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    item = unseen.generate(puzzle, 4, seed=0)[0]
    reply = repeated(piece, size)
    before, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    unseen.verify(item, reply)
    unseen.analyze_trace(item, reply)
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return time.process_time() - began, grown / 1000


def main() -> None:
    print("| Puzzle | Slowest at 10 MB | Most memory at 10 MB | Worst growth in time from 1 MB |")
    print("|---|---|---|---|")
    with get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for puzzle in unseen.catalog():
            rows = []
            for piece in LOOPS:
                tries = []
                # Other work on the machine can double a time, so a steep pair gets two more tries.
                while len(tries) < 3 and all(row[2] > 12 for row in tries):
                    (short, _), (seconds, megabytes) = (
                        pool.apply_async(cost, (puzzle.name, piece, size)).get(60) for size in SIZES
                    )
                    # Below 2 ms, page faults and caches decide the ratio.
                    tries.append((seconds, megabytes, seconds / max(short, 0.002), piece))
                rows.append(min(tries, key=lambda row: row[2]))
            worst = [max((row[column], row[3]) for row in rows) for column in range(3)]
            formats = ("{:.2f} s (`{!r}`)", "{:.0f} MB (`{!r}`)", "{:.0f} × (`{!r}`)")
            cells = [
                form.format(*it).replace("|", "\\|")
                for form, it in zip(formats, worst, strict=True)
            ]
            print(f"| {puzzle.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
