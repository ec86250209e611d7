"""Two evaluations side by side, on the items they share."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from unseen._results import (
    Bounded,
    CollapseDifference,
    ComparedPoint,
    Comparison,
    CurveName,
    Difference,
    EqualBudget,
    Leader,
    Regime,
    Side,
    Span,
)
from unseen._types import InputError, Outcome
from unseen.stats import behaviour, collapse, collapse_difference
from unseen.stats.intervals import wilson
from unseen.stats.paired import differences, leader
from unseen.stats.records import Cell, Run
from unseen.stats.summary import SCHEMA_VERSION, identity
from unseen.stats.tally import Columns, Curve, Scores, Tally, curves, mean_accuracy

Pair = tuple[Scores, Scores]
"""Cut-off samples count as gaps here, so that a token cap can't look like a weaker model."""


class _Partner(NamedTuple):
    """An item of the second run."""

    curve: int
    tally: Tally
    place: int


@dataclass(frozen=True)
class _Match:
    """A point of the first run. `partners` maps each item's place in it to the second run's."""

    tally: Tally
    partners: dict[int, _Partner]

    @cached_property
    def pair(self) -> Pair:
        columns = (
            np.array(
                [
                    getattr(p.tally.with_cut_offs, field.name)[p.place]
                    for p in self.partners.values()
                ]
            )
            for field in fields(Scores)
        )
        return self.tally.with_cut_offs[np.array(list(self.partners))], Scores(*columns)

    @property
    def theirs(self) -> list[Tally]:
        return list({id(each.tally): each.tally for each in self.partners.values()}.values())

    @property
    def is_whole(self) -> bool:
        """The two points hold the same items, and no others."""
        sizes = [len(tally.items) for tally in (self.tally, *self.theirs)]
        return sizes == [len(self.partners)] * 2


def compare(first: Run, second: Run) -> Comparison:
    """InputError where the two have no item in common."""
    ours, theirs = Columns.of(first), Columns.of(second)
    our_curves, their_curves = curves(first, ours), curves(second, theirs)
    # A file of replies doesn't say what parameters made its items.
    place = attrgetter("puzzle", "level") if first.imported or second.imported else _whole_cell
    by_curve = list(_matches(our_curves, their_curves, place))
    if not (matches := [match for own in by_curve for match in own]):
        raise InputError(
            f"evaluations {first.evaluation} and {second.evaluation} have no item in common: "
            "run the second model with --same-items-as"
        )
    points = [
        [_point(curve.name, match, theirs) for match in own]
        for curve, own in zip(our_curves, by_curve, strict=True)
    ]
    overall = _difference([match.pair for match in matches])
    rankable = [match.pair for match in matches if match.tally.cell.rankable]
    our_items = [match.tally.indices[place] for match in matches for place in match.partners]
    their_items = [p.tally.indices[p.place] for match in matches for p in match.partners.values()]
    return {
        "schema_version": SCHEMA_VERSION,
        "first": _side(first, ours, our_items),
        "second": _side(second, theirs, their_items),
        "overall": overall,
        "points": [point for own in points for point in own],
        "regimes": [
            span
            for curve, own in zip(our_curves, points, strict=True)
            for span in _spans(curve.name, own)
        ],
        "unpaired_items": len(first.items) + len(second.items) - 2 * overall["items"],
        "regraded": first.regraded or second.regraded,
        "rankable": _difference(rankable) if rankable else None,
        "collapse": list(_collapses(our_curves, their_curves, by_curve)),
    }


def _whole_cell(cell: Cell) -> tuple[Any, ...]:
    return cell[:4]


def _matches(
    ours: Sequence[Curve], theirs: Sequence[Curve], place: Callable[[Cell], Any]
) -> Iterator[list[_Match]]:
    """For each of our curves, its points that share items with the other run."""
    waiting: dict[tuple[Any, ...], list[_Partner]] = defaultdict(list)
    for number, curve in enumerate(theirs):
        for tally in curve.tried:
            for index, item in enumerate(tally.items):
                waiting[place(tally.cell), item.fingerprint].append(_Partner(number, tally, index))
    for curve in ours:
        own = []
        for tally in curve.tried:
            queues = [waiting[place(tally.cell), item.fingerprint] for item in tally.items]
            # An item that is there twice pairs up twice.
            if partners := {index: queue.pop(0) for index, queue in enumerate(queues) if queue}:
                own.append(_Match(tally, partners))
        yield own


def _side(run: Run, attempts: Columns, shared: Sequence[int]) -> Side:
    samples = sum(run.items[item].samples or run.samples for item in shared)
    made = attempts[np.isin(attempts.items, shared)]
    unanswered = {
        outcome.value: int(made.having(outcome).sum())
        for outcome in (Outcome.TRUNCATED, Outcome.ERROR, Outcome.REFUSED)
    } | {Outcome.MISSING.value: samples - len(made)}
    return {
        **identity(run),
        "thinks": behaviour.thinks(attempts),
        "adaptive": bool(run.adaptive),
        "strategy": run.strategy,
        "token_cap": run.token_cap,
        "unanswered": {name: count for name, count in unanswered.items() if count},
        "samples": samples,
    }


def _collapses(
    ours: Sequence[Curve], theirs: Sequence[Curve], by_curve: Sequence[Sequence[_Match]]
) -> Iterator[CollapseDifference]:
    for index, (curve, matches) in enumerate(zip(ours, by_curve, strict=True)):
        others = {partner.curve for match in matches for partner in match.partners.values()}
        if len(others) != 1:
            continue
        other = theirs[number := others.pop()]
        if curve.gets_harder and other.gets_harder:
            orders = {
                match.tally.cell.level: np.array([each.place for each in match.partners.values()])
                for match in matches
                if match.is_whole
            }
            found = collapse.of_curve(curve, index), collapse.of_curve(other, number)
            yield collapse_difference.between((curve, other), found, orders)


def _difference(pairs: Sequence[Pair]) -> Difference:
    cases = (pairs, [(a.at_best(), b) for a, b in pairs], [(a, b.at_best()) for a, b in pairs])
    estimates = [differences(case).between(0, 1) for case in cases]
    estimate = estimates[0]
    return {
        "items": estimate["count"],
        "first": mean_accuracy([a for a, _ in pairs])["value"],
        "second": mean_accuracy([b for _, b in pairs])["value"],
        "difference": estimate["value"],
        "low": estimate["low"],
        "high": estimate["high"],
        "leader": leader((each["low"], each["high"]) for each in estimates),
        "equal_within": max(_equal_within(each, pairs) for each in estimates),
    }


def _equal_within(estimate: Bounded, pairs: Sequence[Pair]) -> float:
    """The normal interval is too narrow where few items disagree, so Wilson's bound is a floor."""
    floor = mean_accuracy([a for a, _ in pairs], [abs(estimate["value"])] * len(pairs))["high"]
    return max(-estimate["low"], estimate["high"], floor)


def _point(curve: CurveName, match: _Match, theirs: Columns) -> ComparedPoint:
    difference = _difference([match.pair])
    replies = theirs[np.concatenate([tally.replies.rows for tally in match.theirs])]
    return {
        **curve,
        "level": match.tally.cell.level,
        **difference,
        "regime": _regime(match.pair, difference["leader"]),
        "equal_budget": _equal_budget(match.pair, match.tally.replies, replies),
    }


def _regime(pair: Pair, ahead: Leader) -> Regime:
    if ahead in ("first", "second"):
        return "first_ahead" if ahead == "first" else "second_ahead"
    if ahead == "tie" and all(wilson(side.accuracy, side.n)[0] > 0.5 for side in pair):
        return "both_solve"
    if ahead == "tie" and all(wilson(side.at_best().accuracy, side.n)[1] < 0.5 for side in pair):
        return "both_collapse"
    return "unclear"


def _equal_budget(pair: Pair, *replies: Columns) -> EqualBudget | None:
    means = [side.mean(side.numbers("output_tokens")) for side in replies]
    costs = [mean["value"] for mean in means if mean and mean["value"]]
    if len(costs) < 2:
        return None
    first_k, second_k = (
        min(int(side.samples.min()), int(max(costs) / cost))
        for side, cost in zip(pair, costs, strict=True)
    )
    return {
        "output_tokens": max(costs),
        "first_k": first_k,
        "first": pair[0].pass_at(first_k),
        "second_k": second_k,
        "second": pair[1].pass_at(second_k),
    }


def _spans(curve: CurveName, points: Sequence[ComparedPoint]) -> Iterator[Span]:
    for regime, group in groupby(points, key=lambda point: point["regime"]):
        if regime != "unclear":
            levels = [point["level"] for point in group]
            yield {**curve, "regime": regime, "lowest": levels[0], "highest": levels[-1]}
