"""Keeps a spreadsheet from taking a cell for a formula, in a way that can be undone."""

import unicodedata


def guarded(text: str) -> str:
    """An apostrophe in front makes a spreadsheet take the cell as text."""
    return f"'{text}" if _needs_guard(text) else text


def unguarded(text: str) -> str:
    return text.removeprefix("'") if _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    """Looks past apostrophes, so that one of the text's own is never taken for the guard."""
    text = text.lstrip("'")
    first = next((c for c in text if not c.isspace() and unicodedata.category(c) != "Cf"), "")
    return unicodedata.normalize("NFKC", first).startswith(tuple("=+-@")) or text[:1] == "\t"
