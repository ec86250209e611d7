"""Two evaluations side by side, on the items they share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from unseen._types import InputError
from unseen.stats import behaviour
from unseen.stats.intervals import sign, wilson
from unseen.stats.paired import differences
from unseen.stats.records import Run
from unseen.stats.summary import SCHEMA_VERSION, identity
from unseen.stats.tally import Columns, Scores, Tally, curves, mean_accuracy

Pair = tuple[Scores, Scores]


def compare(first: Run, second: Run) -> dict[str, Any]:
    """The dict of a `Comparison`. InputError where the two have no item in common."""
    ours, theirs = Columns.of(first), Columns.of(second)
    partners = {t.cell[:4]: t for curve in curves(second, theirs) for t in curve.tried}
    pairs, points, regimes = [], [], []
    for curve in curves(first, ours):
        own = []
        for tally in curve.tried:
            partner = partners.get(tally.cell[:4])
            if partner and (pair := _pair(tally, partner)):
                pairs.append(pair)
                own.append(curve.name | _point(pair, tally, partner))
        points += own
        regimes += [curve.name | span for span in _spans(own)]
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
    }


def _side(run: Run, attempts: Columns) -> dict[str, Any]:
    return identity(run) | {"thinks": behaviour.thinks(attempts), "strategy": run.strategy}


def _pair(first: Tally, second: Tally) -> Pair | None:
    """Line the items up by fingerprint. One that is there twice pairs up twice."""
    waiting: dict[str, list[int]] = defaultdict(list)
    for index, item in enumerate(second.items):
        waiting[item.fingerprint].insert(0, index)
    matches = [
        (index, waiting[item.fingerprint].pop())
        for index, item in enumerate(first.items)
        if waiting[item.fingerprint]
    ]
    if not matches:
        return None
    ours, theirs = np.array(matches).T
    return first.scores[ours], second.scores[theirs]


def _difference(pairs: Sequence[Pair]) -> dict[str, Any]:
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
        "leader": ("tie", "first", "second")[signs.pop()] if len(signs) == 1 else "undetermined",
    }


def _point(pair: Pair, first: Tally, second: Tally) -> dict[str, Any]:
    difference = _difference([pair])
    return {
        "level": first.cell.level,
        **difference,
        "regime": _regime(pair, difference["leader"]),
        "equal_budget": _equal_budget(pair, first, second),
    }


def _regime(pair: Pair, leader: str) -> str:
    if leader in ("first", "second"):
        return f"{leader}_ahead"
    if leader == "tie" and all(wilson(side.accuracy, side.n)[0] > 0.5 for side in pair):
        return "both_solve"
    if leader == "tie" and all(wilson(side.at_best().accuracy, side.n)[1] < 0.5 for side in pair):
        return "both_collapse"
    return "unclear"


def _equal_budget(pair: Pair, *tallies: Tally) -> dict[str, Any] | None:
    means = [tally.replies.mean(tally.replies.numbers("output_tokens")) for tally in tallies]
    costs = [mean["value"] for mean in means if mean and mean["value"]]
    if len(costs) < 2:
        return None
    budget: dict[str, Any] = {"output_tokens": max(costs)}
    for name, side, cost in zip(("first", "second"), pair, costs, strict=True):
        k = min(int(side.samples.min()), int(max(costs) / cost))
        budget |= {f"{name}_k": k, name: side.pass_at(k)}
    return budget


def _spans(points: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for regime, group in groupby(points, key=lambda point: point["regime"]):
        if regime != "unclear":
            levels = [point["level"] for point in group]
            yield {"regime": regime, "lowest": levels[0], "highest": levels[-1]}
