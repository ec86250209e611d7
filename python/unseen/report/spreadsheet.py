"""Attempts as CSV, in which no text can turn into a formula."""

import csv
import unicodedata
from typing import Any, TextIO

from unseen.client import Evaluation
from unseen.report.wording import printable

_RUN = ("model", "label", "simulated")
_ITEM = ("puzzle", "variant", "level", "fingerprint")
_VERDICT = ("solved", "outcome", "reason", "message", "first_error", "valid_steps")
_ATTEMPT = (
    *("sample", "finish_reason", "starts_in_thinking", "calls", "input_tokens", "output_tokens"),
    *("thinking_tokens", "latency_seconds", "rating", "error", "thinking"),
)


def write_csv(evaluation: Evaluation, file: TextIO) -> None:
    """A row for each attempt. Verdicts that are withheld stay empty."""
    items = {
        item.id: (
            [getattr(item, name) for name in _ITEM],
            (item.answer_key or item).instance_json,
        )
        for item in evaluation.items()
    }
    writer = csv.writer(file)
    writer.writerow(
        ["evaluation", *_RUN, "item", *_ITEM, *_VERDICT, *_ATTEMPT, "instance", "response"]
    )
    run = [evaluation.id, *(getattr(evaluation, name) for name in _RUN)]
    # Quoted, a semicolon or tab stays in its cell when a spreadsheet splits on those too.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    for graded in evaluation.attempts():
        attempt, verdict = graded.attempt, graded.grading and graded.grading.verdict
        item, instance = items[attempt.item_id]
        row = [
            *run,
            attempt.item_id,
            *item,
            *(verdict and getattr(verdict, name) for name in _VERDICT),
            *(getattr(attempt, name) for name in _ATTEMPT),
            instance,
            attempt.reply,
        ]
        writer.writerow(map(_inert, row))


def _inert(value: Any) -> Any:
    """An apostrophe in front makes a spreadsheet take the cell as text."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    first = next((c for c in text if not c.isspace() and unicodedata.category(c) != "Cf"), "")
    risky = unicodedata.normalize("NFKC", first).startswith(tuple("=+-@")) or text[:1] == "\t"
    return f"'{text}" if risky else text
