"""Plans as Python lists: small known ones, and the solver's, whole or damaged."""

import json

from hypothesis import strategies as st

from unseen import _core

# A small instance of each move puzzle, with its solution.
PLANS = {
    "hanoi": (
        {"start": [[2, 1], [], []], "goal": [[], [], [2, 1]]},
        [[1, 0, 1], [2, 0, 2], [1, 1, 2]],
    ),
    "checkers": ({"start": "R_B", "goal": "B_R"}, [["R", 0, 1], ["B", 2, 0], ["R", 1, 2]]),
    "blocks": (
        {"start": [["A"], ["B"], []], "goal": [["B", "A"], [], []]},
        [["A", 0, 2], ["B", 1, 0], ["A", 2, 0]],
    ),
    "rulebook": (
        {
            "start": [[1, 2], [3], []],
            "goal": [[], [2], [1, 3]],
            "rules": [{"if": {"to": [1]}, "then": "sink"}],
        },
        [[2, 0, 1], [1, 0, 2], [3, 1, 2]],
    ),
    "river": (
        {"pairs": 2, "capacity": 2},
        [["A_1", "a_1"], ["A_1"], ["A_1", "A_2"], ["A_2"], ["A_2", "a_2"]],
    ),
}


def moves_of(item):
    """The solver's plan; no moves where there is none."""
    return [json.loads(step) for step in _core.plan(_core.start(item)) or ()]


@st.composite
def damaged(draw, moves, strays):
    """`moves` with one of `strays` put in, or put in the place of another."""
    at = draw(st.integers(0, len(moves)))
    return [*moves[:at], draw(strays), *moves[at + draw(st.integers(0, 1)) :]]
