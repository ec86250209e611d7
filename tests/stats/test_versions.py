"""Every version of the statistics gives, for good, the values that it was recorded with.

To change a value, raise STATISTICS_VERSION, keep the old way under `Run.statistics_version`, and
run this file with UNSEEN_RECORD=1. That records new versions and new keys, and changes no value.
"""

import json
import os
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

from unseen import stats
from unseen.evidence import mismatches
from unseen.evidence.audit_summary import ADDED_KEYS
from unseen.stats.records import STATISTICS_VERSION, Attempt, Cell, Item, Run, SearchGrade

FAILURES = ("illegal", "wrong", "abbreviated", "truncated", "malformed", "no_answer", "error")


def attempt(item, sample, chance):
    luck = sha256(f"{item} {sample}".encode()).digest()
    outcome = "solved" if luck[0] < 256 * chance else FAILURES[luck[1] % len(FAILURES)]
    if outcome == "error":
        return Attempt(item, outcome, errors=1)
    return Attempt(
        item,
        outcome,
        first_error=luck[2] + 1 if outcome == "illegal" else None,
        valid_steps=luck[2],
        metrics=json.dumps({"letters": luck[3] / 255}),
        thinking_share=luck[4] / 255,
        candidates=bytes(byte % 100 + (byte & 128) for byte in luck[5:8]),
        first_right=luck[8] / 255 if luck[8] % 2 else None,
        input_tokens=luck[9],
        output_tokens=int(5000 * chance) + luck[10],
        thinking_tokens=luck[11] if item % 2 else None,
        latency_seconds=luck[12] / 8,
        rating=1 + luck[13] % 10,
        search=SearchGrade(9, luck[14] % 9, 5, luck[15] % 5, 4, 1, 2, luck[16] % 3).digest(),
    )


def run_with_everything():
    cells = [Cell("a", "fresh", level, size=(10.0**level, True)) for level in (3, 5, 7)]
    cells += [Cell("a", "classic", 3), Cell("b", "fresh", 1), Cell("b", "fresh", 2, skipped=True)]
    items = [
        Item(index, f"{index} {n}", 7 + 9 * index * (n % 3), repeat=n == 5)
        for index in range(3)
        for n in range(12)
    ]
    items += [Item(3, "famous", 7), Item(5, "skipped")]
    items += [Item(4, f"b {n}", solvable=n > 1, move_limit=20 + n) for n in range(6)]
    chances = (0.95, 0.55, 0.1, 0.9, 0.5)
    attempts = [
        attempt(position, sample, chances[item.cell])
        for position, item in enumerate(items)
        for sample in range(3 - (position == 7))
        if item.cell < len(chances)
    ]
    return Run(
        evaluation="e",
        model="m",
        samples=3,
        cells=cells,
        items=items,
        attempts=attempts,
        token_cap=120,
    )


@pytest.mark.parametrize("version", range(1, STATISTICS_VERSION + 1))
def test_no_value_changes_within_a_version(version):
    run = replace(run_with_everything(), statistics_version=version)
    today = json.loads(json.dumps([stats.summarize(run), stats.summarize(run, True)]))
    path = Path(__file__).with_name("golden") / f"statistics-{version}.json"
    recording = os.environ.get("UNSEEN_RECORD")
    if path.exists() or not recording:
        recorded = json.loads(path.read_text())
        new = ADDED_KEYS if recording else ()
        assert list(map(str, mismatches.find(recorded, today, "views", optional=new))) == []
    if recording:
        path.write_text(json.dumps(today) + "\n")
