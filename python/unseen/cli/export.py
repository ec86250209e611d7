"""`unseen export`."""

import shutil
import tempfile
from pathlib import Path

import click

from unseen.cli import _connect


@click.command()
@click.argument("evaluation")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False),
    help="A file, or - to print it.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["bundle", "csv"]),
    help="[default: csv for a FILE that ends in .csv, else bundle]",
)
@_connect.options
def command(
    evaluation: str, output: str, form: str | None, connection: _connect.Connection
) -> None:
    """Write a finalised evaluation as a bundle that `unseen audit` checks, or attempts as CSV."""
    from unseen.report.spreadsheet import write_csv

    connection.refuse_to_overwrite(output)
    # A failed call must leave FILE as it was.
    with connection.client(create=False) as client, tempfile.TemporaryDirectory() as folder:
        run, draft = client.get_evaluation(evaluation), Path(folder, "export")
        if form == "csv" or (form is None and output.lower().endswith(".csv")):
            # Excel needs the BOM to read UTF-8.
            with draft.open("w", encoding="utf-8-sig", newline="") as table:
                write_csv(run, table)
        else:
            run.export(draft)
        with draft.open("rb") as source, click.open_file(output, "wb") as file:
            shutil.copyfileobj(source, file)
