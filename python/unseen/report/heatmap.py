"""Accuracy by level for many models, a row each, where their curves would be a tangle."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex

from unseen._results import Summary
from unseen.report import marks
from unseen.report import wording as say
from unseen.report.charts import INK, Chart, Key
from unseen.report.marks import Series

_DOUBT = "#c77700"
_MANY_UNANSWERED = 0.1
_LONGEST_NAME = 26


def by_level(summaries: Sequence[Summary]) -> Iterator[Chart]:
    found = marks.series(summaries)
    keys = [Key(say.percent(share), _shade(share), "block") for share in (0, 0.25, 0.5, 0.75, 1)]
    keys.append(Key("collapse level", INK, "diamond"))
    if any(say.unanswered(point) > _MANY_UNANSWERED for each in found for point in each.tried):
        keys.append(Key(f"over {_MANY_UNANSWERED:.0%} with no full answer", _DOUBT, "hatch"))
    curves = [say.curve_name(each.curve) for each in found]
    yield Chart(
        "accuracy-grid",
        "Accuracy by model and level",
        "The darker, the more is solved; a blank level was not run. A diamond marks where a "
        "non-increasing fit crosses 50%, on its 95% interval.",
        [replace(panel, rows=curves.count(panel.title)) for panel in marks.overlaid(found, _draw)],
        keys,
    )


def _shade(accuracy: float) -> str:
    return to_hex(colormaps["Blues"](0.08 + 0.62 * accuracy))


def _short(name: str) -> str:
    """Names tend to differ at their ends."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _draw(group: list[Series], axes: Axes) -> None:
    levels = sorted({point["level"] for each in group for point in each.points})
    cells = [(row, point) for row, each in enumerate(group) for point in each.tried]
    square = np.array([(-0.5, -0.46), (0.5, -0.46), (0.5, 0.46), (-0.5, 0.46)])
    boxes = [square + np.array([levels.index(point["level"]), row]) for row, point in cells]
    shades = [_shade(point["accuracy"]) for _, point in cells]
    axes.add_collection(PolyCollection(boxes, facecolors=shades, linewidths=0))
    doubted = [
        box
        for box, (_, point) in zip(boxes, cells, strict=True)
        if say.unanswered(point) > _MANY_UNANSWERED
    ]
    axes.add_collection(PolyCollection(doubted, fc="none", ec=_DOUBT, hatch="////", lw=0))
    for row, each in enumerate(group):
        if (found := each.collapse) and found["level"] is not None and not found["cut_off"]:
            at = [found["low"] or levels[0], found["level"], found["high"] or levels[-1]]
            xs = np.interp(at, levels, range(len(levels)))
            axes.plot(
                xs, [row] * 3, "D-", markevery=[1], color=INK, lw=0.9, ms=4.5, mec="w", mew=0.5
            )
    every = 1 + len(levels) // 14
    axes.set_xticks(range(0, len(levels), every), map(str, levels[::every]))
    axes.set_yticks(range(len(group)), [_short(each.run) for each in group], fontsize=8, color=INK)
    axes.set(xlim=(-0.5, len(levels) - 0.5), ylim=(len(group) - 0.5, -0.5), xlabel="level")
    axes.grid(False)
