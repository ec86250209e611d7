"""`unseen show`."""

import json
from typing import TYPE_CHECKING

import click

from unseen import InputError
from unseen.cli import _connect
from unseen.runner.service import Service

if TYPE_CHECKING:
    from unseen.client import Record


@click.command("show")
@click.argument("evaluation")
@click.argument("item", required=False)
@click.argument("sample", type=click.IntRange(0), required=False)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@_connect.options
def command(
    evaluation: str,
    item: str | None,
    sample: int | None,
    as_json: bool,
    connection: Service,
) -> None:
    """Show an evaluation's summary, or an item's attempts in full.

    `unseen list EVALUATION` gives the items and samples.
    """
    from unseen.cli._tables import print_summary
    from unseen.report.season import of_evaluation

    with connection.client(create=False) as client:
        run = client.get_evaluation(evaluation)
        for notice in of_evaluation(run.to_dict()):
            click.echo(notice, err=True)
        if item is None:
            summary = run.summary().to_dict()
            return click.echo(json.dumps(summary)) if as_json else print_summary(summary)
        item = _whole_id(item, run.item_set.id)
        served = next(run.items(item_id=item, with_plans=True), None) if item else None
        if served is None:
            raise InputError(f"evaluation {evaluation} has no item {item!r}")
        attempts = [
            one for one in run.attempts(item_id=item) if sample in (None, one.attempt.sample)
        ]
    if sample is not None and not attempts:
        raise InputError(f"item {item} has no attempt for sample {sample}")
    if as_json:
        found = {"item": served.to_dict(), "attempts": [graded.to_dict() for graded in attempts]}
        return click.echo(json.dumps(found))
    return _print_attempts(served, attempts, run.item_set.origin == "imported", run.method.markers)


def _whole_id(item: str, item_set: str) -> str:
    """An item's id is its set's and a number. The first may be cut short, or left out."""
    start, _, number = item.rpartition(".")
    fits = item_set.startswith(start) or item_set.partition("-")[2].startswith(start)
    return f"{item_set}.{number}" if fits and number.isdigit() else item


def _print_attempts(
    item: "Record", attempts: list["Record"], imported: bool, markers: list[str]
) -> None:
    from unseen.cli._tables import print_line, print_passage
    from unseen.report.attempts import boards

    title = f"{item.puzzle} level {item.level}, item {item.id}"
    first = attempts[0].attempt.prompt if attempts else ""
    ours = " (our prompt, as the file gave none)" * imported
    print_passage(title + ours * (not first), first or item.prompt)
    for graded in attempts:
        attempt, grading = graded.attempt, graded.grading
        if attempt.prompt != first:
            heading = f"Sample {attempt.sample}: prompt" + ours * (not attempt.prompt)
            print_passage(heading, attempt.prompt or item.prompt)
        for name in ("thinking", "reply", "error"):
            if text := getattr(attempt, name):
                print_passage(f"Sample {attempt.sample}: {name}", text)
        if grading is None:
            print_line("The verdict is withheld while the evaluation is sealed.")
            continue
        print_passage(
            f"Sample {attempt.sample}: {grading.verdict.outcome}", grading.verdict.message
        )
        for board in boards(item, graded, markers)[-1:]:
            print_passage(board.caption, board.text)
    if item.answer_key and item.answer_key.planted_plan:
        print_passage("The planted plan", item.answer_key.planted_plan)
