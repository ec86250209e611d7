"""What puzzles there are, and what each can be asked for."""

import json
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, NamedTuple

from unseen import _core
from unseen._types import InputError, PluginError

VARIANTS = FRESH, CLASSIC = "fresh", "classic"


@dataclass(frozen=True)
class Parameter:
    """A keyword that `generate` takes for one puzzle. For a "table", give a file's path or rows."""

    name: str
    kind: Literal["integer", "choice", "share", "flag", "table"]
    description: str


@dataclass(frozen=True)
class LevelSize:
    """How many distinct fresh items a level holds with default parameters, up to symmetry."""

    count: float
    exact: bool


@dataclass(frozen=True)
class Puzzle:
    """One entry of the catalogue."""

    name: str
    description: str
    levels: range
    classic_levels: range
    """Empty if the puzzle has no classic variant."""
    parameters: tuple[Parameter, ...]
    sizes: Mapping[int, LevelSize] = field(hash=False, repr=False)
    stepwise: bool
    """Whether `simulate` can play it step by step."""
    rankable: bool
    """False if filler text passes, which keeps the puzzle out of rankings and default rewards."""
    classic_gets_harder: bool
    """False if classic items get no harder with the level, so that they have no collapse level."""
    generator_version: int
    prompt_version: int
    grader_version: int = field(default=1, kw_only=True)
    """Rises when some reply to this puzzle gets another verdict."""
    freshness: Literal["instance", "rules", "family"] = "instance"
    """What is new in a fresh item: its instance alone, its rules too, or a plug-in's family."""
    recipe: str | None = None
    """One method that solves every item. Only built-in puzzles with fixed rules have one."""


class Variant(NamedTuple):
    """One source of a puzzle's items."""

    levels: range
    famous: bool
    """Its items are a paper's, so they are public and the ledger doesn't guard them."""
    gets_harder: bool

    def why_not_adaptive(self, levels: int) -> str | None:
        """Why an adaptive run can't search this many of its levels for a collapse."""
        if self.famous:
            return "its items are a paper's few, and the rounds need new ones"
        if not self.gets_harder:
            return "its levels don't get harder, so it has no collapse level"
        return "it needs two levels or more to choose among" if levels < 2 else None


class Facts(NamedTuple):
    """What a puzzle declares for the service, the runner and the strategies. It isn't public."""

    variants: Mapping[str, Variant]
    judged: bool
    """A judge model may rate what the verifier can't check."""
    planted: bool
    """Items are built around a plan, since they may be past any solver."""
    has_move_limit: bool
    length_parameter: str | None
    """The parameter that pins the length of the shortest solution."""
    progress_metric: str | None
    """The verdict's metric for the share of an answer that is right."""
    private_table: str | None
    """The parameter that takes private rows. Specs and bundles show only their digest."""


def _parse(entry: dict[str, Any]) -> tuple[Puzzle, Facts]:
    declared = entry.pop("facts")
    parsed: dict[str, Any] = {
        "levels": range(*entry["levels"]),
        "classic_levels": range(*entry["classic_levels"]),
        "parameters": tuple(Parameter(**parameter) for parameter in entry["parameters"]),
        "sizes": {level: LevelSize(*size) for level, *size in entry["sizes"]},
    }
    puzzle = Puzzle(**entry | parsed)
    variants = {FRESH: Variant(puzzle.levels, famous=False, gets_harder=True)}
    if puzzle.classic_levels:
        variants[CLASSIC] = Variant(puzzle.classic_levels, True, puzzle.classic_gets_harder)
    return puzzle, Facts(variants, **declared)


@cache
def _entries() -> Mapping[str, tuple[Puzzle, Facts]]:
    return {entry["name"]: _parse(entry) for entry in json.loads(_core.catalog())}


class _Catalog(dict[str, Puzzle]):
    def __missing__(self, name: str) -> Puzzle:
        return usable_here(name) or _plugin_entry(name)


@cache
def by_name() -> Mapping[str, Puzzle]:
    """The built-in puzzles. Indexing takes any other name for a plug-in's, even an absent one's,
    since stored and served items outlive their plug-in. `find_puzzle` is for names that users give.
    """
    return _Catalog((name, puzzle) for name, (puzzle, _) in _entries().items())


def is_plugin(name: str) -> bool:
    return name not in _entries()


def find_puzzle(name: str) -> Puzzle:
    if not is_plugin(name):
        return by_name()[name]
    from unseen._plugins import loading

    if not loading.is_installed(name):
        known = ", ".join(dict.fromkeys([*by_name(), *loading.names()]))
        raise InputError(f"puzzle must be one of {known}, not {name!r}")
    plugin = loading.find(name)
    return _plugin_entry(name, plugin.description, plugin.levels, plugin.version)


def usable_here(name: str) -> Puzzle | None:
    """None for a plug-in that isn't installed, or doesn't load."""
    try:
        return find_puzzle(name)
    except (InputError, PluginError):
        return None


def plugins() -> list[Puzzle]:
    """Loads them all. One that fails is left out with a warning."""
    from unseen._plugins import loading

    found = []
    for name in loading.names():
        try:
            found.append(find_puzzle(loading.find(name).name))
        except PluginError as error:
            warnings.warn(str(error), stacklevel=3)
    return found


def _plugin_entry(
    name: str, description: str = "", levels: range = range(0), version: int = 0
) -> Puzzle:
    return Puzzle(
        name=name,
        description=description,
        levels=levels,
        classic_levels=range(0),
        parameters=(),
        sizes={},
        stepwise=False,
        rankable=True,
        classic_gets_harder=False,
        generator_version=version,
        prompt_version=version,
        # Only the version that made an item may check it, so just the shared reader can change.
        grader_version=_core.PLUGIN_GRADER_VERSION,
        freshness="family",
    )


def overall_grader_version() -> int:
    """Rises whenever any puzzle's grader version does, and not when a puzzle is added."""
    return 1 + sum(puzzle.grader_version - 1 for puzzle in by_name().values())


def facts(puzzle: str) -> Facts:
    if not is_plugin(puzzle):
        return _entries()[puzzle][1]
    return Facts(
        variants={FRESH: Variant(by_name()[puzzle].levels, famous=False, gets_harder=True)},
        judged=False,
        planted=False,
        has_move_limit=False,
        length_parameter=None,
        progress_metric=None,
        private_table=None,
    )


def find_variant(puzzle: str, name: str) -> Variant:
    variants = facts(puzzle).variants
    if name not in VARIANTS:
        raise InputError(f"variant must be {' or '.join(VARIANTS)}, not {name!r:.40}")
    if name not in variants:
        raise InputError(f"{puzzle} has no {name} variant, only {', '.join(variants)}")
    return variants[name]
