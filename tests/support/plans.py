"""The solver's moves as Python lists, whole or damaged."""

import json

from hypothesis import strategies as st

from unseen import _core


def moves_of(item):
    """The solver's plan; no moves where there is none."""
    return [json.loads(step) for step in _core.plan(_core.start(item)) or ()]


@st.composite
def damaged(draw, moves, strays):
    """`moves` with one of `strays` put in, or put in the place of another."""
    at = draw(st.integers(0, len(moves)))
    return [*moves[:at], draw(strays), *moves[at + draw(st.integers(0, 1)) :]]
