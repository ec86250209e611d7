"""The collapse level over the course of training."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from unseen._results import Summary
from unseen.report import marks
from unseen.report import wording as say
from unseen.report.charts import MUTED, Chart, Key
from unseen.report.marks import Series


@dataclass(frozen=True)
class _Checkpoint:
    series: Series
    step: int
    level: float
    """The collapse level, or the last level tried on the side where it lies."""
    marker: str


def by_step(summaries: Sequence[Summary]) -> Iterator[Chart]:
    found = [point for each in marks.series(summaries) if (point := _checkpoint(each))]
    if len({point.step for point in found}) < 2:
        return
    caption = "Each checkpoint's collapse level with its 95% interval."
    if any(point.marker != "o" for point in found):
        caption += " A triangle points to a collapse beyond the levels tried."
    stepped = [each for each in marks.series(summaries) if marks.step_of(each.summary) is not None]
    if any(each.collapse and not _checkpoint(each) for each in stepped):
        caption += " A level that is undetermined, or that cut-offs could explain, is left out."
    families = _families(found)
    colors = dict(zip(dict.fromkeys(families.values()), marks.colors(), strict=False))

    def draw(group: list[Series], axes: Axes) -> None:
        own = [point for point in found if any(point.series is each for each in group)]
        for family, color in colors.items():
            _draw([point for point in own if families[point.series.run] == family], color, axes)
        axes.set_xlabel("training step")
        axes.set_ylabel("collapse level")
        axes.yaxis.set_major_locator(MaxNLocator(7, integer=True))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(lambda value, _: marks.compact(value))

    legend = [Key(family, color) for family, color in colors.items()] * (len(colors) > 1)
    panels = marks.overlaid([point.series for point in found], draw)
    yield Chart("collapse-by-step", "Collapse level by training step", caption, panels, legend)


def _checkpoint(each: Series) -> _Checkpoint | None:
    step, found = marks.step_of(each.summary), each.collapse
    if step is None or not found or found["cut_off"] or found["status"] == "undetermined":
        return None
    if found["level"] is not None:
        return _Checkpoint(each, step, found["level"], "o")
    end, marker = (-1, "^") if found["status"] == "above" else (0, "v")
    return _Checkpoint(each, step, each.tried[end]["level"], marker)


def _families(found: Sequence[_Checkpoint]) -> dict[str, str]:
    """For each evaluation, the name of the training run that it seems to come from.

    Evaluations belong together if their names differ only by their step. If that groups none, the
    labels are tried in the same way, then the models' names, and last one group for all.
    """
    runs = {point.series.run: point for point in found}
    namings: tuple[Callable[[Series], str], ...] = (
        lambda each: each.run,
        lambda each: say.one_line(each.summary["label"]) or each.run,
        lambda each: say.one_line(each.summary["model"]),
        lambda each: "checkpoints",
    )
    for name in namings:
        families = {
            run: re.sub(rf"(?<!\d)0*{point.step}(?!\d)", "*", name(point.series))
            for run, point in runs.items()
        }
        places = {(families[run], point.step) for run, point in runs.items()}
        if len(set(families.values())) < len(places) == len(runs):
            return families
    return {run: run for run in runs}


def _draw(points: list[_Checkpoint], color: str, axes: Axes) -> None:
    points.sort(key=lambda point: point.step)
    axes.plot([p.step for p in points], [p.level for p in points], color=color, linewidth=1)
    for point in points:
        if point.marker == "o" and (found := point.series.collapse):
            tried = marks.levels_of(point.series.tried)
            ends = found["low"] or tried[0], found["high"] or tried[-1]
            axes.vlines(point.step, *ends, color=color, alpha=0.45)
        edge = color if point.marker == "o" else MUTED
        axes.plot(point.step, point.level, point.marker, color=color, markeredgecolor=edge)
