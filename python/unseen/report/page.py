"""Writes a report as one HTML file that needs nothing else."""

import base64
import json
from typing import Any

import jinja2
from markupsafe import Markup

from unseen import __version__
from unseen.probe import sentences
from unseen.report import (
    comparisons,
    figures,
    findings,
    marks,
    season,
    trees,
    wording,
)
from unseen.report.charts import inline_svg
from unseen.report.errors import OUTCOME_COLORS
from unseen.report.gathering import Report

_LONGEST_TEXT = 12_000


def html(report: Report, margin: float = comparisons.MARGIN) -> str:
    page = "leaderboard" if report.leaderboard else "report" if report.summaries else "probe"
    return environment().get_template(f"{page}.html").render(values(report, margin))


def environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("unseen.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    environment.filters |= {"shortened": _shortened, "setting": _setting, "base64": _base64}
    environment.globals |= {
        "say": wording,
        "findings": findings,
        "season_words": season,
        "probe_words": sentences,
        "svg": lambda panel, name: Markup(inline_svg(panel, name)),
        "outcome_colors": OUTCOME_COLORS,
        "search_faults": trees.FAULTS,
        "comparisons": comparisons,
        "tag": marks.tag,
        "version": __version__,
    }
    return environment


def values(report: Report, margin: float = comparisons.MARGIN) -> dict[str, Any]:
    """What the templates are given."""
    names = wording.run_names(report.summaries)
    return {
        "report": report,
        "names": names,
        "colors": dict(zip(names, marks.colors(), strict=False)),
        "many": len(names) > figures.FEW,
        "margin": margin,
    }


def _shown(value: Any) -> Any:
    return wording.printable(value) if type(value) is str else value


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_TEXT:
        return text
    half, left_out = _LONGEST_TEXT // 2, len(text) - _LONGEST_TEXT
    return f"{text[:half]}\n\n[{left_out:,} characters left out of this page]\n\n{text[-half:]}"


def _setting(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
