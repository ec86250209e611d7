"""How a search tells promising states from hopeless ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from unseen import _core
from unseen.models.base import Completion
from unseen.models.intents import Judge
from unseen.strategies import reading
from unseen.strategies.meter import Meter
from unseen.strategies.prompts import position

WEIGHTS = {"sure": 20, "likely": 1, "impossible": 0.001}
_JUDGEMENTS_A_STATE = 3
_JUDGEMENTS_A_PART = 1
_ENDING = (
    'Think briefly, then end with the line "Verdict: X", where X is sure, likely or impossible.'
)


class Opinion(NamedTuple):
    value: float
    hopeless: bool


class Evaluator(Protocol):
    async def evaluate(self, states: Sequence[_core.State]) -> list[Opinion | None]:
        """None for a state means that the budget ran out before its turn."""


def judgements_of(state: _core.State, judgements: int | None) -> int:
    """How many calls a state takes when nothing is cached."""
    parts = len(_core.parts(state))
    return (
        parts * (judgements or _JUDGEMENTS_A_PART) if parts else judgements or _JUDGEMENTS_A_STATE
    )


class AskForVerdicts:
    """Judges a state whole or, if it has parts, by its weakest. Nothing is asked twice."""

    def __init__(
        self,
        item: _core.Item,
        statement: str,
        model: Meter,
        judgements: int | None,
        reword: Callable[[str], str],
    ) -> None:
        self._item = item
        self._statement = statement
        self._reword = reword
        self._model = model
        self._judgements = judgements
        self._known: dict[str, Opinion] = {}

    async def evaluate(self, states: Sequence[_core.State]) -> list[Opinion | None]:
        subjects = [self._subjects(state) for state in states]
        new = {k: it for each in subjects for k, it in each.items() if k not in self._known}
        groups = await self._model.ask_groups(map(self._calls, new.values()))
        self._known |= {
            key: _opinion(replies) for key, replies in zip(new, groups, strict=True) if replies
        }
        return [
            _weakest([self._known[key] for key in each])
            if each.keys() <= self._known.keys()
            else None
            for each in subjects
        ]

    def _subjects(self, state: _core.State) -> dict[str, Judge]:
        parts = {part: Judge(self._item, state, part) for part in _core.parts(state)}
        return parts or {state.key: Judge(self._item, state)}

    def _calls(self, subject: Judge) -> list[tuple[str, Judge]]:
        if subject.part is None:
            shown = self._reword(position(subject.state))
            question = f"{shown}\n\nCan the puzzle still be solved from here?"
            usual = _JUDGEMENTS_A_STATE
        else:
            question = (
                f"Consider this part alone:\n{subject.part}\n\n"
                "Can it be right, keeping all that it has so far?"
            )
            usual = _JUDGEMENTS_A_PART
        prompt = f"{self._statement}\n\n{question} {_ENDING}"
        return [(prompt, subject)] * (self._judgements or usual)


def _opinion(replies: Sequence[Completion]) -> Opinion:
    """A reply that can't be read adds nothing. Hopeless takes a majority of the others."""
    verdicts = list(filter(None, map(reading.judgement, replies)))
    value = round(sum(WEIGHTS[verdict] for verdict in verdicts), 6)
    return Opinion(value, 2 * verdicts.count("impossible") > len(verdicts))


def _weakest(opinions: Sequence[Opinion]) -> Opinion:
    return Opinion(min(it.value for it in opinions), any(it.hopeless for it in opinions))
