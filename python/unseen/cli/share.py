"""`unseen share`."""

import click

from unseen.cli import _connect
from unseen.runner.service import Service


@click.command("share")
@click.argument("evaluation")
@click.option("--entrant", help="Who may read it.  [default: the entrant that it was run for]")
@click.option("--revoke", is_flag=True, help="Take the access back.")
@_connect.options
def command(evaluation: str, entrant: str | None, revoke: bool, connection: Service) -> None:
    """Let an entrant read the run that an operator made of their model.

    They can't change it, and its items and attempts wait until its set is retired.
    """
    from unseen.cli._tables import print_line

    with connection.client(create=False) as client:
        run = client.share(evaluation, entrant=entrant, revoke=revoke)
    print_line(f"{run.id} is shared with {run.shared_with or 'no entrant'}")
