"""Which figures a report holds, in their order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from unseen._results import Comparison, Summary
from unseen.report import accuracy, checkpoints, cost, differences, errors, heatmap, thinking
from unseen.report.charts import Chart
from unseen.report.ranks import Group
from unseen.report.wording import run_names

FEW = 4
"""With more runs than this, the page shows the figures that compare them, and folds the rest."""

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


def charts(
    summaries: Sequence[Summary], comparisons: Sequence[Comparison], groups: Sequence[Group]
) -> list[Chart]:
    across = [*checkpoints.by_step(summaries), *cost.of_models(summaries, groups)]
    by_level = list(accuracy.by_level(summaries))
    details = [
        *differences.by_level(comparisons, run_names(summaries)),
        *(chart for figure in FIGURES for chart in figure(summaries)),
    ]
    if len(summaries) <= FEW:
        found = [*by_level, *across, *details]
    else:
        folded = (replace(chart, folded=True) for chart in by_level + details)
        found = [*heatmap.by_level(summaries), *across, *folded]
    return [chart for chart in found if chart.panels]
