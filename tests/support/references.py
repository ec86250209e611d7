"""Slow, obvious versions of the rules, for the Rust core to be compared with."""

from collections import deque
from itertools import combinations


def distances(start, neighbours):
    """Breadth-first search: the fewest moves from `start` to every state it can reach."""
    found, queue = {start: 0}, deque([start])
    while queue:
        state = queue.popleft()
        for following in neighbours(state):
            if following not in found:
                found[following] = found[state] + 1
                queue.append(following)
    return found


def judge(start, is_goal, play, moves):
    """(outcome, first error) of a plan, where `play` gives None for an illegal move."""
    state = start
    for number, move in enumerate(moves, 1):
        state = play(state, move)
        if state is None:
            return "illegal", number
    return "solved" if is_goal(state) else "wrong", None


def frozen(stacks):
    return tuple(map(tuple, stacks))


def hanoi_play(pegs, move):
    """As in `blocks_play`, except that no disk may go on a smaller one."""
    disk, _, target = move
    after = blocks_play(pegs, move)
    return after if after and all(other >= disk for other in pegs[target]) else None


def hanoi_neighbours(pegs):
    moves = [(peg[-1], at, to) for at, peg in enumerate(pegs) if peg for to in range(3)]
    return [after for move in moves if (after := hanoi_play(pegs, move))]


def checkers_play(row, move):
    colour, source, target = move
    if not (0 <= source < len(row) and 0 <= target < len(row)) or colour not in ("R", "B"):
        return None
    way, other = (1, "B") if colour == "R" else (-1, "R")
    slides = target == source + way
    jumps = target == source + 2 * way and row[source + way] == other
    if row[source] != colour or row[target] != "_" or not (slides or jumps):
        return None
    after = list(row)
    after[source], after[target] = "_", colour
    return "".join(after)


def checkers_neighbours(row):
    moves = [(mark, at, at + step) for at, mark in enumerate(row) for step in (-2, -1, 1, 2)]
    return [after for move in moves if (after := checkers_play(row, move))]


def blocks_play(stacks, move):
    block, source, target = move
    if source == target or not {source, target} <= {0, 1, 2} or stacks[source][-1:] != (block,):
        return None
    after = list(stacks)
    after[source], after[target] = stacks[source][:-1], (*stacks[target], block)
    return tuple(after)


def blocks_neighbours(stacks):
    moves = [(stack[-1], at, to) for at, stack in enumerate(stacks) if stack for to in range(3)]
    return [after for move in moves if (after := blocks_play(stacks, move))]


class River:
    """A state is (who is on the left bank, whether the boat is there)."""

    def __init__(self, instance):
        numbers = range(1, instance["pairs"] + 1)
        self.everyone = frozenset(f"{letter}_{number}" for number in numbers for letter in "Aa")
        all_rivals = {f"a_{i}": [f"A_{j}" for j in numbers if j != i] for i in numbers}
        self.rivals = instance.get("rivals", all_rivals)
        self.rowers = set(instance.get("rowers", self.everyone))
        self.capacity = instance["capacity"]
        self.start, self.goal = (self.everyone, True), (frozenset(), False)

    def is_safe(self, group):
        return all(
            actor not in group or actor.upper() in group or group.isdisjoint(rivals)
            for actor, rivals in self.rivals.items()
        )

    def with_boat(self, state):
        left, boat_is_left = state
        return left if boat_is_left else self.everyone - left

    def play(self, state, move):
        boat = frozenset(move)
        left = state[0] ^ boat
        can_row_off = len(boat) == len(move) <= self.capacity and boat & self.rowers
        if not (can_row_off and boat <= self.with_boat(state)):
            return None
        is_safe = all(map(self.is_safe, [boat, left, self.everyone - left]))
        return (left, not state[1]) if is_safe else None

    def neighbours(self, state):
        sizes = range(1, self.capacity + 1)
        boats = [boat for size in sizes for boat in combinations(self.with_boat(state), size)]
        return [after for boat in boats if (after := self.play(state, boat))]
