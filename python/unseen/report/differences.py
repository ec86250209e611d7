"""Figures of the paired difference between two models, level by level."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from matplotlib.axes import Axes

from unseen._results import ComparedPoint, Comparison
from unseen.report import marks
from unseen.report import wording as say
from unseen.report.charts import INK, MUTED, Chart, Key, Panel
from unseen.report.comparisons import regime_words

_SHADES = {
    "both_solve": "#fdf0c8",
    "first_ahead": "#d3e7f5",
    "second_ahead": "#e6dcf2",
    "both_collapse": "#f9dcdc",
}


def by_level(comparisons: Sequence[Comparison], names: dict[str, str]) -> Iterator[Chart]:
    for number, comparison in enumerate(comparisons, 1):
        first, second = (names[comparison[side]["evaluation"]] for side in ("first", "second"))
        seen = {point["regime"] for point in comparison["points"]}
        doubted = any(point["leader"] == "undetermined" for point in comparison["points"])
        yield Chart(
            f"difference-{number}",
            f"{first} against {second}",
            "The paired difference in accuracy on the same items, with its 95% interval. Shading "
            "marks a regime where the data shows one.",
            [
                Panel(name, partial(_draw_difference, list(points)))
                for name, points in groupby(comparison["points"], say.curve_name)
            ],
            [
                Key(f"{first} minus {second}", INK),
                *(
                    Key(regime_words(regime, first, second), shade, "block")
                    for regime, shade in _SHADES.items()
                    if regime in seen
                ),
                *[Key("no conclusion: samples with no full answer", MUTED, "hatch")] * doubted,
            ],
        )


def _draw_difference(points: list[ComparedPoint], axes: Axes) -> None:
    for point in points:
        if shade := _SHADES.get(point["regime"]):
            axes.axvspan(point["level"] - 0.5, point["level"] + 0.5, color=shade, lw=0, zorder=0)
        if point["leader"] == "undetermined":
            ends = point["level"] - 0.5, point["level"] + 0.5
            axes.axvspan(*ends, fill=False, ec=MUTED, alpha=0.5, hatch="////", lw=0, zorder=0)
    estimates = [marks.estimate_of(point["difference"], point) for point in points]
    marks.band(axes, marks.levels_of(points), estimates, INK)
    marks.level_axis(axes, points)
    marks.points_axis(axes, "difference, in points")
