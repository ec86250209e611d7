"""The option that says how close two models must be to count as equal."""

import click

from unseen.cli._options import finite
from unseen.report.comparisons import MARGIN

option = click.option(
    "--margin",
    type=click.FloatRange(0, 100, min_open=True),
    callback=finite,
    default=MARGIN,
    show_default=True,
    metavar="POINTS",
    help="Call two models equal when their accuracies are shown to be this close.",
)
