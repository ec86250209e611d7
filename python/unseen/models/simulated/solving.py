"""A whole answer from the simulated player, right with probability (1 - slip) ** steps."""

from itertools import chain
from random import Random

from unseen import _core
from unseen._catalog import by_name, is_plugin
from unseen._core import Item
from unseen.models.simulated.routes import GIVING_UP, Route

_LONGEST_WANDER = 12
_TRIES_TO_SPOIL = 8


def attempt(meant: Route, slip: float, random: Random) -> str:
    item = meant.item
    at = next((at for at in range(len(meant.steps)) if random.random() < slip), None)
    if at is None or meant.is_out_of_reach:
        return meant.reply
    if meant.reply in (_core.IMPOSSIBLE_REPLY, GIVING_UP) or is_plugin(item.puzzle):
        return GIVING_UP
    if not by_name()[item.puzzle].stepwise:
        return _trail_off(meant.steps, at)
    # A stray step can be as good as the planned one, and then it would be no slip.
    strays = (_stray(item, meant.steps, at, random) for _ in range(_TRIES_TO_SPOIL))
    # Where every legal step is that good, the slip is to leave one out.
    omission = meant.steps[:at] + meant.steps[at + 1 :]
    replies = (_core.answer(item, steps) for steps in chain(strays, [omission]))
    return next((reply for reply in replies if not is_right(meant, reply)), GIVING_UP)


def _trail_off(paragraphs: list[str], at: int) -> str:
    unfinished = f"{paragraphs[at]} And then something else came up."
    return "\n\n".join([*paragraphs[:at], unfinished, *paragraphs[at + 1 :]])


def _stray(item: Item, steps: list[str], at: int, random: Random) -> list[str]:
    """Leave the plan at one step, then go on with it unawares, or wander."""
    state = _core.advance(_core.start(item), steps[:at])
    stray = _core.stray_step(state, random.getrandbits(63))
    if stray and random.random() < 0.7:
        unawares = [*steps[:at], stray, *steps[at + 1 :]]
        # If the answer doesn't show the stray step, all slips here would agree, and win a vote.
        if _core.answer(item, unawares) != _core.answer(item, steps[:at] + steps[at + 1 :]):
            return unawares
    strays = []
    for _ in range(min(len(steps) - at, _LONGEST_WANDER)):
        if (step := _core.stray_step(state, random.getrandbits(63))) is None:
            break
        strays.append(step)
        state = _core.advance(state, [step])
    return steps[:at] + strays


def is_right(meant: Route, reply: str) -> bool:
    """Judged without the verifier, which a public item may be too bare for."""
    item = meant.item
    state = _core.replay(item, reply) if by_name()[item.puzzle].stepwise else None
    if state is not None and state.is_goal:
        return True
    return _core.canonical_answer(item, reply) == _core.canonical_answer(item, meant.reply)
