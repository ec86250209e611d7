"""What a call is for. Real models read the prompt; the simulated player reads this instead."""

from dataclasses import dataclass

from unseen._core import Item, State


@dataclass(frozen=True)
class Solve:
    """Give a whole answer."""

    item: Item


@dataclass(frozen=True)
class Review:
    """Say that an answer is correct, or give a better one."""

    item: Item
    reply: str


@dataclass(frozen=True)
class Continue:
    """Send the next few steps."""

    item: Item
    state: State


@dataclass(frozen=True)
class Propose:
    """List steps that could come next."""

    item: Item
    state: State


@dataclass(frozen=True)
class Judge:
    """Say whether a state, or one part of it, can still lead to the goal."""

    item: Item
    state: State
    part: str | None = None


@dataclass(frozen=True)
class Outline:
    """Plan an answer without giving it."""


@dataclass(frozen=True)
class Vote:
    """Name the best choice, counting from 1."""

    item: Item
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Rate:
    """Rate a passage's coherence from 1 to 10."""


Intent = Solve | Review | Continue | Propose | Judge | Outline | Vote | Rate
