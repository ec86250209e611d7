"""Reads a small CSV or TSV file whole."""

import csv
import io
import re
from collections import Counter

from unseen._files.text import Source, open_text
from unseen._types import InputError

DELIMITERS = ",;\t|"
MAX_TABLE_CHARACTERS = 16 << 20

_AFTER_FIRST_CELL = re.compile(f'^(?:"[^"\n]*"|[^\n{DELIMITERS}]*) *([{DELIMITERS}])', re.MULTILINE)


def read_table(source: Source) -> list[list[str]]:
    """Every row as its cells, empty rows too, so that a row's place is its number in the sheet."""
    with open_text(source) as file:
        text = file.read(MAX_TABLE_CHARACTERS + 1)
    if len(text) > MAX_TABLE_CHARACTERS:
        raise InputError(f"{source} is longer than the limit of {MAX_TABLE_CHARACTERS} characters")
    text = re.sub("\r\n?", "\n", text).replace("\ufeff", "").rstrip("\x1a")
    # Excel's own hint at the delimiter is no row.
    text = re.sub(r"\Asep=.\n", "\n", text)
    found = Counter(_AFTER_FIRST_CELL.findall(text))
    delimiter = max(DELIMITERS, key=found.__getitem__)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        if delimiter == "\t":
            # Tab-separated files often leave quotes as they are.
            return [line.split("\t") for line in text.removesuffix("\n").split("\n")]
        raise InputError(f"{source}, line {reader.line_num}: bad quoting ({error})") from error
