"""Pieces of prompts that the step-by-step strategies and the training environments share."""

from unseen._core import State, steps_taken

IMPOSSIBLE = 'If the puzzle has no solution at all, end with the line "Answer: impossible".'
TURNS = (
    "We will do this in turns. In each, send as many of the next steps as you like, and I will "
    'show you where they lead. Steps can\'t be taken back. End each reply with the line "Steps:" '
    "and then the steps to play now, in order, one a line."
)


def position(state: State) -> str:
    return f"The current state:\n{state.text}"


def progress(before: State, state: State, steps: list[str]) -> str:
    """What became of the steps that one turn sent."""
    if not steps:
        return "I could read no step in that."
    if not state.violation:
        return "I played your steps."
    played = len(steps_taken(state)) - len(steps_taken(before))
    return (
        f"I played {played} of your {len(steps)} steps and stopped at {steps[played]}. "
        f"Counting from the very start, {state.violation.message}."
    )


def next_turn(news: str, state: State) -> str:
    return f'{news}\n\n{position(state)}\n\nSend the next steps, after the line "Steps:".'
