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
    for share, at in sorted(zip(found, range(len(cases)), strict=True))[:3]:
        item, loop = cases[at]
        print(f"{item.puzzle:<10} {loop!r:<24} {share:.4f}  (target {LOOP_TARGET})")

    # A trace is read differently from a reply, so other loops may be the slowest here.
    short = with_traces(cases, LOOP_BYTES)
    slow = [cases[at] for at in sorted(range(len(cases)), key=short.__getitem__)[-10:]]
    long = with_traces(slow, LONG_LOOP_BYTES)
    for took, at in sorted(zip(long, range(len(slow)), strict=True), reverse=True)[:3]:
        item, loop = slow[at]
        print(
            f"{item.puzzle:<10} {loop!r:<24} 10 MB with its trace: {took:.1f} s"
            f"  (target {LONG_LOOP_SECONDS})"
        )


def with_traces(cases: Sequence[tuple[unseen.Item, str]], size: int) -> list[float]:
    """The least time that each loop takes to grade and to analyse as a trace, in three turns."""
    least = [math.inf] * len(cases)
    for _, (at, (item, loop)) in product(range(3), enumerate(cases)):
        reply = repeated(loop, size)
        calls = (unseen.verify, unseen.analyze_trace)
        least[at] = min(least[at], sum(seconds(partial(call, item, reply)) for call in calls))
    return least


if __name__ == "__main__":
    if corpus := os.environ.get("UNSEEN_CORPUS"):
        real_replies(corpus)
    looping_replies()
