"""`unseen audit`."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from unseen.evidence.audit import Findings


@click.command()
@click.argument("bundle")
@click.option("--commitment", help="The commitment that was published when the set was made.")
@click.option("--receipt", help="The receipt that finalising returned.")
@click.option("--lexicon", metavar="FILE", help="The private lexicon that the items came from.")
def command(bundle: str, commitment: str | None, receipt: str | None, lexicon: str | None) -> None:
    """Check a bundle offline. The exit status is 0 only if everything re-derives."""
    from unseen._files import open_text, read_table
    from unseen.cli._tables import print_line
    from unseen.evidence import audit, bundle_reader

    rows = read_table(lexicon) if lexicon else None
    with open_text(bundle) as file:
        lines = bundle_reader.read(file)
        findings = audit.audit(lines, commitment=commitment, receipt=receipt, lexicon=rows)
    for line in _report(findings, commitment is not None, receipt is not None):
        print_line(line)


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
    lines = [
        f"Audit passed: evaluation {evaluation['id']} of {evaluation['model']}{simulated}",
        f"{findings.items:,} items {origin[item_set['origin']]}",
        f"{findings.attempts:,} attempts regraded, and the summary recomputed",
        f"Commitment {evaluation['commitment']} {held[held_commitment]}",
        f"Receipt {findings.receipt} {held[held_receipt]}",
    ]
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
        place = f"{cell['puzzle']} {cell['variant']} level {cell['level']}"
        count = sum(map(len, skipped.spans))
        lines.append(f"Skipped indices in {place}, {count:,} in all: {', '.join(spans)} ({why})")
    return lines if findings.skipped else [*lines, "No index was skipped"]
