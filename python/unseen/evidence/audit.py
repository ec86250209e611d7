"""Checks a bundle offline. It asks two things: is the bundle intact, and does today's grader agree?

A bundle that isn't intact raises AuditError. That includes a verdict which differs under the same
grader version, and a summary which doesn't follow from the verdicts beside it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from unseen import stats
from unseen._catalog import is_plugin
from unseen._types import UnseenError
from unseen.evidence import audit_rounds, audit_summary, bundle_reader, stats_input, versions
from unseen.evidence.audit_attempts import Attempts, Disagreement
from unseen.evidence.audit_items import Items, Skipped
from unseen.evidence.bundle_reader import Line
from unseen.evidence.mismatches import AuditError
from unseen.evidence.records import EvaluationRecord, Graders, SetRecord, Void
from unseen.stats.records import Run


@dataclass(frozen=True)
class Findings:
    item_set: SetRecord
    evaluation: EvaluationRecord
    receipt: str
    items: int
    attempts: int
    skipped: list[Skipped]
    graders: dict[str, tuple[int, int]]
    """(the bundle's version, today's) for each puzzle where those differ."""
    disagreements: list[Disagreement]
    unconfirmed: list[str]
    """Figures of the summary that rest on what another grader found in traces, and differ today."""
    unchecked: dict[str, str]
    """Why, for each plug-in whose items weren't all derived again, nor its replies regraded."""
    unchecked_attempts: int
    stored_accuracy: float | None
    todays_accuracy: float | None
    replay: audit_rounds.Replay | None
    void: Void | None
    replies_deleted: str | None
    """When, by the bundle's word. Then neither its receipt nor any verdict was confirmed."""

    @property
    def confirmable(self) -> bool:
        return self.replies_deleted is None

    @property
    def agrees(self) -> bool:
        return not (self.disagreements or self.unconfirmed)


class Checked(NamedTuple):
    findings: Findings
    graders: Graders
    run: Run
    attempts: Attempts


def audit(
    bundle: Iterable[Line],
    *,
    commitment: str | None = None,
    receipt: str | None = None,
    lexicon: list[list[str]] | None = None,
) -> Findings:
    """`commitment` and `receipt` are values that were kept somewhere other than the bundle."""
    lines = iter(bundle)
    header = next_line(lines, "header")
    item_set, evaluation = header.fields["item_set"], header.fields["evaluation"]
    require_held("commitment", evaluation["commitment"], commitment)
    require_held("receipt", header.fields["receipt"], receipt)
    with at(header):
        audit_rounds.check_terms(item_set, evaluation)
    items = check_items(header, lines, evaluation["commitment"], lexicon)
    checked = check_evaluation(header, lines, item_set, items)
    for extra in lines:
        raise AuditError(f"line {extra.number}: nothing may follow the summary")
    return replace(checked.findings, skipped=items.skipped())


def check_items(
    header: Line, lines: Iterator[Line], commitment: str, lexicon: list[list[str]] | None
) -> Items:
    item_set = header.fields["item_set"]
    with at(header):
        _check_generators(item_set)
        items = Items(item_set, lexicon)
    for _ in range(sum(cell["items"] for cell in item_set["cells"])):
        with at(line := next_line(lines, "item")):
            items.add(line.fields)
    items.close(commitment)
    return items


def check_evaluation(
    header: Line, lines: Iterator[Line], item_set: SetRecord, items: Items
) -> Checked:
    """Reads the attempts and the summary of the evaluation that `header` describes."""
    evaluation, void = header.fields["evaluation"], header.fields.get("void")
    deleted = header.fields.get("replies_deleted")
    with at(header):
        _check_terms(item_set, evaluation)
        graders = _graders(item_set, evaluation, header.fields["version"])
        if void and void["evaluation"] != evaluation["id"]:
            raise AuditError("the void is that of another evaluation")
    todays = versions.todays_graders(item_set["cells"])
    changed = {name: (graders[name], now) for name, now in todays.items() if graders[name] != now}
    attempts = Attempts(
        evaluation, items, set(changed), header.fields["version"], deleted=deleted is not None
    )
    while (line := next_line(lines, "attempt", "summary")).type == "attempt":
        with at(line):
            attempts.add(line.fields)
    if deleted is None and str(attempts.receipt) != header.fields["receipt"]:
        raise AuditError("the receipt does not match the evaluation and its attempts")
    replay = audit_rounds.replay(item_set, evaluation, items.stated, attempts.stored)

    run = stats_input.assemble(item_set, evaluation, items.records, attempts.stored)
    with at(line):
        unconfirmed = audit_summary.check(
            line.fields["summary"], run, attempts.unstated_traces, header.fields["version"]
        )
    stored = today = (line.fields["summary"]["overall"] or {}).get("value")
    if attempts.disagreements:
        overall = stats.summarize(replace(run, attempts=attempts.today))["overall"]
        today = overall["value"] if overall else None
    findings = Findings(
        item_set=item_set,
        evaluation=evaluation,
        receipt=header.fields["receipt"],
        items=len(items.records),
        attempts=len(attempts.stored),
        skipped=[],
        graders=changed,
        disagreements=attempts.disagreements,
        unconfirmed=unconfirmed,
        unchecked=items.unchecked,
        unchecked_attempts=attempts.unchecked,
        stored_accuracy=stored,
        todays_accuracy=today,
        replay=replay,
        void=void,
        replies_deleted=deleted,
    )
    return Checked(findings, graders, run, attempts)


def _graders(item_set: SetRecord, evaluation: EvaluationRecord, version: int) -> Graders:
    """Who scored the bundle. Either the receipt covers that, or in format 1 the commitment does."""
    if version != bundle_reader.version_of(evaluation):
        raise AuditError(f"the evaluation is not one of bundle format {version}")
    committed = versions.committed_graders(item_set["cells"], item_set["versions"])
    graders = evaluation.get("graders", committed)
    if graders.keys() != committed.keys():
        raise AuditError("the evaluation's graders are not those of its set's puzzles")
    for puzzle in versions.ahead(committed, graders):
        raise AuditError(f"the evaluation states a grader of {puzzle!a:.60} older than its set")
    return graders


def _check_terms(item_set: SetRecord, evaluation: EvaluationRecord) -> None:
    cells = item_set["cells"]
    if any(index >= len(cells) for index in evaluation["skipped_cells"]):
        raise AuditError("the spec lacks a cell")
    if item_set["shared"] and evaluation["samples"] != item_set["samples"]:
        raise AuditError("the evaluation doesn't take the samples that its shared set fixes")


def _check_generators(item_set: SetRecord) -> None:
    if not (cells := item_set["cells"]):
        raise AuditError("the spec lacks a cell")
    for name, version in versions.current(c for c in cells if not is_plugin(c["puzzle"])).items():
        if name.endswith(".generator") and item_set["versions"].get(name) != version:
            raise AuditError(
                f"the bundle's {name} version isn't {version}, as here: "
                f"audit it with unseen {item_set['release']!a:.40}"
            )


def next_line(lines: Iterator[Line], *types: str) -> Line:
    line = next(lines, None)
    if line is None:
        raise AuditError(f"the bundle ends too soon: the next {types[-1]} line is missing")
    if line.type not in types:
        wanted = " or ".join(types)
        raise AuditError(f"line {line.number}: its type is {line.type}, where {wanted} must come")
    return line


@contextmanager
def at(line: Line) -> Iterator[None]:
    try:
        yield
    except UnseenError as error:
        raise AuditError(f"line {line.number}: {error}") from None


def require_held(name: str, stated: str, held: str | None) -> None:
    if held is not None and as_hash(held) != stated:
        raise AuditError(f"the bundle's {name} is not the one given, but {stated!a:.80}")


def as_hash(typed: str) -> str:
    return f"sha256:{typed.strip().lower().removeprefix('sha256:')}"
