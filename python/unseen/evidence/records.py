"""The records that a commitment and a receipt cover, as plain JSON.

A bundle's lines are these same objects, so an auditor hashes exactly what they read. The bundle
reader holds each line to these types. A field that is added later must be `NotRequired`: it is left
out where it has no value, so the hashes that were given before it still hold.
"""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, NotRequired, TypedDict, TypeVar, cast

from unseen._catalog import VARIANTS
from unseen._types import Outcome
from unseen.evidence.limits import LIMITS
from unseen.v1.attempt_pb2 import Attempt

R = TypeVar("R")

Count = Annotated[int, range(2**31)]
BigCount = Annotated[int, range(2**63)]
Samples = Annotated[int, range(1, LIMITS.samples + 1)]
Version = Annotated[int, range(1, 2**31)]
Share = Annotated[float, "share"]
Graders = dict[str, Version]
"""The version of each puzzle's grader."""


class Cell(TypedDict):
    puzzle: str
    variant: Annotated[str, VARIANTS]
    level: Count
    parameters: dict[str, Any]
    items: Annotated[int, range(LIMITS.set_items + 1)]
    repeats: Count
    level_size: float | None
    level_size_exact: bool
    excluded: NotRequired[list[str]]
    """The fingerprints that came up, and were passed over because the spec excluded them."""


class Adaptive(TypedDict):
    rule: Version
    items: Annotated[int, range(1, LIMITS.set_items + 1)]
    """For each curve."""


class Round(TypedDict):
    """One step of an adaptive set. Each list has a count for every cell."""

    solved: list[Count]
    """The samples solved before it, which the rule was given."""
    graders: Graders
    """Those behind `solved`."""
    items: list[Count]
    digest: str
    """Of the items that it added."""


class SetRecord(TypedDict):
    """The subject of a commitment, which each item then joins."""

    id: str
    title: str
    shared: bool
    origin: Annotated[str, ("secret", "seeded", "imported")]
    seed: str
    cells: list[Cell]
    release: str
    versions: dict[str, Version]
    samples: Samples
    sealed: bool
    max_labels: Count
    operator_only: bool
    time_limit_seconds: Count
    create_time: str
    expire_time: str | None
    adaptive: NotRequired[Adaptive]


class ItemRecord(TypedDict):
    position: Count
    cell: Count
    draw: BigCount | None
    repeat: bool
    samples: Samples | None
    instance: str


class Method(TypedDict):
    track: str
    strategy: str
    prompt_style: str
    assisted: bool
    token_cap: Annotated[int, range(1, 2**31)] | None
    stop_after_collapse: bool
    judge: str
    markers: NotRequired[list[str]]
    """The operator's own tokens, with which every reply was read."""
    framing: NotRequired[str]


class EvaluationRecord(TypedDict):
    """The subject of a receipt, which each attempt then joins."""

    id: str
    model: str
    label: str
    entrant: str
    simulated: bool
    sealed: bool
    reused: bool
    superseded: bool
    samples: Samples
    method: Method
    skipped_cells: list[Count]
    commitment: str
    operator_run: bool
    settings: dict[str, Any]
    create_time: str
    finalize_time: str
    graders: NotRequired[Graders]
    """Those behind its verdicts. Bundle format 1 lacks them: there they are the set's."""
    statistics_version: NotRequired[Version]
    """Format 1 lacks it, and means 1."""
    regraded_from: NotRequired[str]
    rounds: NotRequired[list[Round]]


class Void(TypedDict):
    """It comes after the receipt, so only a set's closing hash covers it."""

    evaluation: str
    reason: str
    time: str


class Closing(TypedDict):
    """The subject of a closing hash, which each entry then joins."""

    commitment: str
    retire_time: str
    graders: Graders
    """Those of the final ranking."""
    before_closings: bool
    """The release that retired the set made no closing hash, so a later one did."""


class SentFields(TypedDict):
    """The fields of an `Attempt` message that a receipt covers."""

    sample: Count
    reply: str
    thinking: str
    finish_reason: str
    starts_in_thinking: bool
    error: str
    search_trace_json: str
    input_tokens: BigCount | None
    output_tokens: BigCount | None
    thinking_tokens: BigCount | None
    calls: Count | None
    latency_seconds: float | None
    rating: float | None
    prompt: NotRequired[str]
    model_version: NotRequired[str]
    judging_json: NotRequired[str]


class AttemptRecord(SentFields):
    """No verdict goes in: a receipt comes before the verdicts, and would confirm guesses."""

    item: Count
    errors: Count


class ThinkingRecord(TypedDict):
    share: Share
    candidates: list[Annotated[int, range(256)]]
    first_right: Share | None


class SearchRecord(TypedDict):
    judged_solvable: Count
    pruned_solvable: Count
    judged_dead: Count
    kept_dead: Count
    expanded_solvable: Count
    no_good_step: Count
    undecided: Count
    lost_at_depth: Count | None


class VerdictRecord(TypedDict):
    """All that a summary takes from a grader. No hash covers it."""

    solved: bool
    outcome: Annotated[str, tuple(each.value for each in Outcome if each != Outcome.MISSING)]
    first_error: Count | None
    valid_steps: Count
    reason: str
    message: str
    metrics: dict[str, float]
    found_by: NotRequired[Annotated[str, ("marker", "code_block", "guess")]]
    thinking: NotRequired[ThinkingRecord]
    """What was found in the thinking. Bundle format 1 lacks it, and `search`."""
    search: NotRequired[SearchRecord]


DELETABLE = ("reply", "thinking", "search_trace_json", "prompt")
"""The fields that deleting an evaluation's replies empties."""

_UNSET = {f.name: None if f.has_presence else f.default_value for f in Attempt.DESCRIPTOR.fields}


def pick(kind: type[R], row: Mapping[str, object], **others: object) -> R:
    """The record of type `kind`, from a row that holds more. `others` override the row."""
    values = {**row, **others}
    later = vars(kind)["__optional_keys__"]
    names = (n for n in kind.__annotations__ if n not in later or _has_value(values.get(n)))
    return cast(R, {name: values[name] for name in names})


def _has_value(value: object) -> bool:
    return value is not False and value not in (None, "", [], {})


def of_attempt(position: int, attempt: Attempt, errors: int) -> AttemptRecord:
    present = {field.name: value for field, value in attempt.ListFields()}
    return pick(AttemptRecord, _UNSET | present, item=position, errors=errors)


def to_attempt(record: Mapping[str, Any]) -> Attempt:
    return Attempt(**pick(SentFields, record))


def iso_time(microseconds: int | None) -> str | None:
    if microseconds is None:
        return None
    return (datetime.fromtimestamp(0, UTC) + timedelta(microseconds=microseconds)).isoformat()
