"""The puzzles whose plans are planted, and a level of each that the public solver can't reach."""

import pytest

import unseen

DRAWN = [puzzle for puzzle in unseen.catalog() if puzzle.freshness == "rules"]
TOP = {puzzle.name: puzzle.levels[-1] for puzzle in DRAWN}
each_drawn_puzzle = pytest.mark.parametrize("puzzle", ["rulebook", "operators"])


def steps_of(item, reply):
    return unseen._core.steps_taken(unseen._core.replay(item, reply))
