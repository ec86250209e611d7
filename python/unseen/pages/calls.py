"""How a page reads: by the service's own calls, under its viewer's key.

No page touches the database, so none can show more than the viewer's role and the sealing allow,
and each call counts against the viewer's limits.
"""

import asyncio
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from google.rpc import code_pb2

from unseen.client import Client, ServiceError
from unseen.client._errors import from_status
from unseen.client._transport import Blocking
from unseen.evidence.refusals import Refusal
from unseen.server.dispatch import SERVICE, Exchange
from unseen.server.front import Front, Write


@dataclass
class Viewer:
    front: Front
    token: str | None = field(repr=False)
    peer: str
    _loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)
    _running: Future[Any] | None = None
    _gone: bool = False

    async def stream(self, method: str, request: Message, write: Write) -> Exchange:
        async def read() -> bytes:
            return request.SerializeToString()

        exchange = Exchange(method, self.token, self.peer)
        try:
            await self.front.serve(exchange, read, write)
        except Refusal as refusal:
            raise as_error(refusal) from None
        return exchange

    def call(self, method: str, request: Message) -> Any:
        """Make one call from the thread that builds a page, and wait for its response."""
        response = GetMessageClass(SERVICE.methods_by_name[method].output_type)()

        async def write(data: bytes) -> None:
            response.ParseFromString(data)

        if self._gone:
            raise CancelledError
        calling = self.stream(method, request, write)
        self._running = asyncio.run_coroutine_threadsafe(calling, self._loop)
        self._running.result()
        return response

    def client(self) -> Client:
        return _Client(self)

    def cancel(self) -> None:
        """The browser has gone, so end the call in progress and refuse any more."""
        self._gone = True
        if self._running:
            self._running.cancel()


def as_error(refusal: Refusal) -> ServiceError:
    error = from_status(code_pb2.Code.Value(refusal.code), refusal.reason, str(refusal))
    error.retry_after = refusal.retry_seconds
    return error


class _Transport(Blocking):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__("localhost:0", None, None, None, None, retry_seconds=0)
        self._viewer = viewer

    async def _send(self, method: str, request: Message) -> Any:
        return self._viewer.call(method, request)


class _Client(Client):
    def __init__(self, viewer: Viewer) -> None:
        self._transport = _Transport(viewer)
