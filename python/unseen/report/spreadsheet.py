"""Attempts as CSV, in which no text can turn into a formula."""

import csv
from collections.abc import Iterator
from typing import Any, TextIO

from unseen._files.formulas import guarded
from unseen._types import Outcome
from unseen.client import Evaluation
from unseen.report.wording import printable

_RUN = ("model", "label", "simulated")
_ITEM = ("puzzle", "variant", "level", "fingerprint")
_VERDICT = ("solved", "outcome", "reason", "message", "first_error", "valid_steps")
_ATTEMPT = (
    *("sample", "finish_reason", "starts_in_thinking", "calls", "input_tokens", "output_tokens"),
    *("thinking_tokens", "latency_seconds", "rating", "error", "thinking"),
)
_COLUMNS = (
    "evaluation",
    *_RUN,
    "item",
    *_ITEM,
    *_VERDICT,
    *_ATTEMPT,
    "instance",
    "response",
    "prompt",
)


def write_csv(evaluation: Evaluation, file: TextIO) -> None:
    """A row for each attempt, then for each missing sample. Withheld verdicts stay empty."""
    csv.writer(file).writerow(_COLUMNS)
    # Quoted, a semicolon or tab stays in its cell when a spreadsheet splits on those too.
    writer = csv.DictWriter(file, _COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    run = {"evaluation": evaluation.id, **_fields(evaluation, _RUN)}
    for row in _rows(evaluation):
        writer.writerow({name: _inert(value) for name, value in (run | row).items()})


def _rows(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    items, unfilled = {}, {}
    for item in evaluation.items(omit_plans=True):
        instance = (item.answer_key or item).instance_json
        items[item.id] = {"item": item.id, **_fields(item, _ITEM), "instance": instance}
        unfilled[item.id] = set(range(0 if item.cell in evaluation.skipped_cells else item.samples))
    for graded in evaluation.attempts():
        attempt = graded.attempt
        unfilled[attempt.item_id].discard(attempt.sample)
        yield {
            **items[attempt.item_id],
            **(_fields(graded.grading.verdict, _VERDICT) if graded.grading else {}),
            **_fields(attempt, _ATTEMPT),
            "response": attempt.reply,
            "prompt": attempt.prompt,
        }
    # Without these, the mean of the `solved` column would be too high.
    for item_id, samples in unfilled.items():
        for sample in sorted(samples):
            yield items[item_id] | {"sample": sample, "solved": False, "outcome": Outcome.MISSING}


def _fields(record: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def _inert(value: Any) -> Any:
    return guarded(printable(value)) if isinstance(value, str) else value
