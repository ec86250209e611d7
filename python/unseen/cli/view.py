"""`unseen view`."""

import sys

import click

from unseen import InputError
from unseen._extras import require
from unseen.cli._connect import db_option
from unseen.runner.service import Service


@click.command()
@db_option(help="A SQLite file or a postgresql:// URL.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port on 127.0.0.1.  [default: any free one]",
)
@click.option(
    "--open/--no-open",
    "opens",
    default=None,
    help="Open a browser.  [default: when run from a terminal]",
)
def command(db: str, port: int, opens: bool | None) -> None:
    """Browse a database's boards, curves and attempts until Ctrl-C.

    It prints the address to open. The pages follow a run while it goes on.
    """
    require("report", "jinja2", "matplotlib")
    if not Service(db).exists:
        raise InputError(f"there is no database at {db}: name one with --db")
    from unseen.pages import local

    def announce(url: str) -> None:
        click.echo(url)
        click.echo("Press Ctrl-C to stop.", err=True)
        if sys.stdout.isatty() if opens is None else opens:
            click.launch(url)

    local.run(db, port, announce)
