"""Pieces of prompts that the step-by-step strategies share."""

from unseen._core import Item, State

IMPOSSIBLE = 'If the puzzle has no solution at all, end with the line "Answer: impossible".'


def may_be_impossible(item: Item) -> bool:
    """Whether the item's own prompt says so."""
    return bool(item.instance.get("may_be_impossible"))


def position(state: State) -> str:
    return f"The current state:\n{state.text}"
