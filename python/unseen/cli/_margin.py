"""The option that says how close two models must be to count as equal."""

import math

import click

from unseen.report.comparisons import MARGIN


def _a_number(context: click.Context, parameter: click.Parameter, value: float) -> float:
    if math.isnan(value):
        raise click.BadParameter("it must be a number")
    return value


option = click.option(
    "--margin",
    type=click.FloatRange(0, 100, min_open=True),
    callback=_a_number,
    default=MARGIN,
    show_default=True,
    metavar="POINTS",
    help="Call two models equal when their accuracies are shown to be this close.",
)
