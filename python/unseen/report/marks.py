"""What the figures share: which curve goes in which panel and colour, scales, and intervals."""

import colorsys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex
from matplotlib.ticker import FixedLocator, LogLocator, MaxNLocator, NullLocator

from unseen._results import Collapse, Curve, Estimate, Interval, Level, Point, Summary
from unseen.report import wording as say
from unseen.report.charts import Key, Panel

# Okabe and Ito's colours, which people with any colour vision can tell apart.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a4c93", "#333333")
MOST_BANDS = 3
"""More runs than this in a panel are drawn without their bands, which would hide one another."""
_BAND = "band"
RIGHT, WRONG = "#1b9e77", "#d1495b"

T = TypeVar("T")


@dataclass(frozen=True)
class Series:
    """One curve of one evaluation."""

    summary: Summary
    index: int
    run: str
    color: str

    @property
    def curve(self) -> Curve:
        return self.summary["curves"][self.index]

    @property
    def points(self) -> list[Point]:
        return say.points_of(self.summary, self.index)

    @property
    def tried(self) -> list[Point]:
        return say.tried_points(self.summary, self.index)

    @property
    def collapse(self) -> Collapse | None:
        return say.collapse_of(self.summary, self.index)

    def by_level(self, value: Callable[[Point], T | None]) -> dict[int, T]:
        """The `value` of each point that was tried, leaving out those that have none."""
        return {point["level"]: found for point in self.tried if (found := value(point))}


def colors() -> Iterator[str]:
    """One for each run. Past the first few, hues go round by the golden angle and never repeat."""
    yield from COLORS
    for place in count():
        hue, lightness = (0.2 + place * 0.381966) % 1, (0.36, 0.55, 0.27)[place // 3 % 3]
        yield to_hex(colorsys.hls_to_rgb(hue, lightness, 0.62))


def tag(place: int) -> str:
    """A to Z, then AA: what stands for a run where its name won't fit."""
    rest, last = divmod(place, 26)
    return (tag(rest - 1) if rest else "") + chr(ord("A") + last)


def step_of(summary: Summary) -> int | None:
    """The training step. Its type is checked, as a caller's own settings may hold anything."""
    step = summary["settings"].get("step")
    return step if type(step) is int and 0 <= step < 2**63 else None


def series(summaries: Sequence[Summary]) -> list[Series]:
    names = say.run_names(summaries)
    return [
        Series(summary, index, names[summary["evaluation"]], color)
        for summary, color in zip(summaries, colors(), strict=False)
        for index in range(len(summary["curves"]))
    ]


def overlaid(found: Iterable[Series], draw: Callable[[list[Series], Axes], None]) -> list[Panel]:
    """A panel for each curve, holding every evaluation that has it."""
    groups: dict[str, list[Series]] = {}
    for each in found:
        groups.setdefault(say.curve_name(each.curve), []).append(each)

    def draw_legibly(group: list[Series], axes: Axes) -> None:
        draw(group, axes)
        if len(group) > MOST_BANDS:
            for each in [each for each in axes.collections if each.get_label() == _BAND]:
                each.remove()

    return [Panel(name, partial(draw_legibly, group)) for name, group in groups.items()]


def apart(found: Sequence[Series], draw: Callable[[Series, Axes], None]) -> list[Panel]:
    """A panel for each curve of each evaluation."""
    names = [say.curve_name(each.curve) for each in found]
    ordered = sorted(zip(names, found, strict=True), key=lambda pair: names.index(pair[0]))
    return [Panel(f"{name} · {each.run}", partial(draw, each)) for name, each in ordered]


def run_keys(found: Iterable[Series]) -> list[Key]:
    return list(dict.fromkeys(Key(each.run, each.color) for each in found))


def band(
    axes: Axes, xs: Sequence[float], estimates: Iterable[Estimate], color: str, **line: Any
) -> None:
    """A line through the estimates, over their intervals. A lone estimate gets a bar."""
    rows = [(each["value"], each["low"], each["high"]) for each in estimates]
    values, lows, highs = np.array(rows, dtype=float).reshape(-1, 3).T
    if len(xs) > 1:
        axes.fill_between(xs, lows, highs, color=color, alpha=0.13, linewidth=0, label=_BAND)
    else:
        axes.vlines(xs, lows, highs, color=color, alpha=0.5)
    marker: dict[str, Any] = {"marker": "o", "markersize": 4.5 if len(xs) <= 16 else 2.5}
    axes.plot(xs, values, color=color, **marker | line)


def estimate_of(value: float, interval: Interval) -> Estimate:
    return {"value": value, "low": interval["low"], "high": interval["high"], "count": 0}


def levels_of(points: Iterable[Level]) -> list[int]:
    return [point["level"] for point in points]


def level_axis(axes: Axes, points: Iterable[Level]) -> None:
    levels = sorted(set(levels_of(points)))
    axes.set_xlabel("level")
    axes.set_xlim(levels[0] - 0.6, levels[-1] + 0.6)
    few = all(12 * (b - a) > levels[-1] - levels[0] for a, b in pairwise(levels))
    axes.xaxis.set_major_locator(FixedLocator(levels) if few else MaxNLocator(8, integer=True))


def share_axis(axes: Axes, label: str) -> None:
    axes.set_ylabel(label)
    axes.set_ylim(-0.04, 1.04)
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])


def points_axis(axes: Axes, label: str) -> None:
    """For differences between shares."""
    axes.set_ylabel(label)
    axes.set_ylim(-1.04, 1.04)
    axes.set_yticks([-1, -0.5, 0, 0.5, 1], ["-100", "-50", "0", "+50", "+100"])
    axes.axhline(0, color="black", linewidth=0.6)


def compact(number: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:.3g}{suffix}"
    return f"{number:.3g}"


def log_ticks(axis: Axis, label: Callable[[float], str] = compact) -> None:
    """Plain labels for an axis that is on a log scale and has its data."""
    low, high = axis.get_view_interval()
    if high / low < 6:
        axis.set_major_locator(MaxNLocator(5, integer=bool(high > 1.5)))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 200 else (1,)))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(lambda value, _: label(value))
