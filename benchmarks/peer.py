"""Our speed beside reasoning-gym's: CPU time, called from Python, text in and prompts out.

Each figure is the best of nine runs. Every run gets new items and new replies, so nothing that
either side remembers can help.
"""

import hashlib
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from reasoning_gym import create_dataset

import unseen

RUNS = 9
HANOI = {"min_disks": 10, "max_disks": 10, "min_pegs": 3, "max_pegs": 3}

Work = Callable[[int], tuple[Callable[[], object], int]]
"""Given a seed, prepares a job to time, and says how many units it does."""


def rate(work: Work, run: int) -> float:
    job, units = work(run * 1_000_000)
    began = time.process_time()
    job()
    return units / (time.process_time() - began)


def best_rates(ours: Work, theirs: Work) -> tuple[float, float]:
    """A virtual machine has slow spells, so the sides take turns, and each counts its best run."""
    pairs = [(rate(ours, run), rate(theirs, run)) for run in range(RUNS)]
    return max(us for us, _ in pairs), max(them for _, them in pairs)


def replies(puzzle: str, level: int, count: int, seed: int) -> tuple[list[Any], list[str], int]:
    """Items, their right replies, and the steps in all of those."""
    items = unseen.generate(puzzle, level, count, seed)
    solutions = [solution for item in items if (solution := unseen.solve(item))]
    return items, [it.text for it in solutions], sum(it.length for it in solutions)


def we_verify(puzzle: str, level: int, count: int, *, in_steps: bool) -> Work:
    def work(seed: int) -> tuple[Callable[[], object], int]:
        items, texts, steps = replies(puzzle, level, count, seed)

        def job() -> None:
            if not all(verdict.solved for verdict in unseen.verify_many(items, texts)):
                raise SystemExit(f"a right {puzzle} reply failed")

        return job, steps if in_steps else count

    return work


def they_verify(name: str, count: int, *, in_steps: bool, **settings: int) -> Work:
    def work(seed: int) -> tuple[Callable[[], object], int]:
        dataset = create_dataset(name, seed=seed, size=count, **settings)
        entries = list(dataset)

        def job() -> None:
            if any(dataset.score_answer(entry["answer"], entry) != 1 for entry in entries):
                raise SystemExit(f"a right {name} reply failed")

        return job, sum(len(it["answer"].splitlines()) for it in entries) if in_steps else count

    return work


def we_generate(puzzle: str, level: int, count: int) -> Work:
    def job(seed: int) -> None:
        for item in unseen.generate(puzzle, level, count, seed):
            solution = unseen.solve(item)
            if not (item.prompt and solution and solution.text):
                raise SystemExit(f"a {puzzle} item has no solution")

    return lambda seed: (lambda: job(seed), count)


def they_generate(name: str, count: int, **settings: int) -> Work:
    return lambda seed: (
        lambda: list(create_dataset(name, seed=seed, size=count, **settings)),
        count,
    )


def on_two_threads(prepare: Callable[[int], Callable[[], object]]) -> float:
    """How many times faster two jobs finish on two threads than on one, by the wall clock."""

    def seconds(threads: int, seed: int) -> float:
        jobs = [prepare(seed), prepare(seed + 1)]
        began = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda job: job(), jobs))
        return time.perf_counter() - began

    # A virtual machine's speed drifts, so each ratio comes from two runs side by side.
    return statistics.median(seconds(1, run) / seconds(2, run + 2) for run in range(0, 44, 4))


def verifying(seed: int) -> Callable[[], object]:
    items, texts, _ = replies("hanoi", 12, 5_000, seed)
    return lambda: unseen.verify_many(items, texts)


def generating(seed: int) -> Callable[[], object]:
    return lambda: unseen.generate("game24", 4, 50_000, seed)


def hashing(seed: int) -> Callable[[], object]:
    """Work that never needs the GIL, which shows what two threads can gain on this machine."""
    return lambda: hashlib.pbkdf2_hmac("sha512", b"", bytes(seed), 300_000)


def proof_seconds(level: int, count: int) -> float:
    """The slowest proof among `count` items that have no solution, each loaded anew."""
    slowest = 0.0
    for made in unseen.generate("game24", level, count, seed=0, unsolvable=1):
        item, began = unseen.load("game24", made.instance), time.process_time()
        if unseen.solve(item) is not None:
            raise SystemExit("an unsolvable item was solved")
        slowest = max(slowest, time.process_time() - began)
    return slowest


def main() -> None:
    print("| Work | unseen | reasoning-gym | Ratio | Target |\n|---|---|---|---|---|")
    for name, ours, theirs, target in [
        (
            "verify Hanoi replies, 10 disks, moves/s",
            we_verify("hanoi", 10, 5_000, in_steps=True),
            they_verify("tower_of_hanoi", 100, in_steps=True, **HANOI),
            250,
        ),
        (
            "generate Hanoi, 10 disks, with prompt and solution text, items/s",
            we_generate("hanoi", 10, 10_000),
            they_generate("tower_of_hanoi", 300, **HANOI),
            70,
        ),
        (
            "verify Game of 24 replies (`puzzle24`), replies/s",
            we_verify("game24", 4, 50_000, in_steps=False),
            they_verify("puzzle24", 40, in_steps=False),
            500,
        ),
        (
            "generate 4-number items with prompt and solution (`countdown`), items/s",
            we_generate("game24", 4, 10_000),
            they_generate("countdown", 60, min_numbers=4, max_numbers=4),
            800,
        ),
    ]:
        us, them = best_rates(ours, theirs)
        print(f"| {name} | {us:,.0f} | {them:,.0f} | {us / them:,.0f} × | {target} × |", flush=True)

    print("\n| Work | Measured | Target |\n|---|---|---|")
    for name, prepare in [
        ("`verify_many` (Hanoi, 12 disks)", verifying),
        ("`generate` (Game of 24)", generating),
    ]:
        print(f"| {name}, two threads against one | {on_two_threads(prepare):.2f} × | 1.7 × |")
    print(f"| `hashlib`, the same, for comparison | {on_two_threads(hashing):.2f} × | |")
    for level, count, limit in [(6, 20, "20 ms"), (7, 5, "1,000 ms")]:
        slowest = f"{proof_seconds(level, count) * 1000:,.1f} ms"
        print(
            f"| proof of no solution, {level} numbers, slowest of {count} | {slowest} | {limit} |"
        )


if __name__ == "__main__":
    main()
