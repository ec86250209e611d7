"""The options that say which service a command talks to."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from unseen import InputError

if TYPE_CHECKING:
    from unseen._planted import FindPlan
    from unseen.client import AsyncClient, Client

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
    db_option(help="A SQLite file or a postgresql:// URL, served inside this process."),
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


@dataclass(frozen=True)
class Connection:
    """A running service, or else a database to serve for as long as a client is open."""

    db: str = field(repr=False)
    server: str | None = None
    token: str | None = field(default=None, repr=False)
    tls: bool | None = None
    ca_file: str | None = None

    @contextmanager
    def client(self, *, create: bool = True) -> Iterator["Client"]:
        """Without `create`, a database file that isn't there is an error."""
        from unseen.client import Client

        with self._endpoint(create) as (endpoint, _), Client(**endpoint) as client:
            yield client

    @asynccontextmanager
    async def for_playing(
        self, *, create: bool = True
    ) -> AsyncIterator[tuple["AsyncClient", "FindPlan | None"]]:
        """A client and, where the database is open here, its planted plans."""
        from unseen.client import AsyncClient

        with self._endpoint(create) as (endpoint, find_plan):
            async with AsyncClient(**endpoint) as client:
                yield client, find_plan

    def refuse_to_overwrite(self, output: str | Path) -> None:
        if Path(output).resolve() == Path(self.db).expanduser().resolve():
            raise InputError(f"{output} is the database: give -o another file")

    @contextmanager
    def _endpoint(self, create: bool) -> Iterator[tuple[dict[str, Any], "FindPlan | None"]]:
        if self.server is not None:
            access = {"token": self.token, "tls": self.tls, "ca_file": self.ca_file}
            yield {"address": self.server, **access}, None
            return
        if not create and "://" not in self.db and not Path(self.db).expanduser().exists():
            raise InputError(f"there is no database at {self.db}: name one with --db")
        from unseen.server import local_server

        with local_server(self.db) as local:
            yield {"address": local.address, "token": local.token}, local.find_plan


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
        command(connection=Connection(db, server, token, tls, ca_file), **arguments)

    decorated: Callable[..., None] = connected
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
