"""Attempts as a table: Parquet, or CSV in which no text can turn into a formula."""

import csv
from collections.abc import Iterator
from typing import Any, BinaryIO, TextIO

from unseen._files import parquet
from unseen.client import Evaluation, _rows
from unseen.report.table_files import csv_cell

# The name that `unseen import` and `unseen verify` read.
_REPLY = "response"
_COLUMNS = _rows.columns(_REPLY)


def write_csv(evaluation: Evaluation, file: TextIO) -> None:
    csv.writer(file).writerow(_COLUMNS)
    # Quoted, a semicolon or tab stays in its cell when a spreadsheet splits on those too.
    writer = csv.DictWriter(file, _COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    for row in _each_row(evaluation):
        writer.writerow({name: csv_cell(value) for name, value in row.items()})


def write_parquet(evaluation: Evaluation, file: BinaryIO) -> None:
    parquet.write_parquet(file, _COLUMNS, _each_row(evaluation))


def _each_row(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    return _rows.of(evaluation, evaluation.items(), evaluation.attempts(), _REPLY)
