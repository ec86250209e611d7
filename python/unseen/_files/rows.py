"""Streams the records of a JSON Lines, JSON or CSV file. A bad record spoils no other."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple, TextIO

from unseen._files.formulas import unguarded
from unseen._files.tables import DELIMITERS
from unseen._files.text import Source, open_text
from unseen._types import InputError

MAX_ROW_CHARACTERS = 200 << 20

_CHUNK = 1 << 16
_KEY_COLUMNS = {"puzzle", "instance", "fingerprint"}
# These tell a file of our own export, which guards its cells against spreadsheets.
_EXPORT_COLUMNS = {"evaluation", "fingerprint", "valid_steps"}
_LINES_BEFORE_HEADER = 20
_PADDING = " \t\r\n\ufeff\x1a\xa0"
_JSON_TOKEN = re.compile(r'"(?:[^"\\\r\n]++|\\.?)*+"?|[\[\]{},]|\r\n?|\n')
_FENCE = re.compile(r"(`{3,}|~{3,}) ?\w{0,12}")
_TOO_LONG = f"the row is longer than the limit of {MAX_ROW_CHARACTERS} characters"


class Row(NamedTuple):
    """A record and the line it starts on. It has either fields or a problem."""

    line: int
    fields: dict[str, Any] | None
    problem: str | None = None


def read_rows(source: Source) -> Iterator[Row]:
    """The records of a path, or of standard input for "-". The content tells the format."""
    with open_text(source) as file:
        number = 1
        passed: list[str] = []
        lines = iter(lambda: file.readline(MAX_ROW_CHARACTERS), "")
        while len(passed) <= _LINES_BEFORE_HEADER:
            line = file.readline(_CHUNK)
            opening = line.strip(_PADDING)
            # A chat wraps a file in a code fence, often after a few words.
            if _FENCE.fullmatch(opening) or (line and not opening and not passed):
                number, passed = number + len(passed) + 1, []
                continue
            if not passed and (opening == "{" or re.match(r"\[\s*(\{|\]?$)", opening)):
                yield from _json_values(line, file, number)
                return
            if len(line) == _CHUNK and not line.endswith("\n"):
                line += file.readline(MAX_ROW_CHARACTERS)
            if not line and passed:
                break
            passed.append(line)
            if opening.startswith("{") or not line:
                yield from _json_lines(chain(passed, lines), number)
                return
            if header := _header(line):
                yield from _csv(lines, *header, number + len(passed))
                return
        raise InputError(
            f"{source} is not JSON Lines, a JSON array of objects, or CSV with a header row that "
            "has the columns puzzle and instance"
        )


def _content(text: str) -> str:
    """Empty for a blank line, and for one that closes a code fence."""
    text = text.strip(_PADDING)
    return "" if _FENCE.fullmatch(text) else text


def _record(line: int, text: str) -> Row:
    try:
        fields = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        return Row(line, None, f"not valid JSON: {error.msg} at column {error.colno}")
    except (ValueError, RecursionError):
        return Row(line, None, "not valid JSON: it nests too deeply, or has too long a number")
    if not isinstance(fields, dict):
        return Row(line, None, "not a JSON object")
    return Row(line, fields)


def _json_lines(lines: Iterable[str], number: int) -> Iterator[Row]:
    overflowing = False
    for line in lines:
        if len(line) >= MAX_ROW_CHARACTERS and not line.endswith(("\n", "\r")):
            overflowing = True
            continue
        if overflowing:
            yield Row(number, None, _TOO_LONG)
        elif text := _content(line):
            yield _record(number, text.removesuffix(","))
        number, overflowing = number + 1, False
    if overflowing:
        yield Row(number, None, _TOO_LONG)


def _json_values(buffer: str, file: TextIO, number: int) -> Iterator[Row]:
    """The elements of an array, or indented objects one after another, split at their brackets."""
    floor = int(buffer.lstrip(_PADDING).startswith("["))
    depth, start, scanned, first_line = 0, 0, 0, number
    while True:
        more = file.read(max(_CHUNK, len(buffer) - scanned))
        buffer, scanned, start = buffer[start:] + more, scanned - start, 0
        for match in _JSON_TOKEN.finditer(buffer, scanned):
            if more and match.end() == len(buffer):
                break  # The rest of this token may be in the next chunk.
            token, scanned = buffer[match.start()], match.end()
            if token in "\r\n":
                number += 1
            if depth <= floor and token != '"':
                if stray := _content(buffer[start : match.start()]):
                    yield _record(number - (token in "\r\n"), stray)
                opens = token in "[{" and depth == floor
                start, first_line = match.start() if opens else scanned, number
            depth += (token in "[{") - (token in "]}" and depth > 0)
            if depth == floor and token in "]}" and start < scanned:
                yield _record(first_line, buffer[start:scanned])
                start = scanned
        if len(buffer) - start > MAX_ROW_CHARACTERS:
            yield Row(first_line, None, f"{_TOO_LONG}, so the rest of the file is not read")
            return
        if not more:
            if depth or _content(buffer[start:]):
                yield Row(first_line, None, "not valid JSON: a bracket here is never closed")
            return


def _names(cells: Iterable[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip(_PADDING + '"').lower()) for cell in cells]


def _header(line: str) -> tuple[list[str], str] | None:
    for delimiter in DELIMITERS:
        names = _names(line.split(delimiter))
        if _KEY_COLUMNS.intersection(names):
            return names, delimiter
    return None


def _csv(lines: Iterable[str], names: list[str], delimiter: str, number: int) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    read = unguarded if _EXPORT_COLUMNS.issubset(names) else str
    while True:
        line = number + reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield Row(line, None, f"bad CSV quoting: {error}")
            continue
        if any(cell.strip(_PADDING) for cell in cells[len(names) :]):
            yield Row(line, None, f"{len(cells)} cells under {len(names)} columns: quote the text")
        elif _names(cell[:40] for cell in cells) == names:
            continue  # Files joined end to end repeat their header.
        elif any(map(_content, cells)):
            yield Row(line, dict(zip(names, map(read, cells), strict=False)))
