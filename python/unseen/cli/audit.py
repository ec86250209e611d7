"""`unseen audit`."""

from itertools import chain, islice

import click

from unseen import InputError


@click.command()
@click.argument("bundle")
@click.option("--commitment", help="The commitment that was published when the set was made.")
@click.option("--receipt", help="The receipt that finalising returned.")
@click.option("--closing", help="For a whole set, the latest closing hash that was published.")
@click.option("--lexicon", metavar="FILE", help="The private lexicon that the items came from.")
def command(
    bundle: str,
    commitment: str | None,
    receipt: str | None,
    closing: str | None,
    lexicon: str | None,
) -> None:
    """Check the bundle of an evaluation, or of a whole set, offline.

    \b
    Exit status:
      0  The bundle is intact, and today's grader agrees.
      1  It is altered or unreadable.
      3  It is intact, but another grader version scored it, and today's differs.
      4  No fault was found, but it is not confirmed. For example, its replies
         were deleted, or a plug-in that it needs can't be used here.
    """
    from unseen._files import open_text, read_table
    from unseen.cli import _audit_report
    from unseen.cli._tables import print_line
    from unseen.evidence import audit, audit_set, bundle_reader

    rows = read_table(lexicon) if lexicon else None
    with open_text(bundle) as file:
        lines = bundle_reader.read(file)
        first = list(islice(lines, 1))
        lines = chain(first, lines)
        findings: audit.Findings | audit_set.SetFindings
        if first and first[0].type == "set":
            if receipt is not None:
                raise InputError("this bundle is a whole set: give --closing, not --receipt")
            findings = audit_set.audit(lines, commitment=commitment, closing=closing, lexicon=rows)
            report = list(
                _audit_report.of_set(findings, commitment is not None, closing is not None)
            )
        else:
            if closing is not None:
                raise InputError(
                    "--closing checks a whole set: `unseen export ITEM_SET` writes one"
                )
            findings = audit.audit(lines, commitment=commitment, receipt=receipt, lexicon=rows)
            report = _audit_report.of_evaluation(
                findings, commitment is not None, receipt is not None
            )
    for line in report:
        print_line(line.replace("\n", " "))
    click.get_current_context().exit(_audit_report.result(findings).exit_status)
