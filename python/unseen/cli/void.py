"""`unseen void`."""

import click

from unseen.cli import _connect
from unseen.runner.service import Service


@click.command("void")
@click.argument("evaluation")
@click.option("--reason", required=True, help="Why. Everyone who reads the leaderboard sees it.")
@_connect.options
def command(evaluation: str, reason: str, connection: Service) -> None:
    """Strike an evaluation off the ranking. This can't be undone.

    It stays on the leaderboard and in its bundles, with the reason, and its receipt stays valid.
    """
    from unseen.cli._tables import print_line

    with connection.client(create=False) as client:
        run = client.void(evaluation, reason)
    print_line(f"Voided {run.id}: {run.void_reason}")
    if (amended := run.item_set.amended_closing) and not (run.reused or run.regraded_from):
        print_line(f"Its set is retired, so publish the amended closing hash: {amended}")
