"""The service inside another program, for commands that are given a database."""

import os
import secrets
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import grpc

from unseen import _core
from unseen._catalog import is_plugin
from unseen._planted import FindPlan, known_answer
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
            exchange.request = request
            context.add_callback(exchange.abandoned.set)
            try:
                dispatcher.admit(exchange)
                yield from dispatcher.stream(exchange)
            except Refusal as refusal:
                if refusal.reason == "INTERNAL":
                    print(exchange.fault, file=sys.stderr)
                context.abort_with_status(dispatch.status(refusal))

        def unary(method: str, request: bytes, context: grpc.ServicerContext) -> bytes:
            (response,) = streaming(method, request, context)
            return response

        routes = _routes(unary, streaming)
        server = grpc.server(threads, [routes], options=dispatch.SERVER_OPTIONS)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield LocalServer(f"127.0.0.1:{port}", token, partial(_find_plan, opened))
        finally:
            server.stop(grace=None).wait()


def _routes(unary: Callable[..., Any], streaming: Callable[..., Any]) -> grpc.GenericRpcHandler:
    """Send every method to one of two functions of (method name, request bytes, context)."""
    handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
        method.name: grpc.unary_stream_rpc_method_handler(partial(streaming, method.name))
        if method.server_streaming
        else grpc.unary_unary_rpc_method_handler(partial(unary, method.name))
        for method in dispatch.SERVICE.methods
    }
    return grpc.method_handlers_generic_handler(dispatch.SERVICE.full_name, handlers)


def _find_plan(database: Database, item_id: str) -> str | None:
    with database.read() as connection:
        item_set = item_sets.find(connection, id=item_id.partition(".")[0])
        if item_set is None:
            return None
        position = serving.find_position(item_set, item_id)
        (stored,) = item_sets.items_between(connection, item_set, position, position + 1)
    if is_plugin(puzzle := item_set.cells[stored.cell]["puzzle"]):
        return known_answer(_core.load(puzzle, stored.instance))
    return planted_plans.derive(item_set, stored)
