"""Everything measured about one evaluation."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from unseen import _results
from unseen._prices import Prices
from unseen._results import Identity, Point, Summary
from unseen._types import Outcome
from unseen.stats import behaviour, collapse, lengths
from unseen.stats.records import TOKENS_PER_STEP, Run
from unseen.stats.tally import Columns, Curve, curves, mean_accuracy

SCHEMA_VERSION = 1
ENUMERABLE_BELOW = 1_000_000
EVERY_K_UP_TO = 100


def summarize(run: Run, withhold_items: bool = False) -> Summary:
    """`withhold_items` leaves out the analyses by length: a narrow bin gives away verdicts."""
    attempts = Columns.of(run)
    found = curves(run, attempts)
    tried = [tally for curve in found for tally in curve.tried]
    undrawn = run.adaptive["planned_items"] - len(run.items) if run.adaptive else 0
    # An adaptive run seeks the levels near 50%, so a mean over them says nothing of the model.
    has_mean = bool(tried) and not run.adaptive
    points = [list(_points(run, curve, index)) for index, curve in enumerate(found)]
    usage = behaviour.usage([attempts])
    return {
        "schema_version": SCHEMA_VERSION,
        **identity(run),
        "imported": run.imported,
        "complete": not undrawn and not any(tally.scores.gaps.any() for tally in tried),
        "item_set": run.item_set,
        "strategy": run.strategy,
        "track": run.track,
        "token_cap": run.token_cap,
        "settings": dict(run.settings),
        "versions": dict(run.versions),
        "overall": mean_accuracy([tally.scores for tally in tried]) if has_mean else None,
        "points": [point for curve in points for point in curve],
        "collapse": [
            collapse.of_curve(curve, index)
            for index, curve in enumerate(found)
            if curve.gets_harder
        ],
        "curves": [
            _curve(
                curve, [point for point in own if not point["skipped"]], withhold_items, has_mean
            )
            for curve, own in zip(found, points, strict=True)
        ],
        "generalisation": [] if withhold_items else lengths.generalisation(tried),
        "usage": usage,
        "search": behaviour.search(attempts),
        "statistics_version": run.statistics_version,
        "regraded_from": run.regraded_from,
        "regraded": run.regraded,
        "guesses": _guesses(attempts),
        "adaptive": run.adaptive,
        "dollars": _dollars(run, usage),
    }


def _dollars(run: Run, usage: _results.Usage) -> float | None:
    prices = Prices.among(run.settings)
    sent, received = usage["input_tokens"], usage["output_tokens"]
    if prices is None or sent is None or received is None:
        return None
    return prices.dollars(sent, received)


def identity(run: Run) -> Identity:
    return {
        "evaluation": run.evaluation,
        "model": run.model,
        "label": run.label,
        "simulated": run.simulated or run.model.startswith("simulated:"),
    }


def _guesses(attempts: Columns) -> _results.Guesses | None:
    if not attempts.present("found_by"):
        return None
    guessed = attempts[np.array([how == "guess" for how in attempts.values("found_by")])]
    return {"samples": len(guessed), "solved": int(guessed.having(Outcome.SOLVED).sum())}


def _points(run: Run, curve: Curve, index: int) -> Iterator[Point]:
    efforts = [behaviour.effort(tally.replies) for tally in curve.tallies]
    falls, over_caps = behaviour.effort_falls(efforts), _over_cap(run, curve)
    for tally, effort, fell, over_cap in zip(curve.tallies, efforts, falls, over_caps, strict=True):
        cell, scores = tally.cell, tally.scores
        estimate = scores.estimate()
        outcomes = {outcome: int(tally.attempts.having(outcome).sum()) for outcome in Outcome}
        outcomes[Outcome.MISSING] += int(scores.samples.sum()) - len(tally.attempts)
        solvable = np.array([item.solvable for item in tally.items])
        ks = _ks(int(scores.samples.min()))
        size, exact = cell.size or (None, False)
        yield {
            **tally.name,
            "curve": index,
            "items": len(scores),
            "samples": int(scores.samples.max()),
            "repeats": sum(item.repeat for item in tally.items),
            "accuracy": estimate["value"],
            "low": estimate["low"],
            "high": estimate["high"],
            "pass_at_k": {str(k): scores.pass_at(k) for k in ks},
            "pass_all_k": {str(k): scores.pass_all(k) for k in ks},
            "outcomes": {outcome.value: count for outcome, count in outcomes.items() if count},
            "skipped": cell.skipped,
            "level_size": size,
            "level_size_exact": exact,
            "enumerable": size is not None and size < ENUMERABLE_BELOW,
            "solvable": scores[solvable].estimate() if 0 < solvable.sum() < len(scores) else None,
            "unsolvable": None if solvable.all() else scores[~solvable].estimate(),
            **effort,
            "over_cap": over_cap,
            "effort_falls": fell and tally.cell.gets_harder,
            "candidates": behaviour.candidates(tally.replies),
            **behaviour.moves(tally),
            "metrics": behaviour.metrics(tally.replies) | lengths.move_limit(tally),
            "judged_rating": tally.replies.mean(tally.replies.numbers("rating")),
            "usage": behaviour.usage([tally.attempts]),
            "search": behaviour.search(tally.attempts),
        }


def _over_cap(run: Run, curve: Curve) -> Iterator[int]:
    """An item with no optimum or move limit is taken to be as long as the last level with one."""
    most, below = _answer_cap(run) / TOKENS_PER_STEP, 0.0
    for tally in curve.tallies:
        known = tally.lengths[tally.lengths >= 0]
        unknown = sum(item.solvable for item in tally.items) - len(known)
        yield int((known > most).sum()) + unknown * (below > most)
        if len(known) and tally.cell.gets_harder:
            below = float(np.median(known))


def _answer_cap(run: Run) -> float:
    """A search or a dialogue builds its answer over many calls, so no cap binds it."""
    in_steps = run.strategy in ("stepwise", "tot", "tot-bfs", "tot-dfs") or run.track == "stepwise"
    return math.inf if in_steps or not run.token_cap else run.token_cap


def _ks(samples: int) -> list[int]:
    doublings = (2**power for power in range(samples.bit_length()))
    return sorted({*range(1, min(samples, EVERY_K_UP_TO) + 1), *doublings, samples})


def _curve(curve: Curve, points: Sequence[Point], withhold: bool, has_mean: bool) -> _results.Curve:
    scores = [tally.scores for tally in curve.tried]
    tokens = [point["output_tokens"]["value"] for point in points if point["output_tokens"]]
    cost = math.fsum(tokens) / len(tokens) if tokens else None
    return {
        **curve.name,
        "accuracy": mean_accuracy(scores) if scores and has_mean else None,
        "by_length": [] if withhold else lengths.by_length(curve.tried),
        "by_k": [
            {
                "k": int(k),
                "pass_at_k": mean_accuracy(scores, [p["pass_at_k"][k] for p in points], int(k)),
                "pass_all_k": mean_accuracy(scores, [p["pass_all_k"][k] for p in points], int(k)),
                "output_tokens": cost and cost * int(k),
            }
            for k in (points[0]["pass_at_k"] if points and has_mean else ())
            if all(k in point["pass_at_k"] for point in points)
        ],
        "usage": behaviour.usage([tally.attempts for tally in curve.tried]),
    }
