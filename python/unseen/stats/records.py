"""What the statistics are computed from. None of it holds reply text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from unseen._core import Candidate, Verdict
from unseen._results import Adaptive

STATISTICS_VERSION = 1
"""Rises when a summary's value would change. The old way stays, under `Run.statistics_version`."""

RIGHT = 128
"""Added to a candidate's byte when it passes. The rest is its position, in hundredths."""

TOKENS_PER_STEP = 5
"""Fewer than any common tokenizer needs for a move in a list, so a cap below this can't do."""

_LENGTHS = frozenset(("length", "optimal_length"))


class Cell(NamedTuple):
    """One line of an evaluation's spec."""

    puzzle: str
    variant: str
    level: int
    parameters: str = "{}"
    """Canonical JSON text, as `Generator.parameters` gives it."""
    size: tuple[float, bool] | None = None
    """(distinct items, whether that is exact), as `Generator.size` gives it."""
    rankable: bool = True
    gets_harder: bool = True
    """False where difficulty doesn't rise with the level, so that there is no collapse."""
    skipped: bool = False
    length_parameter: str | None = None
    """The puzzle's parameter that pins the optimal length, if it has one."""


class Item(NamedTuple):
    """One item of an evaluation."""

    cell: int
    """An index into `Run.cells`."""
    fingerprint: str
    optimal_length: int | None = None
    solvable: bool = True
    repeat: bool = False
    samples: int | None = None
    """In place of `Run.samples`: imported items differ in how many replies they have."""
    move_limit: int | None = None
    """The most steps that an answer may have, given only where no optimum is proved."""


class SearchGrade(NamedTuple):
    """What the exact solver made of one search. Undecided states are in no other count."""

    judged_solvable: int = 0
    pruned_solvable: int = 0
    judged_dead: int = 0
    kept_dead: int = 0
    expanded_solvable: int = 0
    no_good_step: int = 0
    """Solvable states for which the proposer offered no step that stays solvable."""
    undecided: int = 0
    lost_at_depth: int | None = None
    """The depth at which the last solvable state was lost, if it was."""

    def digest(self) -> str:
        """The value of `Attempt.search`."""
        return json.dumps(self, separators=(",", ":"))


class Attempt(NamedTuple):
    """One filled (item, sample) slot. Every field is a scalar, fit for a database column."""

    item: int
    """An index into `Run.items`."""
    outcome: str
    # From `digest_verdicts` and `digest_thinking`:
    first_error: int | None = None
    valid_steps: int = 0
    metrics: str | None = None
    thinking_share: float | None = None
    candidates: bytes | None = None
    first_right: float | None = None
    # As reported by the caller:
    calls: int = 1
    input_tokens: int | None = None
    output_tokens: int | None = None
    thinking_tokens: int | None = None
    latency_seconds: float | None = None
    rating: float | None = None
    errors: int = 0
    """Provider errors in this slot: those since replaced, and this attempt if it is one."""
    search: str | None = None
    """From `SearchGrade.digest`."""
    found_by: str | None = None
    """None where no answer was found, or an earlier grader didn't say."""


@dataclass(frozen=True, kw_only=True)
class Run:
    """One evaluation. A slot with no attempt is missing."""

    evaluation: str
    model: str
    samples: int
    cells: Sequence[Cell]
    items: Sequence[Item]
    attempts: Sequence[Sequence[Any]]
    """In any order: `Attempt`s, or database rows with the same columns."""
    label: str = ""
    item_set: str = ""
    strategy: str = ""
    track: str = ""
    simulated: bool = False
    imported: bool = False
    token_cap: int | None = None
    """The most tokens that one model call could write."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Any JSON that describes the run, such as its temperature. The report prints it."""
    versions: Mapping[str, Any] = field(default_factory=dict)
    """The same, for the versions of the package, generators, prompts and grader."""
    statistics_version: int = STATISTICS_VERSION
    regraded_from: str | None = None
    regraded: bool = False
    """The attempts carry second verdicts, in place of the evaluation's own."""
    adaptive: Adaptive | None = None


def digest_verdicts(verdicts: Sequence[Verdict]) -> dict[str, list[Any]]:
    """The `Attempt` fields that a verdict decides, each with its value for every verdict."""
    return {
        "outcome": [str(verdict.outcome) for verdict in verdicts],
        "first_error": [verdict.first_error for verdict in verdicts],
        "valid_steps": [verdict.valid_steps for verdict in verdicts],
        "metrics": [metrics_text(verdict.metrics) for verdict in verdicts],
        "found_by": [verdict.found_by for verdict in verdicts],
    }


def digest_thinking(candidates: Sequence[Candidate], share: float) -> dict[str, Any]:
    """The `Attempt` fields of thinking that makes up this share of all the characters written."""
    found = [(candidate.position, candidate.verdict.solved) for candidate in candidates]
    return {
        "thinking_share": share,
        "candidates": bytes(int(position * 100) + RIGHT * solved for position, solved in found),
        "first_right": next((position for position, solved in found if solved), None),
    }


def metrics_text(metrics: Mapping[str, float]) -> str | None:
    """The value of `Attempt.metrics`."""
    if _LENGTHS.issuperset(metrics):
        return None
    return json.dumps({k: v for k, v in metrics.items() if k not in _LENGTHS}, sort_keys=True)
