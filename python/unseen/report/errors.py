"""Figures of how and where a model fails."""

from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes

from unseen._results import FirstErrors, Point, Summary
from unseen.report import marks
from unseen.report.charts import FAINT, Chart, Key
from unseen.report.marks import Series

OUTCOME_COLORS = {
    "solved": marks.RIGHT,
    "illegal": marks.WRONG,
    "wrong": "#f0a35e",
    "abbreviated": "#8e6bbf",
    "truncated": "#4c9bd4",
    "malformed": "#8c6d46",
    "no_answer": "#59616e",
    "refused": "#d98cb3",
    "error": "#1c2330",
    "missing": "#b8bec8",
    "skipped": FAINT,
}


def outcomes(summaries: Sequence[Summary]) -> Iterator[Chart]:
    found = marks.series(summaries)
    seen = {name for each in found for point in each.points for name in _outcomes(point)}
    yield Chart(
        "outcomes",
        "Outcomes by level",
        "Every sample is counted. Breaking a rule, leaving steps out and running out of tokens "
        "are different findings.",
        marks.apart(found, _draw_outcomes),
        [Key(name, color, "block") for name, color in OUTCOME_COLORS.items() if name in seen],
    )


def illegal_moves(summaries: Sequence[Summary]) -> Iterator[Chart]:
    found = [each for each in marks.series(summaries) if _first_errors(each)]
    yield Chart(
        "first-illegal-move",
        "The first illegal move",
        "Among the samples that break a rule: the median, the quartiles and the full range.",
        marks.overlaid(found, _draw_first_errors),
        marks.run_keys(found),
    )
    yield Chart(
        "move-error-rate",
        "Errors per move",
        "First illegal moves over all the moves played up to them. A flat line means that longer "
        "plans fail only for being longer. A triangle is the upper bound where none was illegal.",
        marks.overlaid(found, _draw_error_rates),
        marks.run_keys(found),
    )


def _first_errors(each: Series) -> dict[int, FirstErrors]:
    return each.by_level(lambda point: point["first_errors"])


def _outcomes(point: Point) -> dict[str, int]:
    return {"skipped": 1} if point["skipped"] else point["outcomes"]


def _draw_outcomes(each: Series, axes: Axes) -> None:
    for point in each.points:
        counts, bottom = _outcomes(point), 0.0
        left, right = point["level"] - 0.4, point["level"] + 0.4
        for name in filter(counts.__contains__, OUTCOME_COLORS):
            top = bottom + counts[name] / sum(counts.values())
            corners = [left, right, right, left], [bottom, bottom, top, top]
            axes.fill(*corners, color=OUTCOME_COLORS[name], linewidth=0)
            bottom = top
    marks.level_axis(axes, each.points)
    marks.share_axis(axes, "samples")


def _draw_first_errors(group: list[Series], axes: Axes) -> None:
    axes.set_yscale("log")
    width = 0.7 / len(group)
    for place, each in enumerate(group):
        errors = _first_errors(each)
        xs = [level - 0.35 + width * (place + 0.5) for level in errors]
        quartiles = (found["quartiles"] for found in errors.values())
        least, lower, median, upper, most = zip(*quartiles, strict=True)
        axes.vlines(xs, least, most, color=each.color, linewidth=0.8)
        axes.vlines(xs, lower, upper, color=each.color, linewidth=4, alpha=0.45)
        axes.plot(xs, median, "o", color=each.color, markersize=4)
    axes.set_ylim(0.8, max(axes.get_ylim()[1], 5))
    axes.set_ylabel("move number")
    marks.log_ticks(axes.yaxis)
    marks.level_axis(axes, [point for each in group for point in each.points])


def _draw_error_rates(group: list[Series], axes: Axes) -> None:
    axes.set_yscale("log")
    for each in group:
        rates, erring = each.by_level(lambda point: point["move_error_rate"]), _first_errors(each)
        marks.band(axes, list(erring), [rates[level] for level in erring], each.color)
        clean = [level for level in rates if level not in erring]
        bounds = [rates[level]["high"] for level in clean]
        axes.plot(clean, bounds, "v", color=each.color, mfc="white")
    axes.set_ylabel("errors per 1,000 moves")
    marks.log_ticks(axes.yaxis, lambda rate: marks.compact(rate * 1000))
    marks.level_axis(axes, [point for each in group for point in each.points])
