"""The keys of summaries, comparisons and leaderboards, so that mypy can check their use.

The protos say what each key means, and tests/stats/test_types.py holds these types to them.
This is apart from `stats` so that printing a result needs no NumPy.
"""

from typing import Any, Literal

from typing_extensions import ReadOnly, TypedDict

Json = dict[str, Any]
"""An object whose keys a user or a puzzle chooses."""

Leader = Literal["first", "second", "tie", "undetermined"]
Regime = Literal["both_solve", "first_ahead", "second_ahead", "both_collapse", "unclear"]


class Estimate(TypedDict):
    value: float
    low: ReadOnly[float | None]
    high: ReadOnly[float | None]
    count: int


class Interval(TypedDict):
    low: float
    high: float


class Bounded(Estimate):
    """An estimate that always has its interval, as a share does."""

    low: float
    high: float


class Entrant(TypedDict):
    model: str
    label: str
    simulated: bool


class Identity(Entrant):
    evaluation: str


class CurveName(TypedDict):
    puzzle: str
    variant: str
    parameters: Json


class Level(TypedDict):
    level: int


class Cell(CurveName, Level):
    pass


class Usage(TypedDict):
    replies: int
    calls: int
    input_tokens: int | None
    output_tokens: int | None
    thinking_tokens: int | None
    latency_seconds: float | None
    errors: int


class Search(TypedDict):
    searches: int
    pruned_solvable: Bounded | None
    kept_dead: Bounded | None
    no_good_step: Bounded | None
    undecided: int
    lost_at_depth: dict[str, int]


class Candidates(TypedDict):
    traces: int
    right: list[int]
    wrong: list[int]
    overthinking: Estimate | None


class FirstErrors(TypedDict):
    count: int
    quartiles: list[float]
    histogram: list[int]


class Effort(TypedDict):
    output_tokens: Estimate | None
    thinking_tokens: Estimate | None
    thinking_estimated: bool


class Moves(TypedDict):
    first_errors: FirstErrors | None
    move_error_rate: Bounded | None
    length_ratio: Estimate | None


class Point(Cell, Interval, Effort, Moves):
    curve: int
    items: int
    samples: int
    repeats: int
    accuracy: float
    pass_at_k: dict[str, float]
    pass_all_k: dict[str, float]
    outcomes: dict[str, int]
    skipped: bool
    level_size: float | None
    level_size_exact: bool
    enumerable: bool
    over_cap: int
    solvable: Bounded | None
    unsolvable: Bounded | None
    effort_falls: bool
    candidates: Candidates | None
    metrics: dict[str, Estimate]
    judged_rating: Estimate | None
    usage: Usage
    search: Search | None


class Crossing(TypedDict):
    status: Literal["estimated", "above", "below", "undetermined"]
    level: float | None
    low: float | None
    high: float | None


class Collapse(CurveName, Crossing):
    curve: int
    zero_level: int | None
    cut_off: bool


class LengthBin(TypedDict):
    shortest: int
    longest: int
    accuracy: Bounded


class Draws(TypedDict):
    k: int
    pass_at_k: Bounded
    pass_all_k: Bounded
    output_tokens: float | None


class Curve(CurveName):
    accuracy: Bounded | None
    by_length: list[LengthBin]
    by_k: list[Draws]
    usage: Usage


class GapLevel(Level):
    optimal_length: int
    classic: Bounded
    fresh: Bounded
    gap: Bounded


class Gap(TypedDict):
    puzzle: str
    gap: Bounded
    undetermined: bool
    levels: list[GapLevel]


class Guesses(TypedDict):
    samples: int
    solved: int


class Adaptive(TypedDict):
    rule: int
    planned_items: int
    drawn_items: int


class Summary(Identity):
    schema_version: int
    imported: bool
    complete: bool
    item_set: str
    strategy: str
    track: str
    token_cap: int | None
    settings: Json
    versions: Json
    overall: Bounded | None
    points: list[Point]
    collapse: list[Collapse]
    curves: list[Curve]
    generalisation: list[Gap]
    usage: Usage
    search: Search | None
    statistics_version: int
    regraded_from: str | None
    regraded: bool
    guesses: Guesses | None
    adaptive: Adaptive | None
    dollars: float | None


class Side(Identity):
    thinks: bool
    adaptive: bool
    strategy: str
    token_cap: int | None
    unanswered: dict[str, int]
    samples: int


class Difference(Interval):
    items: int
    first: float
    second: float
    difference: float
    leader: Leader
    equal_within: float | None


class CollapseDifference(TypedDict):
    first: Collapse
    second: Collapse
    difference: float | None
    low: float | None
    high: float | None
    leader: Leader


class EqualBudget(TypedDict):
    output_tokens: float
    first_k: int
    first: float
    second_k: int
    second: float


class ComparedPoint(Cell, Difference):
    regime: Regime
    equal_budget: EqualBudget | None


class Span(CurveName):
    regime: Regime
    lowest: int
    highest: int


class Comparison(TypedDict):
    schema_version: int
    first: Side
    second: Side
    overall: Difference
    points: list[ComparedPoint]
    regimes: list[Span]
    unpaired_items: int
    regraded: bool
    rankable: Difference | None
    collapse: list[CollapseDifference]


class Place(Identity, Interval):
    rank: int
    rank_low: int
    rank_high: int
    accuracy: float
    behind_leader: Bounded | None
    tied_with: list[str]
    gaps: int
    by_puzzle: dict[str, float]
    undetermined: bool


class Ranking(TypedDict):
    entries: list[Place]


# The service builds the rest as messages, so these list only the keys that Python code reads.


class Division(TypedDict):
    track: str
    strategy: str
    prompt_style: str
    assisted: bool
    framing: str


class Board(TypedDict):
    division: Division
    ranking: Ranking


class ItemSet(TypedDict):
    id: str
    title: str
    commitment: str
    closing: str | None
    amended_closing: str | None


class LeaderboardEntry(Entrant):
    evaluation_id: str
    entrant: str
    standing: str
    accuracy: float | None
    missing: int
    regraded: bool
    void_reason: str | None
    replies_deleted: bool


class Leaderboard(TypedDict):
    item_set: ItemSet
    boards: list[Board]
    entries: list[LeaderboardEntry]
    graders: dict[str, int]


class Played(TypedDict):
    item_set_id: str
    evaluation_id: str
    accuracy: float


class SeasonStanding(Entrant):
    entrant: str
    operator_run: bool
    rank: int
    rank_low: int
    rank_high: int
    accuracy: float
    low: float
    high: float
    played: list[Played]


class SeasonGroup(TypedDict):
    division: Division
    item_set_ids: list[str]
    standings: list[SeasonStanding]


class Season(TypedDict):
    item_sets: list[ItemSet]
    groups: list[SeasonGroup]
