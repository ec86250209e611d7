"""`unseen compare`."""

import json

import click

from unseen.cli import _connect, _margin
from unseen.runner.service import Service


@click.command("compare")
@click.argument("first", metavar="EVALUATION")
@click.argument("second", metavar="EVALUATION")
@click.option("--json", "as_json", is_flag=True, help="Print the comparison as JSON.")
@_margin.option
@_connect.options
def command(first: str, second: str, as_json: bool, margin: float, connection: Service) -> None:
    """Compare two evaluations on the items they share.

    Differences are the first minus the second. To give a model another's items, run `unseen eval`
    with --same-items-as.
    """
    from unseen.cli._tables import print_comparison

    with connection.client(create=False) as client:
        comparison = client.compare(first, second).to_dict()
    if as_json:
        click.echo(json.dumps(comparison))
    else:
        print_comparison(comparison, margin)
