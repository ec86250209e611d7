"""Reads users' files, however an editor or a spreadsheet saved them."""

from unseen._files.rows import Row, read_rows
from unseen._files.tables import read_table
from unseen._files.text import open_text

__all__ = ["Row", "open_text", "read_rows", "read_table"]
