"""The service inside another program, for commands that are given a database."""

import os
import secrets
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial

import grpc

from unseen._planted import FindPlan
from unseen.evaluations import serving
from unseen.evidence.refusals import Refusal
from unseen.server import dispatch
from unseen.server.access import Access
from unseen.store import Database, item_sets
from unseen.supply import planted_plans

_THREADS = 8


@dataclass(frozen=True)
class LocalServer:
    address: str
    token: str = field(repr=False)
    """An operator's, and the only way in besides the database's own keys."""
    find_plan: FindPlan = field(repr=False)
    """Reads the database, whether solutions are due or not. That is why no RPC offers it."""


@contextmanager
def local_server(database: str | os.PathLike[str]) -> Iterator[LocalServer]:
    """Serve a SQLite path or PostgreSQL URL on a free loopback port.

    This is gRPC's threaded server: `grpc.aio` can't run a second event loop in one process
    cleanly, and the program around it may have its own.
    """
    token = secrets.token_urlsafe(32)
    with closing(Database(database)) as opened, ThreadPoolExecutor(_THREADS) as threads:
        dispatcher = dispatch.Dispatcher(opened, Access(token=token))

        def streaming(
            method: str, request: bytes, context: grpc.ServicerContext
        ) -> Iterator[bytes]:
            exchange = dispatch.Exchange.of(method, context.invocation_metadata())
            context.add_callback(exchange.abandoned.set)
            try:
                yield from dispatcher.stream(exchange, request)
            except Refusal as refusal:
                if refusal.reason == "INTERNAL":
                    print(exchange.fault, file=sys.stderr)
                context.abort_with_status(dispatch.status(refusal))

        def unary(method: str, request: bytes, context: grpc.ServicerContext) -> bytes:
            (response,) = streaming(method, request, context)
            return response

        routes = dispatch.routes(unary, streaming)
        server = grpc.server(threads, [routes], options=dispatch.SERVER_OPTIONS)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield LocalServer(f"127.0.0.1:{port}", token, partial(_find_plan, opened))
        finally:
            server.stop(grace=None).wait()


def _find_plan(database: Database, item_id: str) -> str | None:
    with database.read() as connection:
        item_set = item_sets.find(connection, id=item_id.partition(".")[0])
        if item_set is None:
            return None
        position = serving.find_position(item_set, item_id)
        (stored,) = item_sets.items_between(connection, item_set, position, position + 1)
    return planted_plans.derive(item_set, stored)
