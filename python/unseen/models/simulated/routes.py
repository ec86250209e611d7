"""What the simulated player knows of an item: one way through it, and how to find others."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from unseen import _core
from unseen._catalog import by_name, is_plugin
from unseen._core import Item, State
from unseen._types import BudgetError, InputError

GIVING_UP = "I could not find a solution."
OUT_OF_REACH = (
    "I give up: my search ran out of its budget, and I have no seed to derive a planted plan from."
)


@dataclass(frozen=True, eq=False)
class Route:
    """The reply that the player means to give, and the steps on which it can slip."""

    item: Item
    """As it was served, with no plan in it."""
    reply: str
    steps: list[str]

    @property
    def is_out_of_reach(self) -> bool:
        return self.reply == OUT_OF_REACH

    def plan(self, state: State) -> list[str] | None:
        """Keeps to the route while it can, since a planner that isn't exact may go in circles."""
        taken = _core.steps_taken(state)
        if taken == self.steps[: len(taken)] and self._is_playable:
            return self.steps[len(taken) :]
        if self._is_only_way_known:
            at = self._places.get(state.key)
            return None if at is None else self.steps[at:]
        try:
            # The quick search goes first, so that the long one is never spent in vain.
            decided = not _core.has_goal(self.item) or _solvable(state) == "yes"
            return _core.plan(state) if decided else None
        except (BudgetError, InputError):
            return None

    def solvable(self, state: State) -> str:
        """Where it can't search, it calls every state off its route unsolvable, rightly or not."""
        if self._is_only_way_known:
            return "yes" if state.is_goal or state.key in self._places else "no"
        return _solvable(state)

    @property
    def _is_playable(self) -> bool:
        return self.reply not in (GIVING_UP, OUT_OF_REACH, _core.IMPOSSIBLE_REPLY)

    @cached_property
    def _is_only_way_known(self) -> bool:
        """A search that can't decide the start would spend its budget on most other states too."""
        return _core.has_goal(self.item) and _solvable(_core.start(self.item)) == "unknown"

    @cached_property
    def _places(self) -> dict[str, int]:
        """The key of each state on the route, with the steps that lead there."""
        states = [_core.start(self.item)]
        for step in self.steps if self._is_playable else []:
            states.append(_core.advance(states[-1], [step]))
        return {state.key: at for at, state in enumerate(states)}


# The plan is an argument of its own, since items that differ only in carrying one are equal.
@lru_cache(maxsize=256)
def route(item: Item, planted: str | None = None) -> Route:
    if is_plugin(item.puzzle):
        # Its prompt alone is served, so the answer is known or not, and takes one step.
        reply = planted or OUT_OF_REACH
        return Route(item, reply, [reply])
    try:
        if by_name()[item.puzzle].stepwise:
            known = item if planted is None else _core.with_planted(item, planted)
            if (steps := _core.plan(_core.start(known))) is not None:
                return Route(item, _core.answer(item, steps), steps)
        elif (solution := _core.solve(item)) is not None:
            return Route(item, solution.text, solution.text.split("\n\n"))
    except (BudgetError, InputError) as error:
        # Without a public goal, the solution is private, as with clues from an operator's lexicon.
        too_hard = isinstance(error, BudgetError) and _core.has_goal(item)
        reply = OUT_OF_REACH if too_hard else GIVING_UP
        return Route(item, reply, [reply])
    return Route(item, _core.IMPOSSIBLE_REPLY, [_core.IMPOSSIBLE_REPLY])


# A search asks about one state several times in a row.
@lru_cache(maxsize=256)
def _solvable(state: State) -> str:
    try:
        return _core.solvable(state)
    except InputError:
        return "unknown"
