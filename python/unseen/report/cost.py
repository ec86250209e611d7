"""Accuracy against what it cost, to show whether a search beats more samples."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from matplotlib.axes import Axes

from unseen._results import Summary, Usage
from unseen.report import marks
from unseen.report import wording as say
from unseen.report.charts import Chart, Key
from unseen.report.marks import Series

Cost = Callable[[Usage], float | None]
"""The total, from a usage record."""

_COSTS: dict[str, tuple[str, Cost]] = {
    "tokens": (
        "tokens an item, read and written",
        lambda usage: (usage["input_tokens"] or 0) + (usage["output_tokens"] or 0),
    ),
    "latency": ("seconds an item", lambda usage: usage["latency_seconds"]),
}


def against_cost(summaries: Sequence[Summary]) -> Iterator[Chart]:
    if {summary["strategy"] for summary in summaries} <= {"", "plain"}:
        return
    for name, (label, cost) in _COSTS.items():
        found = [each for each in marks.series(summaries) if _mean(each, cost)]
        caption = "Each dot is one submitted answer an item, with its 95% interval."
        keys = [Key(key.label, key.color, "block") for key in marks.run_keys(found)]
        if any(len(each.curve["by_k"]) > 1 for each in found):
            keys.append(Key("pass@k: the best of k in hindsight", mark="dashed"))
            caption += (
                " A dashed line is pass@k at k times the cost: it needs a verifier to pick the "
                "right sample, so it is a ceiling for that many samples, not a score."
            )
        if len({each.summary["item_set"] for each in found}) > 1:
            caption += " These runs are on different item sets, so their items may differ."
        panels = marks.overlaid(found, partial(_draw, label, cost))
        yield Chart(f"cost-{name}", f"Accuracy against {name}", caption, panels, keys)


def _mean(each: Series, cost: Cost) -> float:
    """For one sample, or 0 where it isn't known."""
    usage = each.curve["usage"]
    known = usage["replies"] and each.curve["accuracy"]
    return (cost(usage) or 0) / usage["replies"] if known else 0


def _draw(label: str, cost: Cost, group: list[Series], axes: Axes) -> None:
    costs = []
    for each in group:
        mean, draws, accuracy = _mean(each, cost), each.curve["by_k"], each.curve["accuracy"]
        assert accuracy
        spent = [mean * row["k"] for row in draws]
        ceiling = [row["pass_at_k"]["value"] for row in draws]
        axes.plot(spent, ceiling, "--", color=each.color, linewidth=1)
        marks.band(axes, [mean], [accuracy], each.color, markersize=6)
        axes.annotate(
            say.one_line(each.summary["strategy"], 12),
            (mean, accuracy["value"]),
            xytext=(5, 3),
            textcoords="offset points",
            color=each.color,
            fontsize=7.5,
        )
        costs += [mean, *spent]
    axes.set_xscale("log")
    axes.set_xlim(min(costs) / 1.6, max(costs) * 2.5)
    axes.set_xlabel(label)
    marks.log_ticks(axes.xaxis)
    marks.share_axis(axes, "accuracy")
