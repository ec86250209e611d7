"""The puzzles' golden files. With UNSEEN_RECORD=1, a test writes its file anew."""

import os
from pathlib import Path


def assert_recorded(name, lines):
    path = Path(__file__).parents[1] / "puzzles" / "golden" / f"{name}.txt"
    text = "\n".join(lines) + "\n"
    if os.environ.get("UNSEEN_RECORD"):
        path.write_text(text, "utf-8")
    assert text.splitlines(keepends=True) == path.read_text("utf-8").splitlines(keepends=True)
