"""`unseen import`."""

import json
from functools import partial

import click

from unseen._catalog import VARIANTS
from unseen.cli import _connect, _markers
from unseen.runner.service import Service


@click.command("import")
@click.argument("file")
@click.option("--model", help="Put all rows in one evaluation of this model.")
@click.option("--label", help="Tells apart runs of one model.")
@click.option(
    "--variant",
    type=click.Choice(VARIANTS),
    help="For rows that don't say.  [default: classic for a level's one famous instance]",
)
@click.option(
    "--starts-in-thinking", is_flag=True, help="Each reply starts inside an opened thinking tag."
)
@_markers.option
@click.option("--skip-bad-rows", is_flag=True, help="Import the good rows even if some are bad.")
@click.option("--json", "as_json", is_flag=True, help="Print each summary as a line of JSON.")
@_connect.options
def command(
    file: str,
    model: str | None,
    label: str | None,
    variant: str | None,
    starts_in_thinking: bool,
    markers: tuple[str, ...],
    skip_bad_rows: bool,
    as_json: bool,
    connection: Service,
) -> None:
    """Grade a file of past replies, and store it as an imported evaluation.

    FILE is as for `unseen verify`, or - for standard input. Each value in its model column gets an
    evaluation, and rows with the same instance become samples of one item.
    """
    from unseen.cli._tables import print_line, print_summary
    from unseen.runner.importing import ImportPlan, read_entries, store

    plan = ImportPlan(file, model, variant, starts_in_thinking, skip_bad_rows)
    tell = partial(click.echo, err=True)
    by_model = read_entries(plan, tell)
    with connection.client() as client:
        for run in store(client, by_model, label, tell, markers):
            summary = run.summary().to_dict()
            if as_json:
                click.echo(json.dumps(summary))
            else:
                print_summary(summary)
                print_line()
