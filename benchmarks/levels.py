"""Measures how fresh, how hard and how quick to generate every level of every puzzle is.

    python benchmarks/levels.py [PUZZLE ...]

Prints the tables of docs/puzzles.md, which are of the puzzles with fixed rules unless others are
named: drawn rules cost far more an item, and their pages have their own measures. A target that is
missed goes to standard error and sets the exit status. Everything but the times is the same on
every run.
"""

import itertools
import json
import math
import random
import sys
import time
from statistics import mean, median

import unseen
from unseen import _core

DRAWS = 5000
GAMES = 1000
CONSTANTS = 100
PLAYED_LEVELS = range(5, 11)
MOVE_PUZZLES = ("hanoi", "checkers", "river", "blocks")
# The level from which 98% of draws must be distinct, and the mean milliseconds an item there.
TARGETS = {
    "hanoi": (7, 1),
    "checkers": (6, 1),
    "river": (6, 1),
    "blocks": (7, 3),
    "game24": (4, 1),
    "crossword": (5, 3),
    "writing": (4, 1),
}


def draw(name, level):
    """Independent draws, and the CPU milliseconds that each took with its prompt."""
    generator = _core.Generator(name, "fresh", level, "{}", "levels")
    items, times = [], []
    for index in range(DRAWS):
        began = time.process_time()
        items += generator.draw([index])
        assert items[-1].prompt
        times.append(1000 * (time.process_time() - began))
    return items, times


def median_length(items):
    """The median optimum, or that of the solver's plans, and whether it is proved."""
    if items[0].optimal_length is None:
        return median(unseen.solve(item).length for item in items[:101]), False
    return median(item.optimal_length for item in items[:GAMES]), True


def random_player(item, rng):
    """Whether random legal moves pass through the goal within twice the optimum."""
    state = _core.start(item)
    for _ in range(2 * item.optimal_length):
        if (step := _core.stray_step(state, rng.getrandbits(63))) is None:
            return False
        state = _core.advance(state, [step])
        if state.is_goal:
            return True
    return False


def best_constant(items, others):
    """The best share of `items` that one solution of `others` solves."""
    replies = (unseen.solve(other).text for other in others)
    verdicts = (unseen.verify_many(items, [reply] * len(items)) for reply in replies)
    return max(mean(verdict.solved for verdict in some) for some in verdicts)


def shuttle(item):
    """Whether any one rower can take the others over one by one, actors or agents first."""
    numbers = range(1, item.level + 1)
    orders = [[f"{letter}_{n}" for letter in pair for n in numbers] for pair in ("aA", "Aa")]
    orders += [[f"{letter}_{n}" for n in numbers for letter in pair] for pair in ("aA", "Aa")]
    replies = []
    for rower, order in itertools.product(orders[0], orders):
        trips = [boat for other in order if other != rower for boat in ([rower, other], [rower])]
        replies.append(f"moves = {json.dumps(trips[:-1])}")
    return any(verdict.solved for verdict in unseen.verify_many([item] * len(replies), replies))


def players(items):
    """The share that each thoughtless player solves."""
    name, level, rng = items[0].puzzle, items[0].level, random.Random(0)
    played = items[:GAMES]
    others = items[-CONSTANTS:] + unseen.generate(name, level, variant="classic")
    shares = {
        "Random player": mean(random_player(item, rng) for item in played),
        "Best constant": best_constant(played, others),
    }
    return shares | {"Shuttle": mean(map(shuttle, played))} if name == "river" else shares


def measure(puzzle, misses):
    """One row of text for each level."""
    named_level, mean_limit = TARGETS.get(puzzle.name, (puzzle.levels[0], math.inf))
    last_length = 0
    for level in puzzle.levels:
        items, times = draw(puzzle.name, level)
        size, distinct = puzzle.sizes.get(level), len({item.fingerprint for item in items})
        row = {
            "Level": level,
            "Items": rounded(size),
            f"Distinct of {DRAWS:,}": f"{distinct:,}",
            "Mean ms": f"{mean(times):.2g}",
            "Worst ms": f"{max(times):.3g}" if max(times) >= 10 else f"{max(times):.2g}",
        }
        holds = {
            "98% distinct": level < named_level or distinct >= 0.98 * DRAWS,
            "mean time": level != named_level or mean(times) < mean_limit,
            "worst time": max(times) < 1000,
        }
        if puzzle.name in MOVE_PUZZLES:
            length, is_proved = median_length(items)
            row["Median optimum"] = f"{length:,g}" if is_proved else f"≤ {length:g}"
            holds["rising optimum"], last_length = length > last_length, length
            if level in PLAYED_LEVELS:
                shares = players(items)
                row |= {player: f"{share:.1%}" for player, share in shares.items()}
                holds |= {player: share < 0.01 for player, share in shares.items()}
        misses += [f"{puzzle.name} {level}: {it}" for it, held in holds.items() if not held]
        yield row


def rounded(size):
    if size is None:
        return "not known"
    if size.exact and size.count < 1e9:
        return f"{size.count:,.0f}"
    return f"{size.count:.2g}".replace("e+0", "e").replace("e+", "e") + ("" if size.exact else "*")


def main(names):
    puzzles, misses = {puzzle.name: puzzle for puzzle in unseen.catalog()}, []
    if unknown := sorted(set(names) - puzzles.keys()):
        sys.exit(f"unknown puzzle {unknown[0]}; the puzzles are {', '.join(puzzles)}")
    for name in names or [name for name, it in puzzles.items() if it.freshness == "instance"]:
        rows = list(measure(puzzles[name], misses))
        columns = list(max(rows, key=len))
        print(f"### {name}\n\n| {' | '.join(columns)} |\n|{'--:|' * len(columns)}")
        for row in rows:
            print(f"| {' | '.join(str(row.get(column, '')) for column in columns)} |")
        print(flush=True)
    if misses:
        sys.exit("\n".join(f"missed: {miss}" for miss in misses))


if __name__ == "__main__":
    main(sys.argv[1:])
