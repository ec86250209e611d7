"""What a run is to do, as typed values. Any front end builds these, and `Runner` takes them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self, TypeVar

from unseen import strategies
from unseen._catalog import FRESH, find_variant
from unseen._core import Item, instance_json
from unseen._prices import PRICE_NAMES, Prices
from unseen._spec import Cell, build_cells, choose_levels, gap_cells
from unseen._types import InputError
from unseen.models.settings import Connection, Sampling
from unseen.runner.presets import DEFAULT_ITEMS, PRESETS
from unseen.strategies.base import Options, Strategy

T = TypeVar("T")


def from_fields(kind: type[T], values: Mapping[str, object]) -> T:
    """The dataclass `kind`, made from those of `values` that it has a field for."""
    names = (field.name for field in fields(kind))  # type: ignore[arg-type]
    return kind(**{name: values[name] for name in names if values.get(name) is not None})


FUNCTION = "python_function"
"""Marks the settings of a run whose model no command can call."""


@dataclass(frozen=True)
class Setup:
    """Who answers, and how. The evaluation stores it, and a resumed run can't change it."""

    sampling: Sampling
    options: Options = field(default_factory=Options)
    stop_after_collapse: bool = False
    step: int | None = None
    """How far a checkpoint's training had come."""
    prices: Prices | None = None

    @classmethod
    def from_settings(cls, settings: Mapping[str, object]) -> Self:
        if settings.get("model") is None:
            raise InputError("give --model, such as simulated:0.01 or a name at --base-url")
        stop = bool(settings.get("stop_after_collapse"))
        step = settings.get("step")
        return cls(
            from_fields(Sampling, settings),
            from_fields(Options, settings),
            stop,
            step if isinstance(step, int) else None,
            Prices.among(settings),
        )

    @property
    def strategy(self) -> Strategy:
        return strategies.build(self.options)

    def settings(self) -> dict[str, object]:
        own = {"stop_after_collapse": self.stop_after_collapse, "step": self.step}
        prices = asdict(self.prices) if self.prices else dict.fromkeys(PRICE_NAMES)
        return asdict(self.sampling) | asdict(self.options) | own | prices

    def stored_settings(self, base_url: str | None) -> dict[str, object]:
        """The settings that are set, without those that only other strategies read."""
        unread = strategies.unread(self.strategy)
        return {
            name: value
            for name, value in (self.settings() | {"base_url": base_url}).items()
            if name not in unread
            and value is not None
            and value is not False
            and value not in ({}, ())
        }


@dataclass(frozen=True)
class Recipe:
    """Puzzles as a user names them."""

    puzzle: Sequence[str] = ()
    """Each is `NAME` or `NAME:LEVELS`. With none, the preset's."""
    levels: str | None = None
    preset: str | None = None
    items: int = DEFAULT_ITEMS
    variant: str = FRESH
    parameters: Mapping[str, Any] = field(default_factory=dict)
    gap: bool = False
    adaptive: int | None = None

    def cells(self, strategy: Strategy) -> list[Cell]:
        preset = PRESETS[self.preset].levels if self.preset else {}
        if not self.puzzle:
            preset = {name: its for name, its in preset.items() if strategy.plays(name)}
        levels = choose_levels(self.puzzle, self.levels, preset, self.variant)
        if self.adaptive and not self.puzzle:
            # Some of a preset's puzzles may have no collapse to look for.
            able = {
                name: its
                for name, its in levels.items()
                if not find_variant(name, self.variant).why_not_adaptive(len(its))
            }
            levels = able or levels
        cells = build_cells(levels, self.variant, self.parameters, self.items)
        return gap_cells(cells) if self.gap else cells


@dataclass(frozen=True)
class NewItems:
    cells: Sequence[Cell]
    seed: str | None = None
    require_unseen: bool = False
    exclude: Sequence[str] = ()
    """Fingerprints to pass over."""
    adaptive: int | None = None
    """Items for each puzzle, at levels that the results pick. The cells' own counts are ignored."""


@dataclass(frozen=True)
class StoredItems:
    """The items of a shared set, or else those of an earlier evaluation."""

    item_set: str | None = None
    same_items_as: str | None = None
    seed: str | None = None
    """The seed that made them, if known. Only the simulated player uses it."""


@dataclass(frozen=True)
class OwnItems:
    """Items that were made here, and are imported."""

    items: Sequence[Item]
    variant: str
    prompts: Mapping[Item, str]
    """The caller's own prompts, which are sent in place of ours."""
    seed: str
    """Makes the simulated player repeatable."""
    leaked: bool
    """A simulated player with `leak=P` knows them."""

    def cells(self) -> list[Cell]:
        counts = Counter((item.puzzle, item.level) for item in self.items)
        return [Cell(name, self.variant, level, {}, n) for (name, level), n in counts.items()]

    def imported(self) -> list[dict[str, str]]:
        return [
            {"puzzle": item.puzzle, "instance_json": instance_json(item), "variant": self.variant}
            for item in self.items
        ]


@dataclass(frozen=True)
class Calling:
    """How the models are reached and how much may be spent. A resumed run may change it."""

    connection: Connection = field(default_factory=Connection)
    judge_base_url: str | None = None
    judge_api_key_env: str | None = None
    max_total_tokens: int | None = None
    budget: float | None = None
    """In dollars. Like the cap on tokens, it is over all that one `Runner` plays."""


@dataclass(frozen=True)
class RunPlan:
    """One model on one set of items, which makes one evaluation."""

    setup: Setup
    items: NewItems | StoredItems | OwnItems
    calling: Calling = field(default_factory=Calling)
    samples: int | None = None
    """Replies to each item. By default 1, or as many as an existing set asks for."""
    label: str | None = None
    entrant: str | None = None
    sealed: bool = False
    notes: Mapping[str, object] = field(default_factory=dict)
    """Stored among the evaluation's settings."""


@dataclass(frozen=True)
class RunFilter:
    """Picks among unfinished runs. A field that is None fits any."""

    model: str | None = None
    label: str | None = None
    entrant: str | None = None
    item_set: str | None = None
