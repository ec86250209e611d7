"""The service that a run or a command talks to."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unseen._types import InputError

if TYPE_CHECKING:
    from unseen._planted import FindPlan
    from unseen.client import AsyncClient, Client


@dataclass(frozen=True)
class Service:
    """A running service, or else a database to serve for as long as a client is open."""

    db: str = field(repr=False)
    server: str | None = None
    token: str | None = field(default=None, repr=False)
    tls: bool | None = None
    ca_file: str | None = None

    @property
    def exists(self) -> bool:
        """False for a database file that isn't there yet."""
        return self.server is not None or "://" in self.db or Path(self.db).expanduser().exists()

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
        if not create and not self.exists:
            raise InputError(f"there is no database at {self.db}: name one with --db")
        from unseen.server import local_server

        with local_server(self.db) as local:
            yield {"address": local.address, "token": local.token}, local.find_plan
