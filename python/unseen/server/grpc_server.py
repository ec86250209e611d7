"""The `grpc.aio` server behind `unseen serve`. Its event loop moves bytes; threads do the work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from unseen._types import UnseenError
from unseen.evidence.refusals import Refusal
from unseen.server import dispatch
from unseen.server.dispatch import Exchange
from unseen.server.front import Front
from unseen.server.listening import Address

_Context = grpc.aio.ServicerContext[bytes, bytes]

GRACE_SECONDS = 20
_OPTIONS = (
    # Notice a peer that vanished without closing its connection.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
    ("grpc.keepalive_permit_without_calls", 1),
    # Probing lets a client send megabytes of each request before it is read. Without, 64 KB.
    ("grpc.http2.bdp_probe", 0),
)


async def _handle(front: Front, method: str, _requests: object, context: _Context) -> None:
    async def read() -> bytes:
        request = await context.read()
        if not isinstance(request, bytes):
            raise Refusal("BAD_INPUT", "the call came with no request")
        return request

    exchange = Exchange.of(method, context.invocation_metadata(), context.peer())
    try:
        await front.serve(exchange, read, context.write)
        return
    except Refusal as refusal:
        status = dispatch.status(refusal)
    await context.abort(status.code, status.details, status.trailing_metadata)


def _routes(front: Front) -> grpc.GenericRpcHandler:
    """Each method as a stream both ways. That is the same on the wire, and gRPC then reads a
    request only when asked to, and tells when a response has gone."""
    handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
        name: grpc.stream_stream_rpc_method_handler(partial(_handle, front, name))
        for name in dispatch.SERVICE.methods_by_name
    }
    return grpc.method_handlers_generic_handler(dispatch.SERVICE.full_name, handlers)


@asynccontextmanager
async def serving(
    front: Front, address: Address, credentials: grpc.ServerCredentials | None = None
) -> AsyncIterator[Address]:
    """Serve until the block ends, then let the calls in flight finish. Yields the bound address."""
    server = grpc.aio.server(handlers=[_routes(front)], options=dispatch.SERVER_OPTIONS + _OPTIONS)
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
    watching = asyncio.create_task(_report_health(front, checks))
    try:
        yield Address(address.host, port)
    finally:
        watching.cancel()
        await checks.enter_graceful_shutdown()
        await server.stop(GRACE_SECONDS)


async def _report_health(front: Front, checks: Any) -> None:
    """The service's own name is healthy while the database answers; the empty name always is."""
    states = health_pb2.HealthCheckResponse
    async for up in front.database.checks():
        front.telemetry.database_up.set(up)
        await checks.set(dispatch.SERVICE.full_name, states.SERVING if up else states.NOT_SERVING)
