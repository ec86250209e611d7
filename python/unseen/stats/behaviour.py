"""How a model spent its effort and where it went wrong, from the digests of its attempts."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from unseen._results import Candidates, Effort, Estimate, FirstErrors, Moves, Search, Usage
from unseen._types import Outcome
from unseen.stats.intervals import rate, total
from unseen.stats.records import RIGHT, SearchGrade
from unseen.stats.tally import Columns, Tally


def usage(parts: Sequence[Columns]) -> Usage:
    def spent(name: str, kind: type = int) -> Any:
        values = np.concatenate([np.empty(0), *(part.numbers(name) for part in parts)])
        known = values[~np.isnan(values)]
        return kind(total(known)) if len(known) else None

    return {
        "replies": sum(int((~part.having(Outcome.ERROR)).sum()) for part in parts),
        "calls": spent("calls") or 0,
        "input_tokens": spent("input_tokens"),
        "output_tokens": spent("output_tokens"),
        "thinking_tokens": spent("thinking_tokens"),
        "latency_seconds": spent("latency_seconds", float),
        "errors": spent("errors") or 0,
    }


def effort(replies: Columns) -> Effort:
    output, reported = replies.numbers("output_tokens"), replies.numbers("thinking_tokens")
    share = replies.numbers("thinking_share")
    # Many servers return the thinking's text but no count of its tokens, or a count of zero.
    estimated = ~(reported > 0) & (output * share > 0)
    thinking = np.where(estimated, output * share, reported)
    return {
        "output_tokens": replies.mean(output),
        "thinking_tokens": replies.mean(thinking),
        "thinking_estimated": bool(estimated.any()),
    }


def thinks(attempts: Columns) -> bool:
    return any((attempts.numbers(name) > 0).any() for name in ("thinking_tokens", "thinking_share"))


def effort_falls(efforts: Sequence[Effort]) -> list[bool]:
    """For ascending levels: is the interval of tokens wholly below that of an easier level?

    A dip from which a harder level recovers doesn't count: among many levels, chance makes those.
    """
    thinking = any((tokens := level["thinking_tokens"]) and tokens["value"] for level in efforts)
    means = [level["thinking_tokens" if thinking else "output_tokens"] for level in efforts]
    peak, falls = 0.0, []
    for index, mean in enumerate(means):
        low, high = (mean["low"], mean["high"]) if mean else (None, None)
        recovers = any(later and later["value"] >= peak for later in means[index:])
        falls.append(high is not None and high < peak and not recovers)
        peak = max(peak, low or 0)
    return falls


def candidates(replies: Columns) -> Candidates | None:
    if not (traces := replies.present("candidates")):
        return None
    marks = np.frombuffer(b"".join(traces), dtype=np.uint8)
    tenths = np.minimum(marks % RIGHT // 10, 9)
    return {
        "traces": len(traces),
        "right": np.bincount(tenths[marks >= RIGHT], minlength=10).tolist(),
        "wrong": np.bincount(tenths[marks < RIGHT], minlength=10).tolist(),
        "overthinking": replies.mean(1 - replies.numbers("first_right"), ceiling=1.0),
    }


def moves(tally: Tally) -> Moves:
    replies = tally.replies
    steps, errors = replies.numbers("valid_steps"), replies.numbers("first_error")
    # A shortened or cut-off plan is not judged by its moves, so its moves say nothing here.
    whole = ~np.isnan(errors) | replies.having(Outcome.SOLVED) | replies.having(Outcome.WRONG)
    errors = errors[~np.isnan(errors)]
    optimal = tally.lengths[np.searchsorted(tally.indices, replies.items)]
    passing = replies.having(Outcome.SOLVED) & (optimal > 0)
    distribution: FirstErrors | None = None
    if len(errors):
        distribution = {
            "count": len(errors),
            "quartiles": np.quantile(errors, [0, 0.25, 0.5, 0.75, 1]).tolist(),
            "histogram": np.bincount(np.frexp(np.maximum(errors, 1))[1] - 1).tolist(),
        }
    return {
        "first_errors": distribution,
        "move_error_rate": rate(len(errors), len(errors) + int(np.nansum(steps[whole]))),
        "length_ratio": replies.mean(steps / np.where(passing, optimal, np.nan)),
    }


def metrics(replies: Columns) -> dict[str, Estimate]:
    texts = replies.values("metrics")
    parsed = {text: json.loads(text or "{}") for text in set(texts)}
    means = {}
    for name in sorted({name for found in parsed.values() for name in found}):
        by_text = {text: found.get(name, math.nan) for text, found in parsed.items()}
        values = np.fromiter(map(by_text.__getitem__, texts), np.float64)
        if mean := replies.mean(values, ceiling=1.0 if np.nanmax(values) <= 1 else math.inf):
            means[name] = mean
    return means


def search(attempts: Columns) -> Search | None:
    if not (digests := attempts.present("search")):
        return None
    *counts, depths = zip(*json.loads(f"[{','.join(digests)}]"), strict=True)
    summed = SearchGrade(*map(sum, counts))
    lost = Counter(depth for depth in depths if depth is not None)
    return {
        "searches": len(digests),
        "pruned_solvable": rate(summed.pruned_solvable, summed.judged_solvable),
        "kept_dead": rate(summed.kept_dead, summed.judged_dead),
        "no_good_step": rate(summed.no_good_step, summed.expanded_solvable),
        "undecided": summed.undecided,
        "lost_at_depth": {str(depth): lost[depth] for depth in sorted(lost)},
    }
