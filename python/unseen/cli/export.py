"""`unseen export`."""

import shutil
import tempfile
from pathlib import Path

import click

from unseen.cli import _connect

_TABLES = ("csv", "parquet")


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
    type=click.Choice(["bundle", *_TABLES]),
    help="[default: csv or parquet for a FILE that ends so, else bundle]",
)
@_connect.options
def command(
    evaluation: str, output: str, form: str | None, connection: _connect.Connection
) -> None:
    """Write a finalised evaluation as a bundle that `unseen audit` checks, or as a table."""
    from unseen.report.spreadsheet import write_csv, write_parquet

    form = form or next((kind for kind in _TABLES if output.lower().endswith(f".{kind}")), None)
    connection.refuse_to_overwrite(output)
    # A failed call must leave FILE as it was.
    with connection.client(create=False) as client, tempfile.TemporaryDirectory() as folder:
        run, draft = client.get_evaluation(evaluation), Path(folder, "export")
        if form == "csv":
            # Excel needs the BOM to read UTF-8.
            with draft.open("w", encoding="utf-8-sig", newline="") as table:
                write_csv(run, table)
        elif form == "parquet":
            with draft.open("wb") as columns:
                write_parquet(run, columns)
        else:
            run.export(draft)
        with draft.open("rb") as source, click.open_file(output, "wb") as file:
            shutil.copyfileobj(source, file)
