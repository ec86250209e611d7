"""The audit of a bundle's attempts, against the receipt and today's graders."""

from dataclasses import dataclass
from typing import Any

from unseen.evidence import grading, mismatches, verdicts
from unseen.evidence.audit_items import Items
from unseen.evidence.hashes import Digest
from unseen.evidence.mismatches import AuditError
from unseen.evidence.records import (
    DELETABLE,
    EvaluationRecord,
    VerdictRecord,
    of_attempt,
    to_attempt,
)
from unseen.stats import records
from unseen.v1.attempt_pb2 import Grading

_OF_TRACES = frozenset({"thinking", "search"})
_ADDED_LATER = VerdictRecord.__optional_keys__ - _OF_TRACES


@dataclass(frozen=True)
class Disagreement:
    """An attempt that today's grader scores otherwise than the bundle's did."""

    item: int
    sample: int
    puzzle: str
    stored: VerdictRecord
    today: VerdictRecord
    first_mismatch: str


class Attempts:
    """Grades each attempt again, and hashes them as the receipt did."""

    def __init__(
        self,
        evaluation: EvaluationRecord,
        items: Items,
        changed: set[str],
        version: int,
        *,
        deleted: bool,
    ) -> None:
        """`changed` holds the puzzles that another grader scored. `version` is the format's."""
        self._evaluation = evaluation
        self._items = items
        self._changed = changed
        self._deleted = deleted
        self._unstated = _OF_TRACES if version == 1 else frozenset()
        self._is_first_format = version == 1
        self._last = (-1, -1)
        self.receipt = Digest("receipt", evaluation)
        self.stored: list[records.Attempt] = []
        self.today: list[records.Attempt] = []
        self.unchecked = 0
        """How many verdicts can't be confirmed, for want of a plug-in or of the reply."""
        self.disagreements: list[Disagreement] = []
        self.unstated_traces: set[tuple[str, str]] = set()
        """(puzzle, "thinking" or "search") where another grader's findings aren't in the bundle."""

    def add(self, stated: dict[str, Any]) -> None:
        position, sample = stated["item"], stated["sample"]
        name = f"sample {sample} of item {position}"
        self._check_place(name, position, sample)
        attempt, item = to_attempt(stated), self._items.loaded[position]
        self.receipt.add(of_attempt(position, attempt, stated["errors"]))
        markers = self._evaluation["method"].get("markers")
        graded = None
        if self._deleted and any(stated.get(field) for field in DELETABLE):
            raise AuditError(f"{name} holds text, though the replies are said to be deleted")
        if attempt.error or not (self._deleted or item.puzzle in self._items.unchecked):
            with self._items.excusing(item.puzzle):
                (verdict,) = grading.verify([item], [attempt], markers)
                graded = grading.grade_stored(item, attempt, verdict, markers)
        stored: VerdictRecord = stated["verdict"]
        if graded is None:
            _check_possible(name, stored)
            numbers = grading.check(attempt) | verdicts.to_columns(stored)
            numbers.setdefault("calls", 1)
            taken = records.Attempt(**numbers, item=position, errors=stated["errors"])
            self.stored.append(taken)
            self.today.append(taken)
            self.unchecked += 1
            return
        today = verdicts.to_record(Grading.FromString(graded.grading).verdict, graded.record)
        # No grader has a say in a provider's error.
        other_grader = item.puzzle in self._changed and not attempt.error

        if mismatch := self._first_mismatch(stored, today, other_grader):
            if not other_grader:
                raise AuditError(f"{name}: {mismatch}, under the same grader version")
            _check_possible(name, stored)
            found = Disagreement(position, sample, item.puzzle, stored, today, str(mismatch))
            self.disagreements.append(found)
        borrowed: Any = {key: today.get(key) for key in self._unstated if key in today}
        if other_grader:
            self.unstated_traces |= {(item.puzzle, key) for key in borrowed}
        columns = graded.record | {"item": position, "errors": stated["errors"]}
        self.today.append(records.Attempt(**columns))
        self.stored.append(records.Attempt(**columns | verdicts.to_columns(borrowed | stored)))

    def _first_mismatch(
        self, stored: VerdictRecord, today: VerdictRecord, other_grader: bool
    ) -> mismatches.Mismatch | None:
        # Any release may reword a message, and a new grader may measure more.
        expected = {**today, "message": stored["message"]}
        if other_grader:
            metrics = today["metrics"].items()
            expected["metrics"] = {name: v for name, v in metrics if name in stored["metrics"]}
        optional = _ADDED_LATER | self._unstated
        if not (other_grader or self._is_first_format):
            optional -= {"found_by"}
        return next(mismatches.find(stored, expected, "verdict", optional=optional), None)

    def _check_place(self, name: str, position: int, sample: int) -> None:
        if (position, sample) <= self._last:
            raise AuditError(f"{name} comes twice, or out of order")
        self._last = (position, sample)
        member = self._items.records[position] if position < len(self._items.records) else None
        if not member or sample >= (member.samples or self._evaluation["samples"]):
            raise AuditError(f"{name} has no place in the evaluation")
        if member.cell in self._evaluation["skipped_cells"]:
            raise AuditError(f"{name} lies in a cell that is marked as skipped")


def _check_possible(name: str, verdict: VerdictRecord) -> None:
    """What holds for a reply's verdict under every grader."""
    passes = verdict["outcome"] == "solved"
    if verdict["solved"] != passes or verdict["outcome"] == "error":
        raise AuditError(
            f"{name}: verdict.solved and verdict.outcome are ones that no grader gives"
        )
