"""The HTTP server behind `serve --http` and `view`. It shares gRPC's event loop and `Front`."""

import asyncio
import logging
import traceback
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import uvicorn
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unseen._types import UnseenError
from unseen.server import origins
from unseen.server.dispatch import PREFIX
from unseen.server.front import Front
from unseen.server.grpc_server import GRACE_SECONDS
from unseen.server.listening import Address
from unseen.server.places import PATIENCE_SECONDS

_PIECE_BYTES = 1 << 16
_ON_EVERY_RESPONSE = {
    "cache-control": "no-store",
    "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


@dataclass(frozen=True)
class Site:
    address: Address
    pages: Callable[[Front], ASGIApp]
    names: Collection[str] = ()
    """What it is called on other machines."""
    tls: tuple[Path, Path] | None = None
    """The certificate and its key."""
    with_calls: bool = True

    def __post_init__(self) -> None:
        # pyproject.toml allows an older one only so that unseen installs beside verifiers.
        if self.with_calls and (found := version("connectrpc")).startswith(("0.11.", "0.12.")):
            raise UnseenError(
                f"--http needs connectrpc 0.13, not {found}: run pip install 'connectrpc==0.13.*'. "
                "verifiers needs the older one, so give the service an environment without it"
            )

    def is_private(self) -> bool:
        """A name means a proxy, whose callers all seem to be on this machine."""
        return self.address.is_loopback() and not self.names


@asynccontextmanager
async def serving(front: Front, site: Site, stop: asyncio.Event) -> AsyncIterator[Address]:
    """Yields the bound address. From `stop` on, the calls in flight finish alongside gRPC's."""
    certificate, key = site.tls or (None, None)
    # Its warnings are of clients' mistakes, and its errors could quote a request.
    logging.getLogger("uvicorn.error").disabled = True
    config = uvicorn.Config(
        _Router(front, site),
        site.address.host,
        site.address.port,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = _Server(config)
    running = asyncio.create_task(server.serve())
    while not server.started:
        if (await asyncio.wait([running], timeout=0.01))[0]:
            running.result()
    stopping = asyncio.create_task(stop.wait())
    stopping.add_done_callback(lambda _: setattr(server, "should_exit", True))
    try:
        yield Address(site.address.host, server.servers[0].sockets[0].getsockname()[1])
    finally:
        stopping.cancel()
        await running


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are for whoever started it."""
        yield


class _Router:
    def __init__(self, front: Front, site: Site) -> None:
        self._log = front.telemetry.log
        self._names = {*site.names, site.address.host.lower()}
        self._pages = site.pages(front)
        self._calls = self._pages
        if site.with_calls:
            from unseen.server import connect

            self._calls = connect.Application(front)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._calls if scope["path"].startswith(PREFIX) else self._pages
        if objection := origins.objection(Request(scope), self._names):
            app = JSONResponse({"code": "permission_denied", "message": objection}, 403)
        try:
            with suppress(TimeoutError):
                await app(scope, receive, partial(_send, send))
        except Exception as error:
            # Without the error's own text, which could quote a request.
            frames = "".join(traceback.format_tb(error.__traceback__))
            self._log.error("http", fault=f"{frames}{type(error).__name__}")


async def _send(send: Send, message: Message) -> None:
    """In pieces, so that it returns only once the client has taken all but the last."""
    if message["type"] == "http.response.start":
        headers = MutableHeaders(scope=message)
        for name, value in _ON_EVERY_RESPONSE.items():
            headers.setdefault(name, value)
        await send(message)
        return
    body, more = message.get("body", b""), message.get("more_body", False)
    for start in range(0, len(body) or 1, _PIECE_BYTES):
        end = start + _PIECE_BYTES
        async with asyncio.timeout(PATIENCE_SECONDS):
            await send({**message, "body": body[start:end], "more_body": more or end < len(body)})
