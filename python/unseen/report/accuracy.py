"""Figures of how often a model is right."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import sqrt

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from unseen._results import Collapse, Gap, Summary
from unseen.report import marks
from unseen.report.charts import MUTED, Chart, Key, Panel
from unseen.report.marks import Series
from unseen.report.wording import at_move_limit, gaps

OVER_CAP = "#d9b36c"


def by_level(summaries: Sequence[Summary]) -> Iterator[Chart]:
    found = marks.series(summaries)
    points = [point for each in found for point in each.points]
    keys = {
        Key("collapse level", mark="diamond"): any(map(_collapse, found)),
        Key("enumerable level", mark="ring"): any(point["enumerable"] for point in points),
        Key("answer can't fit the cap", OVER_CAP, "hatch"): any(p["over_cap"] for p in points),
        Key("could reach, with its gaps", mark="down"): any(map(gaps, points)),
        Key("skipped", mark="cross"): any(point["skipped"] for point in points),
    }
    yield Chart(
        "accuracy",
        "Accuracy by level",
        "Bands are 95% Wilson intervals. "
        * (len(summaries) <= marks.MOST_BANDS)
        + "The collapse level is where a non-increasing fit crosses "
        "50%. An enumerable level holds under a million items, few enough to train on.",
        marks.overlaid(found, _draw_levels),
        [*marks.run_keys(found), *(key for key, used in keys.items() if used)],
    )


def by_length(summaries: Sequence[Summary]) -> Iterator[Chart]:
    found = [each for each in marks.series(summaries) if len(each.curve["by_length"]) > 1]
    limited = _has_move_limits(found)
    yield Chart(
        "accuracy-by-length",
        "Accuracy by optimal length" + " or move limit" * limited,
        "The same results against the steps in a shortest solution, which compares across puzzles. "
        + (
            "An item with no proved optimum counts at its move limit, if it has one, though a "
            "shorter solution may exist."
            if limited
            else "Items with no proved optimum are left out."
        ),
        marks.overlaid(found, _draw_lengths),
        marks.run_keys(found),
    )


def generalisation(summaries: Sequence[Summary]) -> Iterator[Chart]:
    runs = {each.summary["evaluation"]: each.run for each in marks.series(summaries)}
    yield Chart(
        "generalisation",
        "The famous instance against fresh ones",
        "The classic item beside fresh items of exactly the same optimal length. A model that "
        "knows the puzzle, and not just its famous instance, does as well on both.",
        [
            Panel(f"{gap['puzzle']} · {runs[summary['evaluation']]}", partial(_draw_gap, gap))
            for summary in summaries
            for gap in summary["generalisation"]
        ],
        [Key("classic", marks.COLORS[6]), Key("fresh", marks.RIGHT)],
    )


def by_draws(summaries: Sequence[Summary]) -> Iterator[Chart]:
    every = marks.series(summaries)
    found = [each for each in every if len(each.curve["by_k"]) > 1]
    yield Chart(
        "pass-at-k",
        "pass@k and pass^k",
        "pass@k is the chance that one of k samples passes, known only in hindsight; pass^k, that "
        "all do. Both are means over the levels.",
        marks.overlaid(found, _draw_ks),
        [*marks.run_keys(found), Key("pass@k"), Key("pass^k", mark="dashed")],
    )
    priced = [each for each in every if any(draw["output_tokens"] for draw in each.curve["by_k"])]
    yield Chart(
        "pass-at-budget",
        "pass@k for a token budget",
        "Each dot is one more sample. Read upwards from a budget to compare models at equal cost.",
        marks.overlaid(priced if found else [], _draw_budgets),
        marks.run_keys(priced),
    )


def _has_move_limits(group: list[Series]) -> bool:
    return any(at_move_limit(point) for each in group for point in each.points)


def _collapse(each: Series) -> Collapse | None:
    found = each.collapse
    return found if found and found["status"] == "estimated" and not found["cut_off"] else None


def _draw_levels(group: list[Series], axes: Axes) -> None:
    everything = [point for each in group for point in each.points]
    marks.level_axis(axes, everything)
    marks.share_axis(axes, "accuracy")
    axes.axhline(0.5, color=MUTED, linewidth=0.6, linestyle=":")
    for level in {point["level"] for point in everything if point["over_cap"]}:
        axes.axvspan(level - 0.5, level + 0.5, fill=False, ec=OVER_CAP, hatch="////", lw=0)
    alone = len(set(marks.levels_of(everything))) == 1
    for place, each in enumerate(group):
        # At a lone level the runs stand side by side, or their bars would hide one another.
        shift = alone * 0.4 * (place - (len(group) - 1) / 2) / len(group)
        tried = each.tried
        estimates = [marks.estimate_of(point["accuracy"], point) for point in tried]
        marks.band(axes, [point["level"] + shift for point in tried], estimates, each.color)
        mark = partial(axes.plot, color=each.color, linestyle="none")
        small = [point for point in tried if point["enumerable"]]
        rings = [point["level"] + shift for point in small]
        mark(rings, [point["accuracy"] for point in small], marker="o", mfc="white")
        skipped = [point["level"] for point in each.points if point["skipped"]]
        mark(skipped, [0] * len(skipped), marker="x", alpha=0.6)
        for point in filter(gaps, tried):
            reach = point["accuracy"] + gaps(point) / sum(point["outcomes"].values())
            span = [point["accuracy"], reach]
            mark(
                [point["level"] + shift] * 2,
                span,
                marker="v",
                markevery=[1],
                linestyle=":",
                linewidth=1,
            )
        if (collapse := _collapse(each)) and collapse["level"] is not None:
            left, right = axes.get_xlim()
            ends = [collapse["low"] or left, collapse["high"] or right]
            # Side by side, so that one run's interval doesn't hide another's.
            height = 0.5 + min(0.03, 0.2 / len(group)) * ((len(group) - 1) / 2 - place)
            mark(ends, [height, height], linestyle="-", linewidth=1, marker="|", markersize=5)
            mark([collapse["level"]], [height], marker="D", markersize=6, mec="white", mew=0.8)


def _draw_lengths(group: list[Series], axes: Axes) -> None:
    axes.set_xscale("log")
    for each in group:
        bins = each.curve["by_length"]
        middles = [max(1, sqrt(one["shortest"] * one["longest"])) for one in bins]
        marks.band(axes, middles, [one["accuracy"] for one in bins], each.color)
    axes.set_xlabel("optimal length" + " or move limit" * _has_move_limits(group))
    marks.log_ticks(axes.xaxis)
    marks.share_axis(axes, "accuracy")


def _draw_gap(gap: Gap, axes: Axes) -> None:
    levels = marks.levels_of(gap["levels"])
    marks.band(axes, levels, [level["classic"] for level in gap["levels"]], marks.COLORS[6])
    marks.band(axes, levels, [level["fresh"] for level in gap["levels"]], marks.RIGHT)
    marks.level_axis(axes, gap["levels"])
    marks.share_axis(axes, "accuracy")


def _draw_ks(group: list[Series], axes: Axes) -> None:
    for each in group:
        draws = each.curve["by_k"]
        ks = [draw["k"] for draw in draws]
        marks.band(axes, ks, [draw["pass_at_k"] for draw in draws], each.color)
        marks.band(axes, ks, [d["pass_all_k"] for d in draws], each.color, ls="--", marker="")
    axes.set_xlabel("samples (k)")
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    marks.share_axis(axes, "items passed")


def _draw_budgets(group: list[Series], axes: Axes) -> None:
    axes.set_xscale("log")
    for each in group:
        draws = each.curve["by_k"]
        costs = [draw["output_tokens"] or 0 for draw in draws]
        marks.band(axes, costs, [draw["pass_at_k"] for draw in draws], each.color)
    axes.set_xlabel("output tokens per item")
    marks.log_ticks(axes.xaxis)
    marks.share_axis(axes, "pass@k")
