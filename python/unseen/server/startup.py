"""Checks that a server is safe to start, and runs it until a signal stops it."""

import asyncio
import gc
import json
import signal
import sys
from contextlib import aclosing, closing, nullcontext, suppress
from pathlib import Path

import grpc
import prometheus_client

from unseen import _core
from unseen._catalog import FRESH, by_name, facts
from unseen._files import read_table
from unseen._types import UnseenError
from unseen.server import http_server
from unseen.server.access import Access
from unseen.server.dispatch import Dispatcher
from unseen.server.front import Front
from unseen.server.grpc_server import serving
from unseen.server.http_server import Site
from unseen.server.listening import Address
from unseen.server.telemetry import Telemetry
from unseen.store import Database, keys

# A short call wins the GIL back many times, and at Python's 5 ms a long one would hold it up.
_SWITCH_SECONDS = 0.0005


def read_lexicon(path: Path) -> list[list[str]]:
    """The file's rows, tried on the lowest level of each puzzle that takes a lexicon."""
    rows = read_table(path)
    for puzzle in by_name().values():
        if table := facts(puzzle.name).private_table:
            parameters = json.dumps({table: rows})
            _core.Generator(puzzle.name, FRESH, puzzle.levels[0], parameters, "")
    return rows


def run(
    db: str,
    address: Address,
    *,
    credentials: grpc.ServerCredentials | None,
    anonymous: bool,
    lexicon: list[list[str]] | None,
    metrics: Address | None,
    site: Site | None = None,
) -> None:
    exposed = None if address.is_loopback() else address
    if site and not site.is_private():
        exposed = exposed or site.address
    loopback = exposed is None
    with closing(Database(db)) as database:
        with database.read() as connection:
            if not (loopback or anonymous or keys.any_active(connection)):
                raise UnseenError(
                    f"{exposed} is open to other machines, and the database has no API key: "
                    "make one with `unseen keys create NAME --role operator`, "
                    "or pass --allow-anonymous"
                )
        address.require_free()
        if site:
            if site.address.port and site.address.port == address.port:
                raise UnseenError("--http and --listen need a port each")
            site.address.require_free()
        telemetry = Telemetry()
        if metrics:
            metrics.require_free()
            prometheus_client.start_http_server(metrics.port, metrics.host, telemetry.registry)
        if anonymous:
            telemetry.log.warning("any caller without a key is the operator")
        elif not (loopback or credentials):
            telemetry.log.warning("without TLS here or in a proxy, keys travel in the clear")
        access = Access(open_until_first_key=loopback or anonymous, anonymous=anonymous)
        dispatcher = Dispatcher(database, access, lexicon)
        asyncio.run(_serve(dispatcher, address, telemetry, credentials, site))


def on_signal() -> asyncio.Event:
    """Set by Ctrl-C or SIGTERM."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # Windows has no such handlers, and there Ctrl-C cancels the task.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


async def _serve(
    dispatcher: Dispatcher,
    address: Address,
    telemetry: Telemetry,
    credentials: grpc.ServerCredentials | None,
    site: Site | None,
) -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    # What is loaded by now stays for good, so the collector needn't walk it again and again.
    gc.freeze()
    # A batch makes thousands of objects that its end frees anyway.
    gc.set_threshold(20_000)
    stop = on_signal()
    front = Front(dispatcher, telemetry)
    async with (
        aclosing(front),
        http_server.serving(front, site, stop) if site else nullcontext() as http,
        serving(front, address, credentials) as bound,
    ):
        where = {"address": str(bound), "database": dispatcher.database.name}
        if http:
            where["http"] = f"{'https' if credentials else 'http'}://{http}"
        telemetry.log.info("listening", **where, tls=bool(credentials), version=_core.__version__)
        await stop.wait()
        telemetry.log.info("stopping")
