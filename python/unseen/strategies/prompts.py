"""Pieces of prompts that the step-by-step strategies share."""

from unseen._core import State

IMPOSSIBLE = 'If the puzzle has no solution at all, end with the line "Answer: impossible".'


def position(state: State) -> str:
    return f"The current state:\n{state.text}"
