"""A slow, plain version of `rulebook`, for the Rust core to be compared with.

A board is a tuple of stacks, each a tuple of pieces from the bottom up.
"""

from collections import deque

from tests.support.references import frozen, judge

KINDS = ["red", "blue", "odd", "even"]
NEIGHBOURS = [*KINDS, "larger", "smaller", "same_colour", "other_colour", "nothing"]
CONDITIONS = [
    *["piece", "onto", "off", "from", "to", "direction", "distance", "to_holds"],
    *["covered", "uncovered"],
]
EFFECTS = ["forbid", "sink", "flip_to", "flip_from", "carry", "deal", "weave"]


class Book:
    """The rules and the boards of one instance."""

    def __init__(self, instance):
        self.start, self.goal = frozen(instance["start"]), frozen(instance["goal"])
        self.rules, self.red = instance["rules"], set(instance.get("red", ()))
        self.limit = instance.get("max_moves")

    def is_so(self, piece, word, mover):
        """Whether `piece`, which is None where there is none to look at, is as `word` says."""
        if piece is None or word == "nothing":
            return piece is None and word == "nothing"
        match word:
            case "red" | "blue":
                return (piece in self.red) == (word == "red")
            case "odd" | "even":
                return (piece % 2 == 1) == (word == "odd")
            case "larger":
                return piece > mover
            case "smaller":
                return piece < mover
            case "same_colour":
                return (piece in self.red) == (mover in self.red)
            case "other_colour":
                return (piece in self.red) != (mover in self.red)
        raise ValueError(word)

    def holds(self, name, value, board, move):
        mover, source, target = move
        match name:
            case "piece":
                return self.is_so(mover, value, mover)
            case "onto":
                return self.is_so(board[target][-1] if board[target] else None, value, mover)
            case "off":
                beneath = board[source][-2] if len(board[source]) > 1 else None
                return self.is_so(beneath, value, mover)
            case "from":
                return source in value
            case "to":
                return target in value
            case "direction":
                return value == ("left" if target < source else "right")
            case "distance":
                return abs(target - source) in value
            case "to_holds":
                return len(board[target]) >= value
            case "covered":
                return any(value in stack[:-1] for stack in board)
            case "uncovered":
                return any(value in stack[-1:] for stack in board)
        raise ValueError(name)

    def matches(self, conditions, board, move):
        return all(self.holds(name, value, board, move) for name, value in conditions.items())

    def effects(self, board, move):
        """What the matching rules say, in order."""
        return [rule["then"] for rule in self.rules if self.matches(rule["if"], board, move)]

    def play(self, board, move):
        """The board after `move`, or None if that is illegal."""
        piece, source, target = move
        is_on_board = 0 <= source < len(board) and 0 <= target < len(board)
        if not is_on_board or source == target or board[source][-1:] != (piece,):
            return None
        effects = self.effects(board, move)
        if "forbid" in effects:
            return None
        after = list(board)
        after[source], after[target] = acted(
            effects[0] if effects else None, board[source][:-1], piece, board[target]
        )
        return tuple(after)

    def successors(self, board):
        """Every legal move, with the board that it leads to."""
        return [(move, after) for move in lifts(board) if (after := self.play(board, move))]

    def judge(self, moves):
        """(outcome, first error) of a plan."""
        is_in_time = self.limit is None or len(moves) <= self.limit
        return judge(self.start, lambda board: is_in_time and board == self.goal, self.play, moves)

    def shortest(self):
        """A shortest plan by breadth-first search, whatever the limit; None if there is none."""
        plans, queue = {self.start: ()}, deque([self.start])
        while queue and self.goal not in plans:
            board = queue.popleft()
            for move, after in self.successors(board):
                if after not in plans:
                    plans[after] = (*plans[board], move)
                    queue.append(after)
        return plans.get(self.goal)


def lifts(board):
    """Every move of a top piece to another stack, forbidden or not."""
    places = range(len(board))
    return [(board[at][-1], at, to) for at in places for to in places if board[at] and at != to]


def acted(effect, source, piece, target):
    """(source, target) once `piece`, already lifted off `source`, has come down."""
    landed = (*target, piece)
    match effect:
        case None:
            return source, landed
        case "sink":
            return source, (piece, *target)
        case "flip_to":
            return source, landed[::-1]
        case "flip_from":
            return source[::-1], landed
        case "carry":
            return source[:-1], landed + source[-1:]
        case "deal":
            return source, landed[0::2] + landed[1::2]
        case "weave":
            one, other = list(source), list(landed)
            for at in range(1, min(len(one), len(other)), 2):
                one[at], other[at] = other[at], one[at]
            return tuple(one), tuple(other)
    raise ValueError(effect)


def shape(rule):
    return tuple(sorted(rule["if"])), rule["then"]


def without(instance, at):
    """The instance less one rule."""
    return instance | {"rules": instance["rules"][:at] + instance["rules"][at + 1 :]}


def reworded(instance, change):
    """The rules, with `change(name, value)` for the value of each condition."""
    return [
        rule | {"if": {name: change(name, value) for name, value in rule["if"].items()}}
        for rule in instance["rules"]
    ]


def mirrored(instance):
    last = len(instance["start"]) - 1

    def change(name, value):
        if name in ("from", "to"):
            return sorted(last - stack for stack in value)
        return {"left": "right", "right": "left"}[value] if name == "direction" else value

    boards = {side: instance[side][::-1] for side in ("start", "goal")}
    return instance | boards | {"rules": reworded(instance, change)}


def recoloured(instance):
    def change(_name, value):
        return "blue" if value == "red" else "red" if value == "blue" else value

    pieces = {piece for stack in instance["start"] for piece in stack}
    red = sorted(pieces - set(instance.get("red", ())))
    return instance | {"red": red, "rules": reworded(instance, change)}
