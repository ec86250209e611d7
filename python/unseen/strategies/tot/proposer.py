"""Where a search gets its next steps."""

from collections.abc import Callable, Sequence
from typing import Protocol

from unseen import _core
from unseen.models.intents import Propose
from unseen.strategies import reading
from unseen.strategies.meter import Meter
from unseen.strategies.prompts import position

Proposals = list[list[tuple[str, float]]]
"""For each reply about one state, its steps with their confidences."""

_ASK = (
    "Do not solve the whole puzzle. List the most promising possibilities for the very next step. "
    "They are alternatives: each is played from the current state, not after the one before. "
    '{format} Write the line "Steps:" and then one step a line, each followed by your confidence '
    "in it: (certain), (high), (medium) or (low)."
)


class Proposer(Protocol):
    async def propose(self, states: Sequence[_core.State]) -> list[Proposals]:
        """No replies for a state means that the budget ran out before its turn."""


class AskForSteps:
    def __init__(
        self,
        item: _core.Item,
        statement: str,
        model: Meter,
        samples: int,
        reword: Callable[[str], str],
    ) -> None:
        self._item = item
        self._statement = statement
        self._reword = reword
        self._model = model
        self._samples = samples

    async def propose(self, states: Sequence[_core.State]) -> list[Proposals]:
        item = self._item
        ask = _ASK.format(format=self._reword(_core.step_format(item)))
        shown = (self._reword(position(state)) for state in states)
        groups = await self._model.ask_groups(
            [(f"{self._statement}\n\n{text}\n\n{ask}", Propose(item, state))] * self._samples
            for state, text in zip(states, shown, strict=True)
        )
        return [[reading.steps(item, reply) for reply in replies] for replies in groups]
