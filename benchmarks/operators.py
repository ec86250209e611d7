"""Measures each level of the operators puzzle. Run: python benchmarks/operators.py"""

import itertools
import math
import random
import resource
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from tables import print_header, print_row

import unseen

ITEMS = 500
RANDOM_PLANS = 40
GREEDY_ITEMS = 100
SEARCHED_ITEMS = 15
SOLVED_ITEMS = 5
LAST_SEARCHED_LEVEL = 12

Move = tuple[int, str, int]
Chains = Iterator[tuple[int, list[Move], bool]]


def function_of(formula: str) -> Callable[[int, int], int]:
    """A generated formula is a sum of products, with no brackets."""
    terms = []
    for term in formula.replace(" ", "").replace("-", "+-1*").split("+"):
        factors = term.split("*")
        coefficient = math.prod(int(it) for it in factors if it not in ("a", "b"))
        terms.append((coefficient, factors.count("a"), factors.count("b")))
    return lambda a, b: sum(coefficient * a**i * b**j for coefficient, i, j in terms)


class Players:
    """Ways to play one item from its instance alone."""

    def __init__(self, item: unseen.Item, rng: random.Random) -> None:
        self.item, self.rng, instance = item, rng, item.instance
        self.numbers, self.target = instance["numbers"], instance["target"]
        self.modulus = instance.get("modulus", 0)
        self.operators = {name: function_of(it) for name, it in instance["operators"].items()}

    def result(self, a: int, name: str, b: int) -> int:
        value = self.operators[name](a, b)
        return value % self.modulus if self.modulus else value

    def passes(self, choose: Callable[[list[int]], Move]) -> bool:
        left = list(self.numbers)
        while len(left) > 1:
            a, name, b = choose(left)
            left.remove(a)
            left.remove(b)
            left.append(self.result(a, name, b))
        return left == [self.target]

    def random_move(self, left: list[int]) -> Move:
        a, b = self.rng.sample(left, 2)
        return a, self.rng.choice(list(self.operators)), b

    def greedy_move(self, left: list[int]) -> Move:
        pairs = itertools.permutations(left, 2)
        moves = [(a, name, b) for a, b in pairs for name in self.operators]
        return min(moves, key=lambda move: abs(self.result(*move) - self.target))

    def forwards(self, value: int, other: int) -> Iterator[tuple[int, Move]]:
        for name in self.operators:
            for move in [(value, name, other), (other, name, value)]:
                yield self.result(*move), move

    def backwards(self, value: int, other: int) -> Iterator[tuple[int, Move]]:
        """Each number that makes `value` with `other`, where finding it takes no square root."""
        for name, order in itertools.product(self.operators, (1, -1)):
            y0, y1, y2 = (self.operators[name](*(x, other)[::order]) for x in range(3))
            if y2 - y1 == y1 - y0 and (y1 - y0) % self.modulus:
                x = (value - y0) * pow(y1 - y0, -1, self.modulus) % self.modulus
                a, b = (x, other)[::order]
                yield x, (a, name, b)

    def chains(self, step: Callable, value: int, others: list[int], moves: list[Move]) -> Chains:
        """Every value on the way as `others` are worked in, and whether it has used them all."""
        for other in others:
            rest = [it for it in others if it != other]
            for reached, move in step(value, other):
                yield reached, [*moves, move], not rest
                yield from self.chains(step, reached, rest, [*moves, move])

    def steps_to_meet(self) -> int | None:
        """How many values a search from the numbers and from the target works out in all."""
        steps, half = 0, len(self.numbers) // 2
        for _ in range(100):
            first, *others = self.rng.sample(self.numbers, len(self.numbers))
            up = self.chains(self.forwards, first, others[:half], [])
            down = self.chains(self.backwards, self.target, others[half:], [])
            ends: list[dict[int, list[Move]]] = [{}, {}]
            for pair in itertools.zip_longest(up, down):
                for side, (value, moves, is_end) in ((n, it) for n, it in enumerate(pair) if it):
                    steps += 1
                    if is_end:
                        ends[side][value] = moves
                    if is_end and value in ends[1 - side]:
                        plan = [list(move) for move in ends[0][value] + ends[1][value][::-1]]
                        assert unseen.verify(self.item, f"moves = {plan}").solved
                        return steps
        return None


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def is_solved_when_loaded(item: unseen.Item) -> bool:
    try:
        return unseen.solve(unseen.load("operators", item.instance)) is not None
    except unseen.BudgetError:
        return False


def print_costs(levels: dict[int, list[unseen.Item]]) -> None:
    print_header(
        "Level", "Distinct items", "Different operators", "Mean draw", "Worst draw", "Verify"
    )
    for level, items in levels.items():
        draws, singles = [], []
        for seed in range(ITEMS):
            # A batch passes over repeats, so repeats are counted among single draws.
            start = time.process_time()
            singles += unseen.generate("operators", level, seed=seed)
            draws.append(time.process_time() - start)
        books = {frozenset(item.instance["operators"].values()) for item in singles}
        checks = [timed(partial(unseen.verify, it, unseen.solve(it).text)) for it in items]
        print_row(
            level,
            f"{len({item.fingerprint for item in singles}) / ITEMS:.1%}",
            f"{len(books) / ITEMS:.1%}",
            f"{statistics.mean(draws) * 1e3:.2f} ms",
            f"{max(draws) * 1e3:.1f} ms",
            f"{statistics.mean(checks) * 1e6:.0f} µs",
        )


def print_solver(levels: dict[int, list[unseen.Item]]) -> None:
    print_header("Level", "`solve` on a loaded copy", "Worst time")
    for level, items in levels.items():
        solved, worst = 0, 0.0
        for item in items[:SOLVED_ITEMS]:
            start = time.process_time()
            solved += is_solved_when_loaded(item)
            worst = max(worst, time.process_time() - start)
        print_row(level, f"{solved} of {SOLVED_ITEMS}", f"{worst:.3f} s")


def print_players(levels: dict[int, list[unseen.Item]]) -> None:
    print_header("Level", "Random plan", "Greedy", "Steps from both ends")
    rng = random.Random(0)
    for level, items in levels.items():
        players = [Players(item, rng) for item in items]
        lucky = [it.passes(it.random_move) for it in players for _ in range(RANDOM_PLANS)]
        greedy = [it.passes(it.greedy_move) for it in players[:GREEDY_ITEMS]]
        steps = "-"
        if players[0].modulus and level <= LAST_SEARCHED_LEVEL:
            counts = [it.steps_to_meet() or math.inf for it in players[:SEARCHED_ITEMS]]
            steps = f"{statistics.median(counts):,}"
        print_row(level, f"{statistics.mean(lucky):.2%}", f"{statistics.mean(greedy):.0%}", steps)


def main() -> None:
    puzzle = next(it for it in unseen.catalog() if it.name == "operators")
    levels = {level: unseen.generate("operators", level, ITEMS, seed=0) for level in puzzle.levels}
    print_costs(levels)
    print()
    print_solver(levels)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"\nPeak memory of the process, after all drawing and solving: {peak:.0f} MB\n")
    print_players(levels)


if __name__ == "__main__":
    main()
