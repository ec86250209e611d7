"""`unseen leaderboard`."""

import json

import click

from unseen.cli import _connect
from unseen.runner.service import Service


@click.command("leaderboard")
@click.argument("item_set")
@click.option("--include-unverified", is_flag=True, help="Also rank the runs that entrants made.")
@click.option("--json", "as_json", is_flag=True, help="Print the leaderboard as JSON.")
@_connect.options
def command(item_set: str, include_unverified: bool, as_json: bool, connection: Service) -> None:
    """Rank the evaluations on a shared item set.

    `unseen report ITEM_SET` writes the leaderboard as an HTML file.
    """
    from unseen.cli._tables import print_leaderboard

    with connection.client(create=False) as client:
        leaderboard = client.leaderboard(item_set, include_unverified=include_unverified).to_dict()
    if as_json:
        click.echo(json.dumps(leaderboard))
    else:
        print_leaderboard(leaderboard)
