"""The audit of an adaptive run: it replays the rule on the bundle's verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from unseen._types import Outcome
from unseen.evidence import rounds, versions
from unseen.evidence.mismatches import AuditError, require_equal
from unseen.evidence.records import EvaluationRecord, Round, SetRecord
from unseen.stats import records
from unseen.stats.adaptive import RULE


@dataclass(frozen=True)
class Replay:
    rule: int
    rounds: int
    planned_items: int
    on_trust: int
    """Rounds that an earlier grader's verdicts chose, where those differ from the bundle's."""


def check_terms(item_set: SetRecord, evaluation: EvaluationRecord) -> None:
    terms = item_set.get("adaptive")
    if terms is None:
        if "rounds" in evaluation or not all(cell["items"] for cell in item_set["cells"]):
            raise AuditError("only an adaptive set has rounds, or a cell without items")
        return
    if terms["rule"] != RULE:
        raise AuditError(
            f"the levels were picked by rule {terms['rule']}, and this release has rule {RULE}: "
            f"audit it with unseen {item_set['release']!a:.40}"
        )
    if item_set["shared"] or item_set["origin"] == "imported" or evaluation["skipped_cells"]:
        raise AuditError("an adaptive set is never shared or imported, and skips no cell")
    if evaluation["samples"] != item_set["samples"]:
        raise AuditError("the evaluation doesn't take the samples that its adaptive set fixes")


def replay(
    item_set: SetRecord,
    evaluation: EvaluationRecord,
    items: Sequence[dict[str, Any]],
    attempts: Sequence[records.Attempt],
) -> Replay | None:
    """None for a set that isn't adaptive. `items` are the bundle's item records."""
    if (terms := item_set.get("adaptive")) is None:
        return None
    cells, stated, samples = item_set["cells"], evaluation.get("rounds", []), item_set["samples"]
    start = on_trust = 0
    for number, each in enumerate(stated):
        name = f"round {number + 1}"
        if not len(cells) == len(each["items"]) == len(each["solved"]):
            raise AuditError(f"{name} doesn't have a count for each cell")
        before = [
            (items[attempt.item]["cell"], attempt.outcome)
            for attempt in attempts
            if attempt.item < start and attempt.outcome != Outcome.ERROR
        ]
        if len(before) != start * samples:
            raise AuditError(f"{name} was drawn while earlier samples had no reply")
        solved = rounds.solved_by_cell(len(cells), before)
        on_trust += _check_results(name, item_set, evaluation, each, solved)
        due = rounds.pick(cells, stated[:number], each["solved"], terms["items"], samples)
        if due != each["items"] or not any(due):
            raise AuditError(
                f"{name} departs from the rule: it gives the cells {each['items']!a:.200} items, "
                f"and the rule gives {due!a:.200}"
            )
        own = items[start : start + sum(due)]
        places = [cell for cell, count in enumerate(due) for _ in range(count)]
        if [item["cell"] for item in own] != places or rounds.digest(own) != each["digest"]:
            raise AuditError(f"the items from {start} on are not those of {name}")
        start += len(own)
    if start != len(items) or not stated:
        raise AuditError(f"item {start} belongs to no round")
    return Replay(RULE, len(stated), rounds.planned_items(cells, terms["items"]), on_trust)


def _check_results(
    name: str, item_set: SetRecord, evaluation: EvaluationRecord, each: Round, solved: list[int]
) -> bool:
    """Holds the results that chose a round to the bundle's verdicts. True if it must trust any."""
    first = versions.committed_graders(item_set["cells"], item_set["versions"])
    last, then = evaluation.get("graders", first), each["graders"]
    if then.keys() != first.keys() or versions.ahead(first, then) or versions.ahead(then, last):
        raise AuditError(f"{name} states graders that can't have scored it")
    regraded = versions.ahead(last, then)
    for index, cell in enumerate(item_set["cells"]):
        if cell["puzzle"] not in regraded:
            what = f"{name}: the samples solved in cell {index}"
            require_equal(what, each["solved"][index], solved[index])
    return each["solved"] != solved
