"""The options that say which service a command talks to."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import click
from click.core import ParameterSource

from unseen import InputError
from unseen.cli._options import stacked
from unseen.runner.service import Service

db_option = partial(
    click.option,
    "--db",
    default="unseen.db",
    show_default=True,
    envvar="UNSEEN_DB",
    show_envvar=True,
    metavar="PATH_OR_URL",
)

_OPTIONS = (
    db_option(help="A SQLite file or a postgresql:// URL. It needs no running server."),
    click.option("--server", metavar="HOST:PORT", help="A running service, in place of --db."),
    click.option(
        "--token",
        envvar="UNSEEN_TOKEN",
        show_envvar=True,
        help="The API key for --server. Prefer the variable: other users can see arguments.",
    ),
    click.option("--tls/--no-tls", default=None, help="Reach --server over TLS."),
    click.option(
        "--ca-file",
        type=click.Path(dir_okay=False),
        help="The PEM certificates to trust for --server. Implies --tls.",
    ),
)


def options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, which gets them as one argument, `connection`."""

    @wraps(command)
    def connected(
        db: str,
        server: str | None,
        token: str | None,
        tls: bool | None,
        ca_file: str | None,
        **arguments: Any,
    ) -> None:
        db_source = click.get_current_context().get_parameter_source("db")
        if server is not None and db_source is ParameterSource.COMMANDLINE:
            raise InputError("give --db or --server, not both")
        if server is None and (tls or ca_file):
            raise InputError("--tls and --ca-file need --server")
        command(connection=Service(db, server, token, tls, ca_file), **arguments)

    return stacked(*_OPTIONS)(connected)
