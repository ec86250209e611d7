"""Measures how quick `rulebook` items are to draw, and how hard for players that don't think.

    python -m benchmarks.rulebook [speed] [books] [players] [beams] [--levels 5 24] [--items 100]

Prints the tables of docs/puzzles/rulebook.md, which gives the methods. A target that is missed
goes to standard error and sets the exit status. Times are CPU times, and everything else is the
same on every run. The players move by the tests' Python rules, and `unseen.verify` grades them.
"""

import argparse
import heapq
import json
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from multiprocessing import get_context
from statistics import mean, median
from typing import Any

import unseen
from tests.support.rulebook import Book, without
from unseen import _core

Board = tuple[tuple[int, ...], ...]
Move = tuple[int, int, int]
Plan = Sequence[Move]
Score = Callable[[Board], float]
Instance = dict[str, Any]
Row = dict[str, str]
Targets = dict[str, bool]

(PUZZLE,) = (puzzle for puzzle in unseen.catalog() if puzzle.name == "rulebook")
BEAM_WIDTH = 100
SHORTCUT_DEPTH = 3
ALMOST_NEVER = 0.05


def generator(level: int) -> _core.Generator:
    return _core.Generator("rulebook", "fresh", level, "{}", "benchmark")


def passes(item: unseen.Item, plan: Plan | None) -> bool:
    return plan is not None and unseen.verify(item, f"moves = {json.dumps(plan)}").solved


def solution(item: unseen.Item) -> Plan | None:
    found = unseen.solve(item)
    return found and [tuple(move) for move in json.loads(found.text.removeprefix("moves = "))]


def scores(goal: Board) -> dict[str, Score]:
    """Simple measures of how near a board is to the goal; more is nearer."""
    home = {piece: at for at, stack in enumerate(goal) for piece in stack}
    height = {piece: up for stack in goal for up, piece in enumerate(stack)}
    pairs = {pair for at, stack in enumerate(goal) for pair in pairwise((-at, *stack))}

    def settled(board: Board) -> float:
        count = 0
        for stack, wanted in zip(board, goal, strict=True):
            same = [one == other for one, other in zip(stack, wanted, strict=False)]
            count += [*same, False].index(False)
        return count

    def neighbours(board: Board) -> float:
        return sum(len(pairs.intersection(pairwise((-at, *it)))) for at, it in enumerate(board))

    def right_stack(board: Board) -> float:
        return sum(home[piece] == at for at, stack in enumerate(board) for piece in stack)

    def distance(board: Board) -> float:
        return -sum(
            abs(height[piece] - up) if home[piece] == at else len(home) / 3
            for at, stack in enumerate(board)
            for up, piece in enumerate(stack)
        )

    return {
        "Settled": settled,
        "Neighbours": neighbours,
        "Right stack": right_stack,
        "Distance": distance,
    }


def beam(book: Book, score: Score, width: int, rng: random.Random) -> Plan | None:
    """Keeps the `width` best new boards after each move, up to the limit. Width 1 is greedy."""
    plans: dict[Board, Plan] = {book.start: ()}
    seen = set(plans)
    for _ in range(book.limit):
        new = {
            after: (*plan, move)
            for board, plan in plans.items()
            for move, after in book.successors(board)
            if after not in seen
        }
        if book.goal in new:
            return new[book.goal]
        best = heapq.nlargest(width, new, key=lambda board: (score(board), rng.random()))
        plans = {board: new[board] for board in best}
        seen.update(best)
    return None


def walk(book: Book, rng: random.Random) -> tuple[Plan, Board]:
    """Random legal moves up to the limit or the goal, and where they end."""
    board, plan = book.start, []
    while len(plan) < book.limit and board != book.goal and (options := book.successors(board)):
        move, board = rng.choice(options)
        plan.append(move)
    return plan, board


def boards_along(book: Book, plan: Plan) -> list[Board]:
    """The start and the board after each move, up to the first that is illegal."""
    boards = [book.start]
    for move in plan:
        if (after := book.play(boards[-1], move)) is None:
            break
        boards.append(after)
    return boards


def perfect(believed: Instance, real: Book, rng: random.Random) -> Plan | None:
    """A shortest plan under the book that the player believes in.

    It picks at random among the best moves, since the generator may have looked at the very plan
    that the solver would give. It stops at a move that the real book refuses.
    """
    book = Book(believed)

    def plan_from(board: Board, limit: int) -> Plan | None:
        if board == book.goal or limit == 0:
            return [] if board == book.goal else None
        return solution(unseen.load("rulebook", believed | {"start": board, "max_moves": limit}))

    board, real_board, plan = book.start, real.start, []
    if (rest := plan_from(board, book.limit)) is None:
        return None
    while rest and real_board:
        options = book.successors(board)
        rng.shuffle(options)
        for move, after in options:
            onward = rest[1:] if move == rest[0] else plan_from(after, len(rest) - 1)
            if onward is not None:
                break
        board, real_board, rest = after, real.play(real_board, move), onward
        plan.append(move)
    return plan


def tightened(book: Book, plan: Plan) -> Plan | None:
    """`plan` with every short cut that a shallow search finds; None if it misses the goal."""
    boards = boards_along(book, plan)
    if book.goal not in boards:
        return None
    place = {board: at for at, board in enumerate(boards[: boards.index(book.goal) + 1])}
    at, result = 0, []
    while boards[at] != book.goal:
        near: dict[Board, Plan] = {boards[at]: ()}
        for _ in range(SHORTCUT_DEPTH):
            steps = [(path, *it) for board, path in near.items() for it in book.successors(board)]
            near = {after: (*path, move) for path, move, after in steps} | near
        cuts = [(place[it] - at - len(near[it]), place[it]) for it in near if it in place]
        saved, end = max(cuts)
        result += near[boards[end]] if saved > 0 else [plan[at]]
        at = end if saved > 0 else at + 1
    return result


def blind_passes(item: unseen.Item, believed: Instance, rng: random.Random) -> bool | None:
    """Whether a player who believes in another book passes; None past the solver's budget."""
    if item.optimal_length is None:
        return passes(item, tightened(Book(believed), solution(item)))
    try:
        return passes(item, perfect(believed, Book(item.instance), rng))
    except unseen.BudgetError:
        return None


def share(results: Sequence[bool | None]) -> float:
    return mean([result for result in results if result is not None] or [float("nan")])


def speed(level: int, count: int) -> tuple[Row, Targets]:
    source, draws, checks, limits, proved = generator(level), [], [], [], 0
    for index in range(count):
        began = time.process_time()
        (item,) = source.draw([index])
        assert item.prompt
        draws.append(1000 * (time.process_time() - began))
        reply, served = unseen.solve(item).text, unseen.load("rulebook", item.instance)
        began = time.process_time()
        assert unseen.verify(served, reply).solved
        checks.append(1000 * (time.process_time() - began))
        limits.append(item.instance["max_moves"])
        proved += item.optimal_length is not None
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    row = {
        "Proved": f"{proved / count:.0%}",
        "Median limit": f"{median(limits):g}",
        "Mean ms": f"{mean(draws):.3g}",
        "Worst ms": f"{max(draws):.3g}",
        "Peak MB": f"{megabytes:.0f}",
        "Verify ms": f"{mean(checks):.2g}",
    }
    return row, {
        "worst draw under 0.25 s": max(draws) < 250,
        "under 256 MB": megabytes < 256,
        "verifying under 1 ms": mean(checks) < 1,
        "a limit of at least the level": level < 8 or min(limits) >= level,
    }


def books(level: int, count: int) -> tuple[Row, Targets]:
    began = time.process_time()
    items = generator(level).draw(range(count))
    assert all(item.prompt for item in items)
    rate = count / (time.process_time() - began)
    rules = [[json.dumps(it, sort_keys=True) for it in item.instance["rules"]] for item in items]
    distinct = len(set(map(frozenset, rules)))
    row = {
        "Distinct books": f"{distinct:,}",
        "Distinct items": f"{len({item.fingerprint for item in items}):,}",
        "Rules a book": f"{mean(map(len, rules)):.1f}",
        "Items/s": f"{rate:,.0f}",
    }
    return row, {
        "99% distinct books": distinct >= 0.99 * count,
        "600 items/s": level != 5 or rate > 600,
    }


def players(level: int, count: int) -> tuple[Row, Targets]:
    rng = random.Random(level)
    forbids, effects, walks, rule_blind, greedy, aimless = [], [], [], [], [], []
    for item in generator(level).draw(range(count)):
        instance, book = item.instance, Book(item.instance)
        assert blind_passes(item, instance, rng), "the player fails though it knows every rule"
        for at, rule in enumerate(instance["rules"]):
            lesser = without(instance, at)
            passed = blind_passes(item, lesser, rng)
            (forbids if rule["then"] == "forbid" else effects).append(passed)
            plan, end = walk(Book(lesser), rng)
            walks.append(boards_along(book, plan)[len(plan) :] == [end])
        bare, guides = instance | {"rules": []}, scores(book.goal)
        if item.optimal_length is None:
            rule_blind.append(passes(item, beam(Book(bare), guides["Settled"], 10, rng)))
        else:
            rule_blind.append(blind_passes(item, bare, rng))
        greedy.append([passes(item, beam(book, score, 1, rng)) for score in guides.values()])
        aimless.append(passes(item, walk(book, rng)[0]))
    shares = {
        "One-rule-blind": share(forbids + effects),
        "to a forbid": share(forbids),
        "to an effect": share(effects),
        "Blind walk": share(walks),
        "Rule-blind": share(rule_blind),
        "Greedy": max(map(share, zip(*greedy, strict=True))),
        "Random": share(aimless),
    }
    row = {name: f"{value:.1%}" for name, value in shares.items()}
    row["Past the budget"] = str((forbids + effects + rule_blind).count(None))
    targets = {f"{it} almost never passes": shares[it] <= ALMOST_NEVER for it in list(shares)[-3:]}
    return row, targets | {"one-rule-blind fails 85%": shares["One-rule-blind"] <= 0.15}


def beams(level: int, count: int) -> tuple[Row, Targets]:
    rng = random.Random(level)
    solved: dict[str, list[bool]] = {}
    for item in generator(level).draw(range(count)):
        book = Book(item.instance)
        for name, score in scores(book.goal).items():
            solved.setdefault(name, []).append(passes(item, beam(book, score, BEAM_WIDTH, rng)))
    holds = level < 24 or max(map(mean, solved.values())) <= 0.1
    row = {name: str(sum(results)) for name, results in solved.items()}
    return row, {"a beam solves at most 1 in 10": holds}


# Each table's measure, its levels and its items a level.
TABLES = {
    "speed": (speed, PUZZLE.levels, 30),
    "books": (books, [4, 5, 8, 24], 1000),
    "players": (players, [4, 5, 6, 8, 10, 12, 16, 24, 48], 50),
    "beams": (beams, [8, 12, 16, 24, 32, 48], 10),
}


def table(name: str, levels: Sequence[int], count: int) -> Iterator[str]:
    """Prints one table, and yields the targets that it misses."""
    print(f"\n### {name}, {count:,} items a level\n")
    for level in levels:
        # A process of its own, so that the peak memory is this level's.
        with get_context("fork").Pool(1) as pool:
            row, targets = pool.apply(TABLES[name][0], (level, count))
        if level == levels[0]:
            print(f"| Level | {' | '.join(row)} |\n|{'--:|' * (len(row) + 1)}")
        print(f"| {level} | {' | '.join(row.values())} |", flush=True)
        yield from (f"missed at level {level}: {it}" for it, held in targets.items() if not held)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)}; all by default")
    parser.add_argument("--levels", nargs="+", type=int, choices=PUZZLE.levels, metavar="LEVEL")
    parser.add_argument("--items", type=int, help="items a level")
    options = parser.parse_args()
    if unknown := set(options.tables) - TABLES.keys():
        parser.error(f"unknown table {min(unknown)}; the tables are {', '.join(TABLES)}")
    if options.items is not None and options.items < 1:
        parser.error("--items must be at least 1")
    misses: list[str] = []
    for name in options.tables or TABLES:
        _, levels, count = TABLES[name]
        misses += table(name, options.levels or levels, options.items or count)
    sys.exit("\n".join(misses) or None)


if __name__ == "__main__":
    main()
