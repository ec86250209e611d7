"""Which figures a report holds, in their order."""

from collections.abc import Callable, Iterator, Sequence

from unseen._results import Comparison, Summary
from unseen.report import accuracy, cost, errors, standings, thinking
from unseen.report.charts import Chart
from unseen.report.wording import run_names

FIGURES: tuple[Callable[[Sequence[Summary]], Iterator[Chart]], ...] = (
    accuracy.generalisation,
    cost.against_cost,
    errors.outcomes,
    thinking.effort,
    thinking.candidates,
    errors.illegal_moves,
    accuracy.by_length,
    accuracy.by_draws,
)
"""Each draws the summaries, after the headline figures. A chart without panels is left out."""


def charts(summaries: Sequence[Summary], comparisons: Sequence[Comparison]) -> list[Chart]:
    found = [
        *accuracy.by_level(summaries),
        *standings.differences(comparisons, run_names(summaries)),
        *(chart for figure in FIGURES for chart in figure(summaries)),
    ]
    return [chart for chart in found if chart.panels]
