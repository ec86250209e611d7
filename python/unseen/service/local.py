"""The service inside another program, for commands that are given a database."""

import os
import secrets
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

import grpc

from unseen.service import dispatch
from unseen.service.access import Access
from unseen.service.refusals import Refusal
from unseen.store import Database

_THREADS = 8


@dataclass(frozen=True)
class LocalServer:
    address: str
    token: str = field(repr=False)
    """An operator's, and the only way in besides the database's own keys."""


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
            yield LocalServer(f"127.0.0.1:{port}", token)
        finally:
            server.stop(grace=None).wait()
