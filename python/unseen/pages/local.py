"""The pages alone, on this machine, for whoever can read the database."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import aclosing, closing

from unseen.evidence.refusals import Refusal
from unseen.pages.site import Pages
from unseen.server import http_server, startup
from unseen.server.access import Access
from unseen.server.dispatch import Dispatcher, Exchange
from unseen.server.front import Front
from unseen.server.listening import Address
from unseen.server.telemetry import Telemetry
from unseen.store import Database, keys


def run(db: str, port: int, announce: Callable[[str], None]) -> None:
    """A database with keys is closed to the machine's other users, so its link holds a secret."""
    site = http_server.Site(Address("127.0.0.1", port), Pages, with_calls=False)
    site.address.require_free()
    access = Access(open_until_first_key=True, token=secrets.token_urlsafe(32))

    async def serve(database: Database, query: str) -> None:
        stop = startup.on_signal()
        front = Front(Dispatcher(database, access), _FaultsOnly())
        async with aclosing(front), http_server.serving(front, site, stop) as bound:
            await asyncio.to_thread(announce, f"http://{bound}/{query}")
            await stop.wait()

    with closing(Database(db)) as database:
        with database.read() as connection:
            query = f"?secret={access.token}" if keys.ever_made(connection) else ""
        asyncio.run(serve(database, query))


class _FaultsOnly(Telemetry):
    def finished(self, exchange: Exchange, refusal: Refusal | None, seconds: float) -> None:
        if exchange.fault:
            super().finished(exchange, refusal, seconds)
