"""The `grpc.aio` server behind `unseen serve`. Its event loop moves bytes; threads do the work."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from unseen._types import UnseenError
from unseen.evidence.refusals import Refusal
from unseen.server import dispatch
from unseen.server.dispatch import Dispatcher, Exchange
from unseen.server.listening import Address
from unseen.server.telemetry import Telemetry
from unseen.store import StoreError, keys

T = TypeVar("T")
_Context = grpc.aio.ServicerContext[bytes, bytes]

GRACE_SECONDS = 20
_PROBE_SECONDS = 2
# One caller gets this many threads for each method. The pool is larger than all of one caller's
# lanes together, so no caller can take it whole. Threads start only when needed.
_LANE_WIDTH = 4
_THREADS = 128
_OPTIONS = (
    # Notice a peer that vanished without closing its connection.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
    ("grpc.keepalive_permit_without_calls", 1),
)


class _Handlers:
    def __init__(self, dispatcher: Dispatcher, telemetry: Telemetry, threads: ThreadPoolExecutor):
        self._dispatcher = dispatcher
        self._telemetry = telemetry
        self._threads = threads
        self._lanes: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    async def unary(self, method: str, request: bytes, context: _Context) -> bytes:
        async with self._exchange(method, context) as exchange:
            return await self._work(exchange, context, self._dispatcher.answer, exchange, request)

    async def streaming(self, method: str, request: bytes, context: _Context) -> None:
        async with self._exchange(method, context) as exchange:
            pieces = self._dispatcher.stream(exchange, request)
            while (piece := await self._work(exchange, context, next, pieces, None)) is not None:
                await context.write(piece)

    async def _work(
        self, exchange: Exchange, context: _Context, work: Callable[..., T], *arguments: Any
    ) -> T:
        """Run `work` on a thread, once the caller's lane has room."""
        name = (exchange.token or context.peer(), exchange.method)
        lane = self._lanes.setdefault(name, asyncio.Semaphore(_LANE_WIDTH))
        await lane.acquire()
        running = asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

        # The lane stays taken until the thread ends, or hanging up would be a way round it.
        def done(_: object) -> None:
            lane.release()
            running.exception()

        running.add_done_callback(done)
        return await asyncio.shield(running)

    @asynccontextmanager
    async def _exchange(self, method: str, context: _Context) -> AsyncIterator[Exchange]:
        exchange = Exchange.of(method, context.invocation_metadata())
        began, refusal = time.monotonic(), None
        try:
            with self._telemetry.in_flight.track_inprogress():
                yield exchange
        except Refusal as error:
            refusal = error
        except BaseException:
            exchange.abandoned.set()
            refusal = Refusal("CANCELLED", "the caller has gone")
            raise
        finally:
            self._telemetry.finished(exchange, refusal, time.monotonic() - began)
        if refusal:
            status = dispatch.status(refusal)
            await context.abort(status.code, status.details, status.trailing_metadata)


@asynccontextmanager
async def serving(
    dispatcher: Dispatcher,
    address: Address,
    telemetry: Telemetry,
    credentials: grpc.ServerCredentials | None = None,
) -> AsyncIterator[Address]:
    """Serve until the block ends, then let the calls in flight finish. Yields the bound address."""
    with ThreadPoolExecutor(_THREADS) as threads:
        handlers = _Handlers(dispatcher, telemetry, threads)
        routes = dispatch.routes(handlers.unary, handlers.streaming)
        server = grpc.aio.server(handlers=[routes], options=dispatch.SERVER_OPTIONS + _OPTIONS)
        checks = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        names = [dispatch.SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, server)
        try:
            if credentials:
                port = server.add_secure_port(str(address), credentials)
            else:
                port = server.add_insecure_port(str(address))
        except RuntimeError:
            raise UnseenError(f"can't listen on {address}") from None
        await checks.set(dispatch.SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
        await server.start()
        watching = asyncio.create_task(_watch_database(dispatcher, checks, telemetry))
        try:
            yield Address(address.host, port)
        finally:
            watching.cancel()
            await checks.enter_graceful_shutdown()
            await server.stop(GRACE_SECONDS)


async def _watch_database(dispatcher: Dispatcher, checks: Any, telemetry: Telemetry) -> None:
    """The service's own name is healthy while the database answers; the empty name always is."""

    def answers() -> bool:
        try:
            with dispatcher.database.read() as connection:
                keys.ever_made(connection)
        except StoreError:
            return False
        return True

    states = health_pb2.HealthCheckResponse
    while True:
        up = await asyncio.to_thread(answers)
        telemetry.database_up.set(up)
        await checks.set(dispatch.SERVICE.full_name, states.SERVING if up else states.NOT_SERVING)
        await asyncio.sleep(_PROBE_SECONDS)
