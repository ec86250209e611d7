"""`unseen export`."""

import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from unseen import InputError
from unseen.cli import _connect
from unseen.runner.service import Service

if TYPE_CHECKING:
    from unseen.client import Evaluation

_TABLES = ("csv", "parquet")


@click.command()
@click.argument("evaluation", metavar="EVALUATION | ITEM_SET")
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
def command(evaluation: str, output: str, form: str | None, connection: Service) -> None:
    """Write a finalised evaluation as a bundle that `unseen audit` checks, or as a table.

    A retired shared set gives one bundle of all its entries and its ranking.
    """
    from unseen.client._ids import names_a_set

    form = form or next((kind for kind in _TABLES if output.lower().endswith(f".{kind}")), None)
    connection.refuse_to_overwrite(output)
    # A failed call must leave FILE as it was.
    with connection.client(create=False) as client, tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "export")
        if names_a_set(client, evaluation):
            if form in _TABLES:
                raise InputError(
                    "a table holds the attempts of one evaluation: name one, not a set"
                )
            client.export_item_set(evaluation, draft)
            entries = client.leaderboard(evaluation).entries
            deleted = [entry.evaluation_id for entry in entries if entry.replies_deleted]
        else:
            run = client.get_evaluation(evaluation)
            _write(run, form, draft)
            deleted = [run.id] if run.replies_delete_time else []
        with draft.open("rb") as source, click.open_file(output, "wb") as file:
            shutil.copyfileobj(source, file)
    for each in deleted:
        click.echo(f"The replies of {each} were deleted, so the file lacks them.", err=True)


def _write(run: "Evaluation", form: str | None, path: Path) -> None:
    from unseen.report.spreadsheet import write_csv, write_parquet

    if form == "csv":
        # Excel needs the BOM to read UTF-8.
        with path.open("w", encoding="utf-8-sig", newline="") as table:
            write_csv(run, table)
    elif form == "parquet":
        with path.open("wb") as columns:
            write_parquet(run, columns)
    else:
        run.export(path)
