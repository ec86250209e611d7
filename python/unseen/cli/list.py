"""`unseen list`."""

import json
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

import click

from unseen import InputError
from unseen._results import Cell
from unseen.cli import _connect
from unseen.report import wording as say
from unseen.runner.service import Service

if TYPE_CHECKING:
    from unseen.client import Evaluation, Record


@click.command("list")
@click.argument("evaluation", required=False)
@click.option("--model", help="Only this model's evaluations.")
@click.option("--item-set", help="Only the evaluations on this set.")
@click.option("--unsolved", is_flag=True, help="Only the attempts that didn't pass.")
@click.option("--limit", type=click.IntRange(1), help="At most this many.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array.")
@_connect.options
def command(
    evaluation: str | None,
    model: str | None,
    item_set: str | None,
    unsolved: bool,
    limit: int | None,
    as_json: bool,
    connection: Service,
) -> None:
    """List past evaluations, newest first, or the attempts of one."""
    from unseen.cli._tables import print_line, print_table

    if evaluation and (model or item_set):
        raise InputError("--model and --item-set choose among evaluations: leave out EVALUATION")
    if unsolved and not evaluation:
        raise InputError("--unsolved chooses among attempts: give an EVALUATION")
    found: Sequence[Record]
    with connection.client(create=False) as client:
        if evaluation:
            run = client.get_evaluation(evaluation)
            found = list(islice(run.attempts(unsolved_only=unsolved, omit_text=True), limit))
            cells = run.to_dict()["item_set"]["cells"]
            header = ["item", ">sample", "puzzle", ">level", ">tokens", "outcome", "why"]
            rows = (_attempt_row(graded, cells[graded.cell]) for graded in found)
        else:
            found = runs = list(
                islice(client.list_evaluations(item_set=item_set, model=model), limit)
            )
            header = ["evaluation", "started", "model", ">attempts", "state", "puzzles"]
            rows = (_evaluation_row(run) for run in runs)
    if as_json:
        click.echo(json.dumps([record.to_dict() for record in found]))
    elif found:
        print_table(header, rows)
    else:
        print_line("No attempts." if evaluation else "No evaluations.")


def _evaluation_row(evaluation: "Evaluation") -> list[str]:
    run = evaluation.to_dict()
    flags = {
        "finalised" if run["finalize_time"] else "open": True,
        "sealed": run["sealed"],
        "imported": run["item_set"]["origin"] == "imported",
        "adaptive": run["item_set"]["adaptive"] is not None,
        "reused": run["reused"],
    }
    return [
        run["id"],
        say.moment(run["create_time"]),
        say.full_name(run, run["method"]["strategy"]),
        f"{run['attempt_count']:,}/{run['slot_count']:,}",
        ", ".join(flag for flag, holds in flags.items() if holds),
        say.one_line(say.cells(run["item_set"]["cells"])),
    ]


def _attempt_row(graded: "Record", cell: Cell) -> list[str]:
    attempt, verdict = graded.attempt, graded.grading and graded.grading.verdict
    return [
        attempt.item_id,
        str(attempt.sample),
        say.curve_name(cell),
        str(cell["level"]),
        "" if attempt.output_tokens is None else f"{attempt.output_tokens:,}",
        verdict.outcome if verdict else "withheld",
        say.one_line(verdict.message) if verdict and not verdict.solved else "",
    ]
