"""Checks a bundle offline. It asks two things: is the bundle intact, and does today's grader agree?

A bundle that isn't intact raises AuditError. That includes a verdict which differs under the same
grader version, and a summary which doesn't follow from the verdicts beside it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from unseen import stats
from unseen._catalog import is_plugin
from unseen._types import UnseenError
from unseen.evidence import audit_rounds, audit_summary, bundle_reader, stats_input, versions
from unseen.evidence.audit_attempts import Attempts, Disagreement
from unseen.evidence.audit_items import Items, Skipped
from unseen.evidence.bundle_reader import Line
from unseen.evidence.mismatches import AuditError
from unseen.evidence.records import EvaluationRecord, Graders, SetRecord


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

    @property
    def agrees(self) -> bool:
        return not (self.disagreements or self.unconfirmed)


def audit(
    bundle: Iterable[Line],
    *,
    commitment: str | None = None,
    receipt: str | None = None,
    lexicon: list[list[str]] | None = None,
) -> Findings:
    """`commitment` and `receipt` are values that were kept somewhere other than the bundle."""
    lines = iter(bundle)
    header = _next(lines, "header")
    item_set, evaluation = header.fields["item_set"], header.fields["evaluation"]
    _require_held("commitment", evaluation["commitment"], commitment)
    _require_held("receipt", header.fields["receipt"], receipt)
    with _at(header):
        _check_terms(item_set, evaluation)
        audit_rounds.check_terms(item_set, evaluation)
        graders = _graders(item_set, evaluation, header.fields["version"])
        items = Items(item_set, lexicon)
    for _ in range(sum(cell["items"] for cell in item_set["cells"])):
        with _at(line := _next(lines, "item")):
            items.add(line.fields)
    items.close(evaluation["commitment"])

    todays = versions.todays_graders(item_set["cells"])
    changed = {name: (graders[name], now) for name, now in todays.items() if graders[name] != now}
    attempts = Attempts(evaluation, items, set(changed), header.fields["version"])
    while (line := _next(lines, "attempt", "summary")).type == "attempt":
        with _at(line):
            attempts.add(line.fields)
    if str(attempts.receipt) != header.fields["receipt"]:
        raise AuditError("the receipt does not match the evaluation and its attempts")
    replay = audit_rounds.replay(item_set, evaluation, items.stated, attempts.stored)

    run = stats_input.assemble(item_set, evaluation, items.records, attempts.stored)
    with _at(line):
        unconfirmed = audit_summary.check(line.fields["summary"], run, attempts.unstated_traces)
    for extra in lines:
        raise AuditError(f"line {extra.number}: nothing may follow the summary")
    stored = today = (line.fields["summary"]["overall"] or {}).get("value")
    if attempts.disagreements:
        overall = stats.summarize(replace(run, attempts=attempts.today))["overall"]
        today = overall["value"] if overall else None
    return Findings(
        item_set=item_set,
        evaluation=evaluation,
        receipt=header.fields["receipt"],
        items=len(items.records),
        attempts=len(attempts.stored),
        skipped=items.skipped(),
        graders=changed,
        disagreements=attempts.disagreements,
        unconfirmed=unconfirmed,
        unchecked=items.unchecked,
        unchecked_attempts=attempts.unchecked,
        stored_accuracy=stored,
        todays_accuracy=today,
        replay=replay,
    )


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
    if not cells or any(index >= len(cells) for index in evaluation["skipped_cells"]):
        raise AuditError("the spec lacks a cell")
    if item_set["shared"] and evaluation["samples"] != item_set["samples"]:
        raise AuditError("the evaluation doesn't take the samples that its shared set fixes")
    for name, version in versions.current(c for c in cells if not is_plugin(c["puzzle"])).items():
        if name.endswith(".generator") and item_set["versions"].get(name) != version:
            raise AuditError(
                f"the bundle's {name} version isn't {version}, as here: "
                f"audit it with unseen {item_set['release']!a:.40}"
            )


def _next(lines: Iterator[Line], *types: str) -> Line:
    line = next(lines, None)
    if line is None:
        raise AuditError(f"the bundle ends too soon: the next {types[-1]} line is missing")
    if line.type not in types:
        wanted = " or ".join(types)
        raise AuditError(f"line {line.number}: its type is {line.type}, where {wanted} must come")
    return line


@contextmanager
def _at(line: Line) -> Iterator[None]:
    try:
        yield
    except UnseenError as error:
        raise AuditError(f"line {line.number}: {error}") from None


def _require_held(name: str, stated: str, held: str | None) -> None:
    if held is not None and f"sha256:{held.strip().lower().removeprefix('sha256:')}" != stated:
        raise AuditError(f"the bundle's {name} is not the one given, but {stated!a:.80}")
