"""What a runner can check and forecast of an adaptive run, before the service picks any level."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from unseen._catalog import find_variant
from unseen._spec import Cell
from unseen._types import InputError
from unseen.runner.forecast import Forecast, forecast
from unseen.runner.plan import Setup


def check(cells: Sequence[Cell], setup: Setup, sealed: bool) -> None:
    if sealed:
        raise InputError("--adaptive picks levels by the verdicts, which a sealed run withholds")
    if setup.stop_after_collapse:
        raise InputError("--adaptive picks the levels, so it can't go with --stop-after-collapse")
    for curve in _curves(cells):
        first = cells[curve[0]]
        if why := find_variant(first.puzzle, first.variant).why_not_adaptive(len(curve)):
            raise InputError(f"--adaptive can't take {first.puzzle} {first.variant}: {why}")


def forecasts(
    cells: Sequence[Cell], samples: int, setup: Setup, answered: Sequence[int] = ()
) -> tuple[list[Forecast], list[Forecast]]:
    """A forecast for each cell, as if all `samples` went there, and the bounds for each puzzle.

    `answered` counts, by cell, the samples that need no call.
    """
    each: list[Forecast] = []
    bounds = []
    for curve in _curves(cells):
        left = max(samples - sum(answered[index] for index in curve if answered), 0)
        own = [forecast(cells[index]._replace(items=1), left, setup) for index in curve]
        each += own
        bounds.append(_bounds(own))
    return each, bounds


def _bounds(levels: Sequence[Forecast]) -> Forecast:
    """Takes the lower bounds from the cheapest level, and the upper ones from the costliest."""
    return replace(
        max(levels, key=lambda each: each.calls),
        level=min(each.level for each in levels),
        top_level=max(each.level for each in levels),
        input_tokens=max(each.input_tokens for each in levels),
        least_output_tokens=min(each.least_output_tokens for each in levels),
        over_cap=next((each.over_cap for each in levels if each.over_cap), None),
    )


def _curves(cells: Sequence[Cell]) -> list[list[int]]:
    curves = defaultdict(list)
    for index, cell in enumerate(cells):
        curves[cell.puzzle, cell.variant, repr(sorted(cell.parameters.items()))].append(index)
    return list(curves.values())
