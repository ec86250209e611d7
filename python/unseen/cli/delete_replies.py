"""`unseen delete-replies`."""

import click

from unseen import InputError
from unseen.cli import _connect
from unseen.runner.service import Service


@click.command("delete-replies")
@click.argument("ids", metavar="[EVALUATION | ITEM_SET]...", nargs=-1)
@click.option(
    "--older-than",
    type=click.IntRange(0, 100_000),
    metavar="DAYS",
    help="Only evaluations that were finalised, and whose set was retired, this long ago. "
    "With no id, it takes all of those.",
)
@click.option("--yes", is_flag=True, help="Don't ask first.")
@_connect.options
def command(ids: tuple[str, ...], older_than: int | None, yes: bool, connection: Service) -> None:
    """Delete replies, thinking and search traces to save space. This can't be undone.

    Scores, verdicts and hashes remain, but no audit can confirm them afterwards, so export first.
    """
    from datetime import UTC, datetime, timedelta

    from unseen.client._ids import names_a_set
    from unseen.report.wording import counted

    if not ids and older_than is None:
        raise InputError("name evaluations or item sets, or give --older-than DAYS")
    with connection.client(create=False) as client:
        runs = [] if ids else list(client.list_evaluations())
        for each in ids:
            is_set = names_a_set(client, each)
            runs += (
                client.list_evaluations(item_set=each) if is_set else [client.get_evaluation(each)]
            )
        latest = datetime.now(UTC) - timedelta(days=older_than or 0)
        chosen = {}
        for run in runs:
            ends = run.finalize_time, run.item_set.retire_time
            if older_than is None and not all(ends):
                raise InputError(
                    f"{run.id} must be finalised and its set retired first: until then, a change "
                    "of grader needs its replies"
                )
            if older_than is None or (all(ends) and max(ends) <= latest):
                chosen[run.id] = run
        these = f"the replies of {counted(len(chosen), 'evaluation')}"
        if chosen and not yes:
            click.confirm(f"Delete {these} for good?", abort=True, err=True)
        for run in chosen.values():
            client.delete_replies(run)
    click.echo(f"Deleted {these}")
