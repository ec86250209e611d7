"""An evaluation as one flat table, for data frames, CSV and Parquet."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from unseen._types import Outcome
from unseen.client._records import Record

_RUN = {"model": str, "label": str, "simulated": bool}
_ITEM = {"puzzle": str, "variant": str, "level": int, "fingerprint": str}
_VERDICT = {
    "solved": bool,
    "outcome": str,
    "reason": str,
    "message": str,
    "first_error": int,
    "valid_steps": int,
}
_ATTEMPT = {
    "sample": int,
    "finish_reason": str,
    "starts_in_thinking": bool,
    "calls": int,
    "input_tokens": int,
    "output_tokens": int,
    "thinking_tokens": int,
    "latency_seconds": float,
    "rating": float,
    "error": str,
    "thinking": str,
}


def columns(reply_as: str) -> dict[str, type]:
    """Each with its type. New ones go last, so that the others keep their places."""
    return {
        "evaluation": str,
        **_RUN,
        "item": str,
        **_ITEM,
        **_VERDICT,
        **_ATTEMPT,
        "instance": str,
        reply_as: str,
        "prompt": str,
        "parameters": str,
        "optimal_length": int,
        "model_version": str,
    }


def of(
    evaluation: Record, items: Iterable[Record], attempts: Iterable[Record], reply_as: str = "reply"
) -> Iterator[dict[str, Any]]:
    """A row for each attempt, then for each missing sample. What is withheld is None."""
    blank = dict.fromkeys(columns(reply_as)) | {"evaluation": evaluation.id}
    blank |= _fields(evaluation, _RUN)
    cells, skipped = evaluation.item_set.cells, evaluation.skipped_cells
    # Nobody knows what an imported reply was asked, unless its row says.
    imported = evaluation.item_set.origin == "imported"
    starts, unfilled = {}, {}
    for item in items:
        starts[item.id] = {
            "item": item.id,
            **_fields(item, _ITEM),
            "instance": (item.answer_key or item).instance_json,
            "prompt": None if imported else item.prompt,
            "parameters": cells[item.cell].parameters_json,
            "optimal_length": item.answer_key and item.answer_key.optimal_length,
        }
        unfilled[item.id] = set(range(0 if item.cell in skipped else item.samples))
    for graded in attempts:
        attempt = graded.attempt
        unfilled[attempt.item_id].discard(attempt.sample)
        yield {
            **blank,
            **starts[attempt.item_id],
            **(_fields(graded.grading.verdict, _VERDICT) if graded.grading else {}),
            **_fields(attempt, _ATTEMPT),
            reply_as: attempt.reply,
            "prompt": attempt.prompt or starts[attempt.item_id]["prompt"],
            "model_version": attempt.model_version,
        }
    # Without these, the mean of the `solved` column would be too high.
    for item_id, samples in unfilled.items():
        for sample in sorted(samples):
            missing = {"sample": sample, "solved": False, "outcome": Outcome.MISSING.value}
            yield blank | starts[item_id] | missing


def _fields(record: Record, names: Mapping[str, type]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}
