"""Which of a report's evaluations can be ranked together, and in what order."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from unseen._results import Bounded, Comparison, Difference, Point, Summary
from unseen.report import wording as say
from unseen.stats.intervals import mean_proportion

Compare = Callable[[Summary, Summary], Comparison | None]
"""None where the two share no item, or may not be compared yet."""


@dataclass(frozen=True)
class Row:
    summary: Summary
    mean: Bounded | None
    """Over the levels of the puzzles that rankings count."""
    unanswered: float
    """The share of that mean that cut-offs, errors, refusals and missing samples could add."""
    rank: int | None = None
    to_first: Difference | None = None
    """This row minus the first, paired."""
    doubtful: bool = False
    """Its samples with no full answer could explain its place, so it has no rank."""


@dataclass(frozen=True)
class Group:
    rows: list[Row]
    same_items: bool
    """False for the runs that are left over, which compare with no other."""


def groups(
    summaries: Sequence[Summary], compare: Compare, unrankable: Collection[str] = ()
) -> list[Group]:
    """The runs grouped by their items and ranked, the largest group first."""
    rows = [_row(summary, unrankable) for summary in summaries]
    alike: list[list[Row]] = []
    for row in (row for row in rows if row.mean):
        peers = (each for each in alike if _same_items(each[0].summary, row.summary, compare))
        if found := next(peers, None):
            found.append(row)
        else:
            alike.append([row])
    ranked = sorted((each for each in alike if len(each) > 1), key=len, reverse=True)
    rest = [row for row in rows if not any(row is other for each in ranked for other in each)]
    of_same_items = [Group(_ranked(each, compare), True) for each in ranked]
    return [*of_same_items, Group(rest, False)] if rest else of_same_items


def _tried(summary: Summary) -> list[Point]:
    return [point for point in summary["points"] if not point["skipped"]]


def _row(summary: Summary, unrankable: Collection[str]) -> Row:
    counted = [point for point in _tried(summary) if point["puzzle"] not in unrankable]
    # Unrankable puzzles alone still have samples to account for.
    unanswered = fmean([say.unanswered(point) for point in counted or _tried(summary)] or [0])
    # The summary decides who has a mean at all: an adaptive run has none.
    if not (counted and summary["overall"]):
        return Row(summary, None, unanswered)
    mean = mean_proportion(
        [point["accuracy"] for point in counted],
        [point["items"] if point["items"] > 1 else point["samples"] for point in counted],
        sum(point["items"] for point in counted),
    )
    return Row(summary, mean, unanswered)


def _same_items(first: Summary, second: Summary, compare: Compare) -> bool:
    """A level that only one of the two skipped also makes their items differ."""
    ours, theirs = (
        sorted((point["puzzle"], point["level"], point["items"]) for point in _tried(summary))
        for summary in (first, second)
    )
    if ours != theirs or not (found := compare(first, second)):
        return False
    return found["overall"]["items"] == sum(items for _, _, items in ours)


def _ranked(rows: Sequence[Row], compare: Compare) -> list[Row]:
    """A row shares the rank above it unless it is clearly behind that rank's best row."""

    def minus(row: Row, other: Row) -> Difference | None:
        return found["rankable"] if (found := compare(row.summary, other.summary)) else None

    ordered = sorted(rows, key=lambda row: -row.mean["value"] if row.mean else 0)
    placed: list[Row] = []
    heads: list[Row] = []
    for place, row in enumerate(ordered):
        to_head = minus(row, heads[-1]) if heads else None
        if _trails_only_as_scored(to_head) or (
            _could_leave_its_interval(row)
            and (
                any(_could_reach(row, above) for above in placed)
                or any(_is_open(minus(below, row)) for below in ordered[place + 1 :][:1])
            )
        ):
            placed.append(replace(row, doubtful=True))
            continue
        if not heads or (to_head and to_head["leader"] == "second"):
            heads.append(replace(row, rank=1 + sum(not each.doubtful for each in placed)))
        to_first = None if row.summary is heads[0].summary else minus(row, heads[0])
        placed.append(replace(row, rank=heads[-1].rank, to_first=to_first))
    if sum(not row.doubtful for row in placed) < 2:
        return [replace(row, rank=None) for row in placed]
    return placed


def _trails_only_as_scored(difference: Difference | None) -> bool:
    return bool(difference and difference["leader"] == "undetermined" and difference["high"] < 0)


def _is_open(difference: Difference | None) -> bool:
    """The two tie as scored, but might not with every answer in."""
    return bool(difference and difference["leader"] == "undetermined" and difference["high"] >= 0)


def _could_leave_its_interval(row: Row) -> bool:
    return bool(row.mean and row.mean["value"] + row.unanswered > row.mean["high"])


def _could_reach(row: Row, above: Row) -> bool:
    return bool(row.mean and above.mean and row.mean["value"] + row.unanswered >= above.mean["low"])
