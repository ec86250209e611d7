"""Measures the size of each Game of 24 level. Run: python benchmarks/game24.py"""

import itertools
import math
import random

import unseen

NUMBERS = range(1, 31)
TARGETS = {3: 100, 4: 100, 5: 400, 6: 1000, 7: 2500}
SAMPLES = {5: 20_000, 6: 4_000, 7: 1_000}


def values(hand, known):
    """Every value that a sorted hand makes, as (numerator, denominator), signs aside."""
    if len(hand) == 1:
        return {(hand[0], 1)}
    if hand not in known:
        known[hand] = {
            (top // divisor, bottom // divisor)
            for top, bottom in joins(hand, known)
            if bottom and (divisor := math.gcd(top, bottom))
        }
    return known[hand]


def joins(hand, known):
    for mask in range(1, 2 ** (len(hand) - 1)):
        parts = [tuple(n for i, n in enumerate(hand) if mask >> i & 1 == side) for side in (0, 1)]
        for (a, b), (c, d) in itertools.product(*(values(part, known) for part in parts)):
            yield from [(a * d + c * b, b * d), (abs(a * d - c * b), b * d), (a * c, b * d)]
            yield from [(a * d, b * c), (b * c, a * d)]


def counted(level):
    """Counts the solvable items without the solver."""
    known, total = {}, 0
    for hand in itertools.combinations_with_replacement(NUMBERS, level):
        if level != 4 or hand[-1] > 13:
            made = {n // d for n, d in joins(hand, known) if d and n % d == 0}
            total += sum(10 <= target <= TARGETS[level] for target in made)
    return total


def deal(level, target, rng):
    picks = sorted(rng.sample(range(NUMBERS.start, NUMBERS.stop + level - 1), level))
    numbers = [pick - rank for rank, pick in enumerate(picks)]
    return unseen.load("game24", {"numbers": numbers, "target": target})


def sampled(level, rng):
    targets = range(10, TARGETS[level] + 1)
    items = [deal(level, rng.choice(targets), rng) for _ in range(SAMPLES[level])]
    share = sum(unseen.solve(item) is not None for item in items) / len(items)
    return share * math.comb(len(NUMBERS) + level - 1, level) * len(targets)


def main():
    rng = random.Random(0)
    print("| Level | Targets | Distinct items |\n|---|---|---|")
    for level, most in TARGETS.items():
        size = f"about {sampled(level, rng):.2g}" if level in SAMPLES else f"{counted(level):,}"
        print(f"| {level} | 10 to {most:,} | {size} |", flush=True)


if __name__ == "__main__":
    main()
