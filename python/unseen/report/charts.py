"""A figure as panels and a legend, and its two forms: inline SVG, and a file for a paper."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from xml.etree import ElementTree

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

INK, MUTED, FAINT = "#1c2330", "#5d6675", "#e4e7ec"
_PANEL = (3.5, 2.6)
"""Inches: one column of a two-column paper."""
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "font.size": 8.5,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "hatch.linewidth": 0.6,
    "lines.linewidth": 1.5,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,
    "svg.hashsalt": "unseen",
    "text.color": INK,
    # A model's name may hold dollar signs, and must not be read as a formula.
    "text.parse_math": False,
    "text.usetex": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "ytick.major.size": 0,
    "ytick.minor.size": 0,
}


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    label: str
    color: str = MUTED
    mark: Literal["line", "dashed", "block", "hatch", "ring", "diamond", "down", "cross"] = "line"


@dataclass(frozen=True)
class Panel:
    title: str
    draw: Callable[[Axes], None]
    rows: int = 0
    """For a panel that has a named row for each run, and grows with them."""

    @property
    def size(self) -> tuple[float, float]:
        """In inches, on paper."""
        return (4.6, 0.75 + 0.17 * self.rows) if self.rows else _PANEL


@dataclass(frozen=True)
class Chart:
    name: str
    """The file's name, and the anchor on the page."""
    title: str
    caption: str
    panels: Sequence[Panel]
    legend: Sequence[Key] = ()
    folded: bool = False
    """The page shows it only when asked."""


def inline_svg(panel: Panel, name: str) -> str:
    """One panel, so that the page can reflow a figure. `name` keeps its ids apart from others'."""
    with _styled({"svg.fonttype": "none"}):
        if panel.rows:
            figure = Figure(figsize=panel.size, layout="constrained")
            panel.draw(figure.add_subplot())
        else:
            figure = Figure(figsize=(3.8, 2.45))
            panel.draw(figure.add_axes((0.155, 0.175, 0.83, 0.79)))
        text = io.StringIO()
        figure.savefig(text, format="svg", transparent=True)
    root = ElementTree.fromstring(text.getvalue())
    for element in list(root.iter()):
        element.tag = _local(element.tag)
        element[:] = [child for child in element if _local(child.tag) not in ("metadata", "style")]
        element.text, element.tail = (element.text or "").strip(), None
        element.attrib = {
            _local(key): _scoped(_local(key), value, name) for key, value in element.items()
        }
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": panel.title}
    return ElementTree.tostring(root, encoding="unicode")


def save(chart: Chart, folder: Path, formats: Sequence[str]) -> None:
    columns = min(len(chart.panels), 2 if len(chart.panels) == 4 else 3)
    rows = math.ceil(len(chart.panels) / columns)
    width, height = max(panel.size for panel in chart.panels)
    longest = max((len(key.label) for key in chart.legend), default=0)
    across = max(1, int(columns * width / (0.6 + 0.07 * longest)))
    legend_height = 0.2 * math.ceil(len(chart.legend) / across)
    with _styled({}):
        size = (width * columns, height * rows + legend_height)
        figure = Figure(figsize=size, layout="constrained")
        for index, panel in enumerate(chart.panels):
            axes = figure.add_subplot(rows, columns, index + 1)
            axes.set_title(textwrap.fill(panel.title, 38))
            panel.draw(axes)
        if chart.legend:
            handles, labels = map(_handle, chart.legend), [key.label for key in chart.legend]
            figure.legend(
                list(handles), labels, loc="outside lower center", ncols=across, frameon=False
            )
        for extension in formats:
            figure.savefig(folder / f"{chart.name}.{extension}", dpi=200)


@contextmanager
def _styled(more: dict[Any, Any]) -> Iterator[None]:
    with matplotlib.rc_context(_STYLE | more), warnings.catch_warnings():
        # A name in another script is the browser's to draw.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _scoped(attribute: str, value: str, name: str) -> str:
    if attribute == "id":
        return f"{name}-{value}"
    if attribute == "style":
        # The page's own font takes over.
        value = re.sub(r"font-family: [^;]*;?", "", value)
    return re.sub(r"(^|url\()#", rf"\1#{name}-", value)


def _handle(key: Key) -> Artist:
    if key.mark == "block":
        return Patch(facecolor=key.color)
    if key.mark == "hatch":
        return Patch(facecolor="none", edgecolor=key.color, hatch="////", linewidth=0)
    styles: dict[str, dict[str, Any]] = {
        "line": {"linestyle": "-"},
        "dashed": {"linestyle": "--"},
        "ring": {"marker": "o", "markerfacecolor": "white"},
        "diamond": {"marker": "D"},
        "down": {"marker": "v"},
        "cross": {"marker": "x"},
    }
    style: dict[str, Any] = {"linestyle": "none"} | styles[key.mark]
    return Line2D([], [], color=key.color, **style)
