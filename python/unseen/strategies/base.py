"""What a strategy is: a public item and a metered model go in, and one answer comes out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal, Self

from unseen._catalog import by_name
from unseen._core import Item, State, answer_format, answer_so_far, in_disguise, is_final
from unseen._prompts import Style, prompt_of
from unseen._types import InputError
from unseen.models.base import Completion
from unseen.strategies.meter import Meter

Track = Literal["unassisted", "tools", "stepwise"]


@dataclass(frozen=True)
class Options:
    """How to get an answer out of a model. Each field is stored, so is a JSON value."""

    strategy: str = "plain"
    prompt: Style = "standard"
    system: str | None = None
    template: str | None = None
    """Its text, not a path."""
    shots: int | None = None
    max_calls: int | None = None
    max_item_tokens: int | None = None
    judge: str | None = None
    max_nodes: int | None = None
    proposals: int | None = None
    judgements: int | None = None
    breadth: int = 5
    children: int = 3
    no_prune: bool = False
    no_backtrack: bool = False
    drafts: int = 5
    votes: int = 5
    chains: int = 10
    refinements: int = 3


@dataclass(frozen=True)
class Answer:
    """What is submitted for one sample."""

    reply: str
    thinking: str = ""
    finish_reason: str | None = None
    search_trace: str | None = None
    """JSON text, which the service grades with the solver."""

    @classmethod
    def of(cls, completion: Completion | None) -> Self:
        if completion is None:
            return cls("")
        return cls(completion.text, completion.thinking, completion.finish_reason)

    @classmethod
    def at(cls, state: State, limit_hit: str | None, search_trace: str | None = None) -> Self:
        """The steps to `state`. A limit that stopped them short is their finish reason."""
        return cls(answer_so_far(state), "", None if is_final(state) else limit_hit, search_trace)


class Strategy(ABC):
    """One instance serves a whole run, many samples at once, so it keeps no state of a sample."""

    track: Track = "unassisted"
    assisted = False
    """The simulator drops illegal proposals."""
    answers_in_one_reply = True
    """A whole solution has to fit under the token cap."""
    needs_steps = False
    """It plays stepwise puzzles only."""
    reads: tuple[str, ...] = ()
    """The fields of `Options` that tune it, other than those that all strategies share."""

    def __init__(self, options: Options) -> None:
        self.options = options

    def plays(self, puzzle: str) -> bool:
        return not self.needs_steps or by_name()[puzzle].stepwise

    def check(self, item: Item) -> None:
        """Raise InputError if items like this can't be played. Runs before anything is spent."""
        if not self.plays(item.puzzle):
            name = self.options.strategy
            raise InputError(f"{name} needs a puzzle with steps, and {item.puzzle} has none")
        self.prompt(item)

    def prompt(self, item: Item) -> str:
        """The whole task, with its answer format."""
        return prompt_of(item, self.options.prompt)

    def statement(self, item: Item) -> str:
        """The task, for a call that isn't to answer it."""
        return self.prompt(item).replace(self.reword(item, answer_format(item)), "").strip()

    def reword(self, item: Item, text: str) -> str:
        """The core's text about a state or a step, in the words of the prompt."""
        return in_disguise(item, text) if self.options.prompt == "disguised" else text

    def most_steps(self, item: Item) -> int | None:
        """The length past which no plan can be reached, where a search has one."""
        return None

    @abstractmethod
    def calls(self, item: Item) -> int:
        """About how many calls one sample takes, for a dry run."""

    @abstractmethod
    async def answer(self, item: Item, model: Meter) -> Answer: ...
