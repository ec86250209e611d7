"""Labelled replies. The real ones are other people's data, and stay outside the project."""

import json
import os
from pathlib import Path

import pytest

CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "data/answers.jsonl").read_text("utf-8").splitlines()
]


def corpus(name):
    """The rows of one file. Skips the test unless UNSEEN_CORPUS names the folder."""
    folder = os.environ.get("UNSEEN_CORPUS")
    if not folder:
        pytest.skip("UNSEEN_CORPUS is not set")
    with open(Path(folder, f"{name}.jsonl"), encoding="utf-8") as file:
        return [json.loads(line) for line in file]
