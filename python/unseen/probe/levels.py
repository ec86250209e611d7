"""The levels that a probe plays unless it is told others, and better ones to try next."""

from collections.abc import Collection

from unseen._catalog import by_name

# Each spans the range in which models go from mostly right to mostly wrong, and holds the levels
# whose famous item has fresh matches.
_USUAL = {
    "hanoi": [4, 5, 6, 7],
    "checkers": [2, 3, 4],
    "river": [2, 3, 4],
    "blocks": [4, 6, 8, 10],
    "game24": [3, 4, 5],
}

DRAWN_PUZZLE = "rulebook"
DRAWN_LEVELS = [5, 8, 10, 16, 24]
"""What `transfer` holds a famous puzzle against."""


def usual_levels(puzzle: str) -> list[int]:
    return _USUAL.get(puzzle) or list(by_name()[puzzle].levels[:3])


def beyond(played: Collection[int], offered: range, harder: bool) -> list[int]:
    """The nearest few levels that are harder, or easier, than all those played."""
    if harder:
        return [level for level in offered if level > max(played)][:3]
    return [level for level in offered if level < min(played)][-3:]
