"""`unseen audit`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from unseen.evidence.audit import Findings

_GRADER_DIFFERS = 3


@click.command()
@click.argument("bundle")
@click.option("--commitment", help="The commitment that was published when the set was made.")
@click.option("--receipt", help="The receipt that finalising returned.")
@click.option("--lexicon", metavar="FILE", help="The private lexicon that the items came from.")
def command(bundle: str, commitment: str | None, receipt: str | None, lexicon: str | None) -> None:
    """Check a bundle offline.

    The exit status is 0 if it is intact and today's grader agrees, and 1 if it is altered or
    unreadable. It is 3 if the replies are intact, but another grader version scored them, and
    today's differs. Without a plug-in that the bundle needs, it checks the hashes and the summary,
    and says what it could not check.
    """
    from unseen._files import open_text, read_table
    from unseen.cli._tables import print_line
    from unseen.evidence import audit, bundle_reader

    rows = read_table(lexicon) if lexicon else None
    with open_text(bundle) as file:
        lines = bundle_reader.read(file)
        findings = audit.audit(lines, commitment=commitment, receipt=receipt, lexicon=rows)
    for line in _report(findings, commitment is not None, receipt is not None):
        print_line(line.replace("\n", " "))
    if not findings.agrees:
        click.get_current_context().exit(_GRADER_DIFFERS)


def _report(findings: "Findings", held_commitment: bool, held_receipt: bool) -> list[str]:
    item_set, evaluation = findings.item_set, findings.evaluation
    simulated = " (simulated)" if evaluation["simulated"] else ""
    origin = {
        "secret": "re-derived from the revealed seed",
        "seeded": "re-derived from a seed that the caller chose",
        "imported": "imported, so there is no seed to derive them from",
    }
    held = {
        True: "is the one given",
        False: "matches the bundle; none was given to check it against",
    }
    result = "Audit passed" if findings.agrees else "Intact, but today's grader differs"
    if findings.agrees and findings.unchecked:
        result = "Intact, but not fully checked"
    derived = sum(c["items"] for c in item_set["cells"] if c["puzzle"] not in findings.unchecked)
    regraded = findings.attempts - findings.unchecked_attempts
    lines = [
        f"{result}: evaluation {evaluation['id']} of {evaluation['model']}{simulated}",
        f"{derived:,} items {origin[item_set['origin']]}",
        f"{regraded:,} attempts regraded, and the summary checked against its verdicts",
        f"Commitment {evaluation['commitment']} {held[held_commitment]}",
        f"Receipt {findings.receipt} {held[held_receipt]}",
    ]
    lines += _rounds(findings)
    lines += (
        f"Could not check {puzzle} ({why}): neither that its items come from the seed, nor that "
        "its verdicts are right. The hashes cover its items and replies, but no verdict"
        for puzzle, why in findings.unchecked.items()
    )
    if "regraded_from" in evaluation:
        lines.append(f"It holds the replies of {evaluation['regraded_from']}, graded again")
    if evaluation["reused"]:
        lines.append("It began after its set was retired, when the solutions were out")
    for skipped in findings.skipped:
        cell = skipped.cell
        spans = (
            f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in skipped.spans
        )
        why = "each a duplicate, reserved for shared sets, or of a kind that was full"
        if skipped.on_trust:
            why = (
                f"{skipped.on_trust:,} of them on the operator's word that they were served before"
            )
        if excluded := len(cell.get("excluded", ())):
            why = f"{excluded:,} items were excluded on request; of the rest, {why}"
        place = f"{cell['puzzle']} {cell['variant']} level {cell['level']}"
        count = sum(map(len, skipped.spans))
        lines.append(f"Skipped indices in {place}, {count:,} in all: {', '.join(spans)} ({why})")
    if not findings.skipped:
        lines.append("No index was skipped")
    return [*lines, *_grading(findings, held_receipt)]


def _rounds(findings: "Findings") -> Iterator[str]:
    from unseen.report.wording import counted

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


def _grading(findings: "Findings", held_receipt: bool) -> Iterator[str]:
    from unseen.report.wording import counted, percent
    from unseen.stats.records import STATISTICS_VERSION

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
    if not (findings.agrees or held_receipt):
        yield "The bundle itself says which grader scored it: give --receipt to confirm that"
    if findings.unchecked and findings.agrees:
        return
    if findings.stored_accuracy is not None and findings.todays_accuracy is not None:
        scores = percent(findings.stored_accuracy), percent(findings.todays_accuracy)
        yield "Mean accuracy: {} stored, {} today".format(*scores)
