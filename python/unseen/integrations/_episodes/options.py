"""What a user can set in an environment. verifiers shows each field's docstring as its help."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from unseen._library import seed_text


class ItemOptions(BaseModel):
    """Which items an environment serves."""

    model_config = ConfigDict(extra="forbid")

    puzzle: str | list[str] = "rulebook"
    """One puzzle or several, each perhaps with its own levels, as in hanoi:3-6,rulebook."""
    levels: str | int | list[int] | None = None
    """Such as 7, 4-10 or 4,6,8. By default, a puzzle's four lowest levels that aren't tiny."""
    parameters: dict[str, Any] = {}
    """Each goes to the puzzles that have it."""
    split: Literal["train", "test"] = "train"
    """No item is in both, whatever their seeds. In rulebook, test also holds new kinds of rule."""
    seed: int | str = Field(default_factory=lambda: seed_text(None))
    """The same seed gives the same items. By default it is random."""


class PlayOptions(BaseModel):
    """How an item is played and rewarded."""

    model_config = ConfigDict(extra="forbid")

    stepwise: bool = False
    """Let the policy send some steps at a time, and show it where they lead."""
    max_turns: int = Field(default=100, ge=1)
    """The most replies in a stepwise episode."""
    max_illegal_steps: int = Field(default=0, ge=0)
    """How many illegal steps are refused and forgiven. The next one ends the episode."""
    partial_credit: bool = False
    """A failed episode earns up to 0.5 for verified progress."""
    starts_in_thinking: bool = False
    """The chat template has already opened the thinking tag."""
    markers: list[str] | None = None
    """Tokens of the model's family that aren't built in."""
