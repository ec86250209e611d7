"""Opens a file as text, in the encoding that chardet finds.

chardet sees the start and then single lines. Given the whole, it would copy all of a large file or
pipe into memory, and would take UTF-8 with one stray byte for Windows-1252, which garbles every
other accented letter without an error.
"""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

from unseen._types import InputError

Source = str | os.PathLike[str]

_ENCODINGS = ("ascii", "cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LONGEST_PIECE = 1 << 20
_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet or a zip archive: save it as CSV",
    b"\xd0\xcf\x11\xe0": "a spreadsheet: save it as CSV",
    b"\x1f\x8b": "compressed: unpack it first",
    b"SQLite format 3": "a database: give it as --db",
    b"%PDF-": "a PDF file",
    b"PAR1": "a Parquet file: save it as JSON Lines",
}


def _encoding(sample: bytes) -> str:
    import chardet

    found = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    return found["encoding"] or "cp1252"  # It names none for text with control characters.


class _AsUtf8(io.RawIOBase):
    """Recodes a stream as it is read, since its first accented letter can come at any point."""

    def __init__(self, raw: "io.BufferedReader[Any]", head: bytes) -> None:
        self._raw = raw
        self._use(_encoding(head))
        self._ready = io.BytesIO()

    def _use(self, encoding: str) -> None:
        self._settled = encoding.startswith("utf")
        self._decoder = codecs.getincrementaldecoder(encoding)()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (count := self._ready.readinto(buffer)):
            line = self._raw.readline(_LONGEST_PIECE)
            if not (self._settled or line.isascii()):
                # A long line is cut anywhere, even within a letter. The space keeps a line that
                # starts like a file's signature from being taken for one.
                rest = b"" if line.endswith(b"\n") else self._raw.peek()
                self._use(_encoding(b" " + line + rest))
            self._ready = io.BytesIO(self._decoder.decode(line, final=not line).encode())
            if not line:
                break
        return count


@contextmanager
def open_text(source: Source) -> Iterator[TextIO]:
    """Open a path, or standard input for "-". Line endings stay as they are."""
    with ExitStack() as stack:
        try:
            raw = sys.stdin.buffer if source == "-" else stack.enter_context(open(source, "rb"))
            buffered = io.BufferedReader(raw)  # type: ignore[type-var]
            head = buffered.peek()
        except OSError as error:
            raise InputError(f"can't read {source}: {error.strerror}") from error
        for magic, kind in _NOT_TEXT.items():
            if head.startswith(magic):
                raise InputError(f"{source} is {kind}")
        recoded = io.BufferedReader(_AsUtf8(buffered, head))
        try:
            yield io.TextIOWrapper(recoded, "utf-8", newline="")
        except UnicodeDecodeError as error:
            near = error.object[max(error.start - 20, 0) : error.end + 20]
            raise InputError(
                f"{source} mixes encodings, or is cut off, near {near!r}: save it all as UTF-8"
            ) from error
