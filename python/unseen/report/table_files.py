"""A table as CSV and as LaTeX, in which no name can turn into a formula or a command."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from unseen._files.formulas import guarded
from unseen.report.wording import printable

Value = str | float | None

_TEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        # In braces, these start no ligature and no optional argument.
        **{sign: f"{{{sign}}}" for sign in "[]*`'\""},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_TEXT_COLUMNS = ("Model", "Note")


@dataclass(frozen=True)
class TextTable:
    """A table whose cells are already formatted for a reader."""

    columns: list[str]
    bodies: list[tuple[str, list[list[str]]]]
    """Each has a title, which may be empty, and its rows."""
    notes: list[str]


def csv_cell(value: object) -> object:
    """Text is made safe to open in a spreadsheet. Other values stay as they are."""
    return guarded(printable(value)) if isinstance(value, str) else value


def as_csv(rows: Sequence[Mapping[str, Value]]) -> str:
    """It starts with a byte order mark, without which Excel doesn't read UTF-8."""
    columns, text = list(dict.fromkeys(name for row in rows for name in row)), io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    lines: list[Sequence[Value]] = [columns, *([row.get(name) for name in columns] for row in rows)]
    for values in lines:
        writer.writerow(map(csv_cell, values))
    return f"\ufeff{text.getvalue()}"


def as_latex(words: TextTable) -> str:
    """A `tabular` that needs no package, with its notes in a comment for the caption."""
    alignment = "".join("l" if name in _TEXT_COLUMNS else "r" for name in words.columns)
    lines = [f"% {_tex(note)}" for note in words.notes]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", _tex_row(words.columns), r"\hline"]
    for title, rows in words.bodies:
        if title:
            lines.append(rf"\multicolumn{{{len(alignment)}}}{{l}}{{\emph{{{_tex(title)}}}}} \\")
        lines += [*map(_tex_row, rows), r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def _tex_row(cells: Sequence[str]) -> str:
    return " & ".join(map(_tex, cells)) + r" \\"


def _tex(text: str) -> str:
    return " ".join(printable(text).split()).translate(_TEX).replace("--", "-{}-{}")
