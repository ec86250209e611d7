"""`unseen regrade`."""

import json

import click

from unseen.cli import _connect
from unseen.runner.service import Service


@click.command("regrade")
@click.argument("evaluation")
@click.option("--json", "as_json", is_flag=True, help="Print the new summary as JSON.")
@_connect.options
def command(evaluation: str, as_json: bool, connection: Service) -> None:
    """Grade a finalised evaluation's replies with today's graders, as a new evaluation.

    The old one is untouched, and no model is called.
    """
    from unseen.cli._tables import print_summary

    with connection.client(create=False) as client:
        summary = client.regrade(evaluation).summary().to_dict()
    if as_json:
        click.echo(json.dumps(summary))
    else:
        print_summary(summary)
