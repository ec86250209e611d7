"""Opens a file as text, in the encoding that it turns out to have."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

from unseen._types import InputError

Source = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet or a zip archive: save it as CSV",
    b"\xd0\xcf\x11\xe0": "a spreadsheet: save it as CSV",
    b"\x1f\x8b": "compressed: unpack it first",
    b"PAR1": "a Parquet file: save it as JSON Lines",
}


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    """Bytes that aren't UTF-8 nearly always come from Excel, which saves Windows-1252."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("unseen.cp1252", _as_windows_text)


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if len(head) > 1 and (head[0] == 0) != (head[1] == 0):
        return "utf-16-le" if head[0] else "utf-16-be"
    return "utf-8-sig"


@contextmanager
def open_text(source: Source) -> Iterator[TextIO]:
    """Open a path, or standard input for "-". Line endings stay as they are."""
    with ExitStack() as stack:
        try:
            raw = sys.stdin.buffer if source == "-" else stack.enter_context(open(source, "rb"))
            buffered = io.BufferedReader(raw)  # type: ignore[type-var]
            head = buffered.peek(4)[:4]
        except OSError as error:
            raise InputError(f"can't read {source}: {error.strerror}") from error
        for magic, kind in _NOT_TEXT.items():
            if head.startswith(magic):
                raise InputError(f"{source} is {kind}")
        encoding = _encoding(head)
        errors = "unseen.cp1252" if encoding == "utf-8-sig" else "replace"
        yield stack.enter_context(io.TextIOWrapper(buffered, encoding, errors, newline=""))
