"""How fast replies are graded, as a share of MD5's speed on the same text.

    UNSEEN_CORPUS=FOLDER python benchmarks/reading.py

MD5 stands in for the machine, so the shares carry over from one to another. The folder holds real
replies (docs/grading.md names their sources). Without it, only the looping replies are timed.
"""

import hashlib
import json
import math
import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from pathlib import Path

from loops import LOOPS, repeated

import unseen

TARGETS = {"hanoi": 0.25, "countdown": 0.15, "game24": 0.065, "crossword": 0.065}
LOOP_TARGET = 0.012
LOOP_BYTES = 200_000
LONG_LOOP_BYTES = 10_000_000
LONG_LOOP_SECONDS = 2.4

Job = tuple[Sequence[unseen.Item], Sequence[str]]


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def shares(jobs: Sequence[Job], rounds: int) -> list[float]:
    """For each job, MD5's least processor time over grading's.

    A virtual machine has slow spells of some seconds, which MD5 hardly feels. So the jobs take
    turns, which spreads each one's runs over the whole time.
    """
    texts = ["".join(replies).encode() for _, replies in jobs]
    hashing, grading = [math.inf] * len(jobs), [math.inf] * len(jobs)
    for _, (at, job) in product(range(rounds), enumerate(jobs)):
        digest = partial(hashlib.md5, texts[at], usedforsecurity=False)
        hashing[at] = min(hashing[at], seconds(digest))
        grading[at] = min(grading[at], seconds(partial(unseen.verify_many, *job)))
    return [hashed / graded for hashed, graded in zip(hashing, grading, strict=True)]


def real_replies(folder: str) -> None:
    jobs = []
    for name in TARGETS:
        with Path(folder, f"{name}.jsonl").open(encoding="utf-8") as file:
            rows = [json.loads(line) for line in file]
        items = [unseen.load(row["puzzle"], row["instance"]) for row in rows]
        jobs.append((items, [row["response"] for row in rows]))
    for name, (items, _), found in zip(TARGETS, jobs, shares(jobs, rounds=300), strict=True):
        print(f"{name:<10} {len(items):>5} replies  {found:.3f}  (target {TARGETS[name]})")


def looping_replies() -> None:
    items = [unseen.generate(puzzle.name, 4, seed=0)[0] for puzzle in unseen.catalog()]
    cases = list(product(items, LOOPS))
    found = shares([([item], [repeated(loop, LOOP_BYTES)]) for item, loop in cases], rounds=5)
    for share, at in sorted(zip(found, range(len(cases)), strict=True))[:5]:
        item, loop = cases[at]
        long = seconds(partial(graded_and_traced, item, repeated(loop, LONG_LOOP_BYTES)))
        print(
            f"{item.puzzle:<10} {loop!r:<24} {share:.4f}  (target {LOOP_TARGET})"
            f"  10 MB with its trace: {long:.1f} s  (target {LONG_LOOP_SECONDS})"
        )


def graded_and_traced(item: unseen.Item, reply: str) -> None:
    unseen.verify(item, reply)
    unseen.analyze_trace(item, reply)


if __name__ == "__main__":
    if corpus := os.environ.get("UNSEEN_CORPUS"):
        real_replies(corpus)
    looping_replies()
