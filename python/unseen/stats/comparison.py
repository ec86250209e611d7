"""Two evaluations side by side, on the items they share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np

from unseen._results import (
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
from unseen._types import InputError
from unseen.stats import behaviour
from unseen.stats.intervals import sign, wilson
from unseen.stats.paired import differences
from unseen.stats.records import Cell, Run
from unseen.stats.summary import SCHEMA_VERSION, identity
from unseen.stats.tally import Columns, Scores, Tally, curves, mean_accuracy

_LEADERS: tuple[Leader, ...] = ("tie", "first", "second")
"""By the sign of the difference."""

Pair = tuple[Scores, Scores]
_Partner = tuple[Tally, int]
"""A point of the second run, and the index of an item in it."""


def compare(first: Run, second: Run) -> Comparison:
    """InputError where the two have no item in common."""
    ours, theirs = Columns.of(first), Columns.of(second)
    # A file of replies doesn't say what parameters made its items.
    place = attrgetter("puzzle", "level") if first.imported or second.imported else _whole_cell
    waiting: dict[tuple[Any, ...], list[_Partner]] = defaultdict(list)
    for tally in (tally for curve in curves(second, theirs) for tally in curve.tried):
        for index, item in enumerate(tally.items):
            waiting[place(tally.cell), item.fingerprint].append((tally, index))
    pairs: list[Pair] = []
    points: list[ComparedPoint] = []
    regimes: list[Span] = []
    for curve in curves(first, ours):
        own = []
        for tally in curve.tried:
            queues = [waiting[place(tally.cell), item.fingerprint] for item in tally.items]
            # An item that is there twice pairs up twice.
            if matches := {index: queue.pop(0) for index, queue in enumerate(queues) if queue}:
                pair, replies = _pair(tally, matches, theirs)
                pairs.append(pair)
                own.append(_point(curve.name, tally.cell.level, pair, tally.replies, replies))
        points += own
        regimes += _spans(curve.name, own)
    if not pairs:
        raise InputError(
            f"evaluations {first.evaluation} and {second.evaluation} have no item in common: "
            "run the second model with --same-items-as"
        )
    overall = _difference(pairs)
    return {
        "schema_version": SCHEMA_VERSION,
        "first": _side(first, ours),
        "second": _side(second, theirs),
        "overall": overall,
        "points": points,
        "regimes": regimes,
        "unpaired_items": len(first.items) + len(second.items) - 2 * overall["items"],
        "regraded": first.regraded or second.regraded,
    }


def _side(run: Run, attempts: Columns) -> Side:
    return {
        **identity(run),
        "thinks": behaviour.thinks(attempts),
        "adaptive": bool(run.adaptive),
        "strategy": run.strategy,
    }


def _whole_cell(cell: Cell) -> tuple[Any, ...]:
    return cell[:4]


def _pair(first: Tally, matches: dict[int, _Partner], theirs: Columns) -> tuple[Pair, Columns]:
    """The matched items' scores, and the replies of the second run's points that hold them."""
    partners = matches.values()
    columns = (
        np.array([getattr(tally.scores, field.name)[index] for tally, index in partners])
        for field in fields(Scores)
    )
    points = {id(tally): tally.replies.rows for tally, _ in partners}
    replies = theirs[np.concatenate(list(points.values()))]
    return (first.scores[np.array(list(matches))], Scores(*columns)), replies


def _difference(pairs: Sequence[Pair]) -> Difference:
    estimate = differences(pairs).between(0, 1)
    extremes = ([(a.at_best(), b) for a, b in pairs], [(a, b.at_best()) for a, b in pairs])
    signs = {sign(estimate), *(sign(differences(case).between(0, 1)) for case in extremes)}
    return {
        "items": estimate["count"],
        "first": mean_accuracy([a for a, _ in pairs])["value"],
        "second": mean_accuracy([b for _, b in pairs])["value"],
        "difference": estimate["value"],
        "low": estimate["low"],
        "high": estimate["high"],
        "leader": _LEADERS[signs.pop()] if len(signs) == 1 else "undetermined",
    }


def _point(curve: CurveName, level: int, pair: Pair, *replies: Columns) -> ComparedPoint:
    difference = _difference([pair])
    return {
        **curve,
        "level": level,
        **difference,
        "regime": _regime(pair, difference["leader"]),
        "equal_budget": _equal_budget(pair, *replies),
    }


def _regime(pair: Pair, leader: Leader) -> Regime:
    if leader in ("first", "second"):
        return "first_ahead" if leader == "first" else "second_ahead"
    if leader == "tie" and all(wilson(side.accuracy, side.n)[0] > 0.5 for side in pair):
        return "both_solve"
    if leader == "tie" and all(wilson(side.at_best().accuracy, side.n)[1] < 0.5 for side in pair):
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
