"""How fast replies are graded, as a share of MD5's speed on the same text.

    UNSEEN_CORPUS=FOLDER python benchmarks/reading.py

MD5 stands in for the machine, so the shares carry over from one to another. The folder holds real
replies (docs/grading.md names their sources). Without it, only the looping replies are timed.
"""

import hashlib
import json
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import unseen

TARGETS = {"hanoi": 0.25, "countdown": 0.15, "game24": 0.065, "crossword": 0.065}
LOOP_TARGET = 0.012
LOOP_BYTES = 200_000
LONG_LOOP_BYTES = 10_000_000
# What a model that is stuck may write over and over.
LOOPS = [
    *("Wait, let me check. ", "\n", "1 ", "A ", "(", "[", "<", "\\", "*", "答案\uff1a", "<think>"),
    *("[1, 0, 2], ", "[1, 0, 2]\n", "moves = [", "Move disk 1 from peg 0 to peg 2\n", "1,0,2\n"),
    *("Answer: ", "Answer: impossible\n", "<answer>", "\\boxed{", "\\frac{1}{2} + "),
    *("1 + ", "35 + 9\n", "4 + 7 + 8 + 8 = 27\n", "B A T\n", "h1. BAT\n", "| a | b |\n"),
]


def seconds(work: Callable[[], object], runs: int) -> float:
    """The least processor time of some runs, which other work on the machine disturbs least."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def share(items: Sequence[unseen.Item], replies: Sequence[str], runs: int) -> float:
    text = "".join(replies).encode()
    hashing = seconds(lambda: hashlib.md5(text, usedforsecurity=False), runs)
    return hashing / seconds(lambda: unseen.verify_many(items, replies), runs)


def real_replies(folder: str) -> None:
    for name, target in TARGETS.items():
        with Path(folder, f"{name}.jsonl").open(encoding="utf-8") as file:
            rows = [json.loads(line) for line in file]
        items = [unseen.load(row["puzzle"], row["instance"]) for row in rows]
        found = share(items, [row["response"] for row in rows], runs=15)
        print(f"{name:<10} {len(rows):>5} replies  {found:.3f}  (target {target})")


def looping_replies() -> None:
    items = [unseen.generate(puzzle.name, 4, seed=0)[0] for puzzle in unseen.catalog()]
    shares = sorted(
        (share([item], [loop * (LOOP_BYTES // len(loop.encode()))], runs=2), at, loop)
        for at, item in enumerate(items)
        for loop in LOOPS
    )
    for found, at, loop in shares[:5]:
        item, reply = items[at], loop * (LONG_LOOP_BYTES // len(loop.encode()))
        long = seconds(lambda: graded_and_traced(item, reply), runs=1)  # noqa: B023
        print(
            f"{item.puzzle:<10} {loop!r:<24} {found:.4f}  (target {LOOP_TARGET})"
            f"  10 MB with its trace: {long:.1f} s"
        )


def graded_and_traced(item: unseen.Item, reply: str) -> None:
    unseen.verify(item, reply)
    unseen.analyze_trace(item, reply)


if __name__ == "__main__":
    if corpus := os.environ.get("UNSEEN_CORPUS"):
        real_replies(corpus)
    looping_replies()
