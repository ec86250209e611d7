"""Accuracy against what it cost: across models, and to show whether a search beats more samples."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from matplotlib.axes import Axes

from unseen._prices import Prices, in_dollars
from unseen._results import Summary, Usage
from unseen.report import marks
from unseen.report import wording as say
from unseen.report.charts import MUTED, Chart, Key, Panel
from unseen.report.marks import Series
from unseen.report.ranks import Group, Row

Cost = Callable[[Usage], float | None]
"""The total, from a usage record."""


def _tokens(usage: Usage) -> int:
    return (usage["input_tokens"] or 0) + (usage["output_tokens"] or 0)


_COSTS: dict[str, tuple[str, Cost]] = {
    "tokens": ("tokens an item, read and written", _tokens),
    "latency": ("seconds an item", lambda usage: usage["latency_seconds"]),
}


def tokens_per_sample(summary: Summary) -> float | None:
    usage = summary["usage"]
    total = _tokens(usage)
    return total / usage["replies"] if total and usage["replies"] else None


def dollars_per_sample(summary: Summary) -> float | None:
    usage, prices = summary["usage"], Prices.among(summary["settings"])
    if not (prices and tokens_per_sample(summary)):
        return None
    return (
        prices.dollars(usage["input_tokens"] or 0, usage["output_tokens"] or 0) / usage["replies"]
    )


def of_models(summaries: Sequence[Summary], groups: Sequence[Group]) -> Iterator[Chart]:
    """A panel holds only runs on the same items: in dollars, and in tokens if any has no price."""
    ids = [summary["evaluation"] for summary in summaries]
    looks = {
        id: (marks.tag(place), color)
        for (place, id), color in zip(enumerate(ids), marks.colors(), strict=False)
    }
    panels, drawn = [], set[str]()
    for number, group in enumerate((each for each in groups if each.same_items), 1):
        for unit, cost in (("dollars", dollars_per_sample), ("tokens", tokens_per_sample)):
            # A free model has no place on a log scale of dollars.
            known = [(row, spent) for row in group.rows if (spent := cost(row.summary))]
            if len(known) > 1:
                title = f"in {unit}" + f", group {number}" * (number > 1)
                panels.append(Panel(title, partial(_draw_models, unit, known, looks)))
                drawn |= {row.summary["evaluation"] for row, _ in known}
            if len(known) == len(group.rows):
                break
    caption = "Mean accuracy on the same items, with its 95% interval. Letters are as in the table."
    if any(row.doubtful for group in groups for row in group.rows):
        caption += " A hollow dot has no rank, for its samples with no full answer."
    names = say.run_names(summaries)
    keys = [Key(f"{looks[id][0]} {names[id]}", looks[id][1], "block") for id in ids if id in drawn]
    yield Chart("cost", "Accuracy against cost", caption, panels, keys)


def _draw_models(
    unit: str, known: list[tuple[Row, float]], looks: dict[str, tuple[str, str]], axes: Axes
) -> None:
    axes.set_xscale("log")
    for row, spent in known:
        assert row.mean
        tag, color = looks[row.summary["evaluation"]]
        face, ink = ("white", color) if row.doubtful else (color, "white")
        axes.vlines(spent, row.mean["low"], row.mean["high"], color=MUTED, alpha=0.4, linewidth=1)
        axes.plot(spent, row.mean["value"], "o", color=color, mfc=face, markersize=8.5)
        axes.text(
            spent, row.mean["value"], tag, color=ink, size=6, ha="center", va="center_baseline"
        )
    costs = [spent for _, spent in known]
    axes.set_xlim(min(costs) / 1.3, max(costs) * 1.3)
    axes.set_xlabel(f"{unit} a sample")
    marks.log_ticks(axes.xaxis, _dollar_tick if unit == "dollars" else marks.compact)
    marks.share_axis(axes, "accuracy")


def _dollar_tick(amount: float) -> str:
    return in_dollars(amount).rstrip("0").rstrip(".")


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
    """The mean cost of one sample, or 0 where it isn't known."""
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
