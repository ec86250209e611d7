"""What `unseen audit` prints."""

from collections.abc import Iterator
from typing import NamedTuple

from unseen.evidence.audit import Findings
from unseen.evidence.audit_items import Skipped
from unseen.evidence.audit_set import SetFindings
from unseen.report.wording import counted, percent
from unseen.stats.records import STATISTICS_VERSION

_ORIGIN = {
    "secret": "re-derived from the revealed seed",
    "seeded": "re-derived from a seed that the caller chose",
    "imported": "imported, so there is no seed to derive them from",
}
_HELD = {
    True: "is the one given",
    False: "matches the bundle; none was given to check it against",
}


class Result(NamedTuple):
    heading: str
    exit_status: int


def result(findings: Findings | SetFindings) -> Result:
    """The audit passes only if today's grader has read every reply."""
    if findings.confirmable and not findings.agrees:
        return Result("Intact, but today's grader differs", 3)
    if findings.confirmable and not findings.unchecked:
        return Result("Audit passed", 0)
    return Result("Not confirmed", 4)


def of_set(findings: SetFindings, held_commitment: bool, held_closing: bool) -> Iterator[str]:
    item_set, retirement = findings.item_set, findings.retirement
    yield f"{result(findings).heading}: item set {item_set['id']} {item_set['title']}".rstrip()
    yield _items(findings)
    yield f"Commitment {retirement['commitment']} {_HELD[held_commitment]}"
    yield f"Closing hash {findings.closing} {_HELD[held_closing]}"
    if retirement["before_closings"]:
        yield "The release that retired this set made no closing hash, so this one was made later"
    entries = counted(len(findings.entries), "evaluation")
    yield f"The standings of {entries} and the ranking follow from the verdicts:"
    for entry in findings.entries:
        found, record = entry.findings, entry.findings.evaluation
        name = record["model"] + " (simulated)" * record["simulated"]
        place = f"rank {entry.rank}" if entry.rank else entry.standing
        score = "" if entry.accuracy is None else f", {percent(entry.accuracy)}"
        regraded = counted(found.attempts - found.unchecked_attempts, "attempt")
        yield f"  {record['id']} {name} of {record['entrant']}: {place}{score}; {regraded} regraded"
        yield from (f"    {line}" for line in _afterwards(found))
        if not found.agrees:
            yield from (f"    {line}" for line in _grading(found, held_closing, "--closing"))
        if entry.board_differs:
            count = counted(entry.board_differs, "verdict")
            yield f"    The board's grader regraded it, and today's differs on {count}"
    for void in findings.later_voids:
        yield (
            f"{void['evaluation']} was voided after the closing hash given, which can't confirm "
            f"that. Check that the operator published {findings.latest_closing}"
        )
    if findings.other_graders:
        yield "The ranking is under other graders than those that the closing hash covers"
    yield from _unchecked(findings.unchecked)
    yield from _skipped(findings.skipped)


def _items(findings: Findings | SetFindings) -> str:
    cells, origin = findings.item_set["cells"], findings.item_set["origin"]
    checked = sum(cell["items"] for cell in cells if cell["puzzle"] not in findings.unchecked)
    return f"{counted(checked, 'item')} {_ORIGIN[origin]}"


def _afterwards(findings: Findings) -> Iterator[str]:
    if findings.void:
        yield f"Voided at {findings.void['time']}: {findings.void['reason']}"
    if findings.replies_deleted is not None:
        yield (
            f"The replies are gone (deleted at {findings.replies_deleted}), so nothing confirms "
            "the receipt, the verdicts or the score"
        )


def of_evaluation(findings: Findings, held_commitment: bool, held_receipt: bool) -> list[str]:
    evaluation = findings.evaluation
    simulated = " (simulated)" if evaluation["simulated"] else ""
    regraded = findings.attempts - findings.unchecked_attempts
    receipt = _HELD[held_receipt] if findings.confirmable else "can't be checked"
    heading = result(findings).heading
    lines = [
        f"{heading}: evaluation {evaluation['id']} of {evaluation['model']}{simulated}",
        _items(findings),
        f"{counted(regraded, 'attempt')} regraded, and the summary checked against its verdicts",
        f"Commitment {evaluation['commitment']} {_HELD[held_commitment]}",
        f"Receipt {findings.receipt} {receipt}",
    ]
    lines += _rounds(findings)
    lines += _afterwards(findings)
    lines += _unchecked(findings.unchecked)
    if "regraded_from" in evaluation:
        lines.append(f"It holds the replies of {evaluation['regraded_from']}, graded again")
    if evaluation["reused"]:
        lines.append("It began after its set was retired, when the solutions were out")
    return [*lines, *_skipped(findings.skipped), *_grading(findings, held_receipt, "--receipt")]


def _unchecked(unchecked: dict[str, str]) -> Iterator[str]:
    return (
        f"Could not check {puzzle} ({why}): neither that its items come from the seed, nor that "
        "its verdicts are right. The hashes cover its items and replies, but no verdict"
        for puzzle, why in unchecked.items()
    )


def _skipped(found: list[Skipped]) -> Iterator[str]:
    for skipped in found:
        cell = skipped.cell
        spans = (
            f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in skipped.spans
        )
        why = "duplicates, reserved for shared sets, or not needed for the unsolvable share"
        if skipped.on_trust:
            why = (
                f"{skipped.on_trust:,} of them on the operator's word that they were served before"
            )
        if excluded := len(cell.get("excluded", ())):
            why = f"{excluded:,} items were excluded on request; of the rest, {why}"
        place = f"{cell['puzzle']} {cell['variant']} level {cell['level']}"
        count = sum(map(len, skipped.spans))
        yield f"Skipped indices in {place}, {count:,} in all: {', '.join(spans)} ({why})"
    if not found:
        yield "The set took its items in the seed's order, and skipped none"


def _rounds(findings: Findings) -> Iterator[str]:
    if (replay := findings.replay) is None:
        return
    yield f"Adaptive: {counted(replay.rounds, 'round')} replayed, each as rule {replay.rule} picks"
    if findings.items < replay.planned_items:
        yield f"It was closed early, after {findings.items:,} of {replay.planned_items:,} items"
    if replay.on_trust:
        yield (
            f"An earlier grader's verdicts chose {counted(replay.on_trust, 'round')}. The receipt "
            "covers their counts, but this bundle holds other verdicts and can't confirm them"
        )


def _grading(findings: Findings, held: bool, flag: str) -> Iterator[str]:
    for puzzle, (stored, today) in findings.graders.items():
        advice = ", so upgrade unseen to confirm its verdicts" if stored > today else ""
        yield f"Grader version {stored} scored {puzzle}, and this release has {today}{advice}"
    if (version := findings.evaluation.get("statistics_version", 1)) > STATISTICS_VERSION:
        yield (
            f"Statistics version {version} made the summary, and this release's "
            f"{STATISTICS_VERSION} gives the same values"
        )
    if findings.disagreements:
        yield f"Today's grader differs on {counted(len(findings.disagreements), 'verdict')}:"
    for each in findings.disagreements:
        was, now = (f"{v['outcome']} ({v['reason']})" for v in (each.stored, each.today))
        change = each.first_mismatch if was == now else f"stored {was}, today {now}"
        yield f"  {each.puzzle} item {each.item} sample {each.sample}: {change}"
    if findings.unconfirmed:
        yield "The bundle doesn't hold what its grader found in traces, and today's differs:"
        yield from (f"  {figure}" for figure in findings.unconfirmed)
    if not (findings.agrees or held):
        yield f"The bundle itself says which grader scored it: give {flag} to confirm that"
    if (findings.unchecked and findings.agrees) or not findings.confirmable:
        return
    if findings.stored_accuracy is not None and findings.todays_accuracy is not None:
        scores = percent(findings.stored_accuracy), percent(findings.todays_accuracy)
        yield "Mean accuracy: {} stored, {} today".format(*scores)
