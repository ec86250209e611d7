"""Every RPC over the Connect protocol, as an ASGI application.

connectrpc speaks the protocol, and `Front` runs the call. Left alone, the library would read,
inflate and parse a body on the event loop before anyone had seen the key. So it is given the body
only once `Front` asks for it, and its codecs pass bytes through for a thread to parse.
"""

import asyncio
import zlib
from collections.abc import AsyncIterator
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, cast

from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import Message, Receive, Scope, Send

from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import Refusal
from unseen.server import connect_errors, json_messages
from unseen.server.dispatch import PREFIX, SERVICE, Exchange
from unseen.server.front import Front

_ENVELOPE_BYTES = 5
_TOO_LARGE = f"the request is over the limit of {LIMITS.request_bytes:,} bytes"
_current: ContextVar["_Call"] = ContextVar("call")


class Application:
    def __init__(self, front: Front) -> None:
        self._front = front
        self._library = _Library(
            service=None,
            endpoints=lambda _: {PREFIX + each.name: _endpoint(each) for each in SERVICE.methods},
            read_max_bytes=LIMITS.request_bytes,
            compressions=[_PutOffGzip()],
            codecs=[_Bytes("json"), _Bytes("proto")],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        method = SERVICE.methods_by_name.get(scope["path"].removeprefix(PREFIX))
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if mistake := _mistake(request.method, method, kind):
            return await mistake(scope, receive, send)
        assert method is not None
        peer = request.client.host if request.client else ""
        exchange = Exchange.of(method.name, request.headers.items(), peer)
        if kind.endswith("json"):
            exchange.to_binary = json_messages.to_binary
            exchange.serialize = json_messages.from_message
        call = _Call(self._front, exchange, request, send)
        # The library would compress responses on the event loop.
        kept = [pair for pair in scope["headers"] if not pair[0].endswith(b"accept-encoding")]
        _current.set(call)
        try:
            library = cast(Any, self._library)
            await library({**scope, "headers": kept}, call.receive, call.send)
            if not method.server_streaming:
                call.response_sent()
        except ConnectError:
            # It could not be sent, since the response had begun.
            return None
        finally:
            await call.end()


def _mistake(verb: str, method: MethodDescriptor | None, kind: str) -> JSONResponse | None:
    """The library gives these statuses with no word of why."""

    def refuse(status: int, code: str, message: str, **headers: str) -> JSONResponse:
        return JSONResponse({"code": code, "message": message}, status, headers)

    if method is None:
        names = ", ".join(SERVICE.methods_by_name)
        return refuse(404, "unimplemented", f"there is no such method: there are {names}")
    if verb != "POST":
        return refuse(405, "unimplemented", f"{method.name} is called with POST", allow="POST")
    prefix = "application/connect+" if method.server_streaming else "application/"
    if kind not in (f"{prefix}json", f"{prefix}proto"):
        return refuse(415, "invalid_argument", f'{method.name} needs "Content-Type: {prefix}json"')
    return None


class _Call:
    """Joins the library's task, which pulls the body and the responses, to that of `Front`."""

    def __init__(self, front: Front, exchange: Exchange, request: Request, send: Send) -> None:
        self._front, self._exchange, self._request, self._send = front, exchange, request, send
        self._serving: asyncio.Task[None] | None = None
        self._for_library: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._for_front: asyncio.Queue[bytes] = asyncio.Queue()
        self._sent = asyncio.Event()
        self._task = asyncio.current_task()
        self._refusal: Refusal | None = None
        self.compressed = False

    async def receive(self) -> Message:
        if self._serving:
            return await self._request.receive()
        self._serving = asyncio.create_task(self._serve())
        return {"type": "http.request", "body": await self._next()}

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start" and self._refusal:
            MutableHeaders(scope=message).update(connect_errors.headers(self._refusal))
        await self._send(message)

    async def responses(self, request: bytes) -> AsyncIterator[bytes]:
        self._for_front.put_nowait(request)
        while (response := await self._next()) is not None:
            yield response
            self.response_sent()

    async def response(self, request: bytes) -> bytes | None:
        self._for_front.put_nowait(request)
        return await self._next()

    def response_sent(self) -> None:
        self._sent.set()

    async def end(self) -> None:
        self._task = None
        if self._serving:
            # One turn of the loop lets a call whose response has gone finish by itself.
            await asyncio.sleep(0)
            self._serving.cancel()
            await asyncio.wait([self._serving])
        self._refusal = None

    async def _next(self) -> bytes | None:
        found = await self._for_library.get()
        if found is None and self._refusal:
            raise connect_errors.error(self._refusal)
        return found

    async def _serve(self) -> None:
        try:
            await self._front.serve(self._exchange, self._read, self._write)
        except Refusal as refusal:
            self._refusal = refusal.with_traceback(None)
        self._for_library.put_nowait(None)

    async def _read(self) -> bytes:
        self._for_library.put_nowait(await self._body())
        request = await self._for_front.get()
        return await asyncio.to_thread(_inflate, request) if self.compressed else request

    async def _body(self) -> bytes:
        streams = SERVICE.methods_by_name[self._exchange.method].server_streaming
        limit = LIMITS.request_bytes + streams * _ENVELOPE_BYTES
        size, chunks = 0, []
        if _declared_bytes(self._request.headers) > limit:
            raise Refusal("TOO_LARGE", _TOO_LARGE)
        try:
            async for chunk in self._request.stream():
                if (size := size + len(chunk)) > limit:
                    raise Refusal("TOO_LARGE", _TOO_LARGE)
                chunks.append(chunk)
        except ClientDisconnect:
            raise Refusal("CANCELLED", "the caller has gone") from None
        return b"".join(chunks)

    async def _write(self, response: bytes) -> None:
        self._sent.clear()
        self._for_library.put_nowait(response)
        try:
            await self._sent.wait()
        except asyncio.CancelledError:
            # The client has stopped reading, so the library is stuck with this response.
            if self._task:
                self._task.cancel()
            raise


def _declared_bytes(headers: Headers) -> int:
    with suppress(ValueError):
        return int(headers.get("content-length", ""))
    return 0


def _inflate(request: bytes) -> bytes:
    try:
        return GzipCompression().decompress(request, LIMITS.request_bytes)
    except ConnectError:
        raise Refusal("TOO_LARGE", f"{_TOO_LARGE}, once it is inflated") from None
    except (zlib.error, EOFError):
        raise Refusal("BAD_INPUT", "the request is not valid gzip") from None


class _PutOffGzip(GzipCompression):
    def decompress(self, data: Any, read_max_bytes: int | None = None) -> bytes:
        _current.get().compressed = True
        return bytes(data)


@dataclass(frozen=True)
class _Bytes:
    """A codec that leaves a message as it is."""

    label: str

    def name(self) -> str:
        return self.label

    def encode(self, message: bytes) -> bytes:
        return message

    def decode(self, data: bytes | bytearray, message_class: type[bytes]) -> bytes:
        return bytes(data)


class _Library(ConnectASGIApplication[None]):
    @property
    def path(self) -> str:
        return PREFIX.rstrip("/")


def _endpoint(method: MethodDescriptor) -> Any:
    info: MethodInfo[bytes, Any] = MethodInfo(
        name=method.name,
        service_name=SERVICE.full_name,
        input=bytes,
        output=bytes,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
    )
    if method.server_streaming:
        return Endpoint.server_stream(info, lambda request, _: _current.get().responses(request))
    return Endpoint.unary(info, lambda request, _: _current.get().response(request))
