"""`unseen verify`"""

import json
import sys
from typing import Any

import click

import unseen
from unseen._files import Row
from unseen._files.replies import past_reply, reply_rows
from unseen.cli import _markers


@click.command("verify")
@click.argument("file", default="-")
@click.option(
    "--starts-in-thinking",
    is_flag=True,
    help="The chat template opened the thinking tag, so each reply starts inside it.",
)
@_markers.option
def command(file: str, starts_in_thinking: bool, markers: tuple[str, ...]) -> None:
    """Grade the replies in FILE, or on standard input.

    FILE is JSON Lines, a JSON array or CSV. Each row has puzzle, instance and response, and may
    have finish_reason and id. Each row's verdict is printed as a line of JSON. A bad row is
    reported on standard error. The others are still graded, and the exit status is then 1.
    """
    solved = graded = bad = 0
    for row in reply_rows(file):
        try:
            verdict = _grade(row, starts_in_thinking, markers)
        except unseen.UnseenError as error:
            click.echo(f"line {row.line}: {error}", err=True)
            bad += 1
            continue
        sys.stdout.write(json.dumps(verdict) + "\n")
        solved, graded = solved + verdict["solved"], graded + 1
    sys.stdout.flush()
    if bad:
        raise click.ClickException(f"{bad} of {graded + bad} rows could not be graded")
    if not graded:
        click.echo(f"warning: {file} holds no rows", err=True)
    elif sys.stderr.isatty():
        click.echo(f"{solved} of {graded} solved", err=True)


def _grade(row: Row, starts_in_thinking: bool, markers: tuple[str, ...]) -> dict[str, Any]:
    reply = past_reply(row)
    opened = starts_in_thinking or reply.starts_in_thinking
    verdict = unseen.verify(
        reply.item, reply.response, reply.finish_reason, opened, markers=markers
    )
    origin = {"id": reply.fields["id"]} if "id" in reply.fields else {}
    return {"line": row.line, **origin, "puzzle": reply.item.puzzle, **verdict.to_dict()}
