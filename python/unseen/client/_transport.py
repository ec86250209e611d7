"""The channel, and the retries on it.

The client's logic is written once, as coroutines over a `Transport`. `Blocking` never suspends
them, so it can run one to its end without an event loop; `Asyncio` hands them to the caller.
"""

import asyncio
import ipaddress
import os
import random
import re
import threading
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Coroutine,
    Generator,
    Iterator,
    Sequence,
)
from pathlib import Path
from typing import Any, Generic, TypeVar

import grpc
from google.protobuf.message import Message

from unseen._types import InputError, UnseenError
from unseen.client import _errors
from unseen.v1 import catalog_pb2
from unseen.v1.service_pb2_grpc import UnseenServiceStub

T = TypeVar("T")
FetchPage = Callable[[str], Coroutine[Any, Any, tuple[Sequence[T], str]]]
"""Takes a page token, and gives that page's entries and the next token."""

_TRANSIENT = ("UNAVAILABLE", "ABORTED", "CANCELLED")
# An address that has never answered is more likely wrong than restarting.
_FIRST_CONTACT_SECONDS = 2.0
_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 2.0
# How long one call waits in all, where the server says when to try again.
_TOLD_TO_WAIT_SECONDS = 600.0
_CHANNEL_OPTIONS = (
    # The server caps its own pages, and one 20-disk solution passes gRPC's default.
    ("grpc.max_receive_message_length", -1),
    # Left alone, gRPC waits up to two minutes to reconnect, and shares that wait between channels.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.use_local_subchannel_pool", 1),
)
# A proxy named in the environment can't reach this machine's loopback.
_NO_PROXY = ("grpc.enable_http_proxy", 0)
# Another machine can vanish mid-call without closing the connection.
_KEEPALIVE = ("grpc.keepalive_time_ms", 60_000)


class Transport(ABC):
    """One lazily opened channel to a service."""

    def __init__(
        self,
        address: str,
        token: str | None,
        tls: bool | None,
        ca_file: str | os.PathLike[str] | None,
        timeout: float | None,
        retry_seconds: float,
    ) -> None:
        local = _is_local(address)
        self.address = address
        self._credentials = _credentials(tls, ca_file)
        self._options = (*_CHANNEL_OPTIONS, _NO_PROXY if local else _KEEPALIVE)
        self._per_call = {"timeout": timeout, "metadata": _authorization(token)}
        self._retry_seconds = retry_seconds
        self._opening = threading.Lock()
        self._channel: Any = None
        self._stub: Any = None
        self._limits: catalog_pb2.Limits | None = None
        self._answered = False
        self._closed = False
        if token and tls is None and self._credentials is None and not local:
            warnings.warn(
                f"the token goes to {address} unencrypted: turn TLS on, or off to silence this",
                stacklevel=3,
            )

    async def call(self, method: str, request: Message, *, retry: bool = True) -> Any:
        return await self.retrying(lambda: self._send(method, request), retry=retry)

    async def retrying(self, action: Callable[[], Awaitable[T]], *, retry: bool = True) -> T:
        """Run `action` until it gets through, fails for good, or the time for retries is over."""
        pause, first_failure, told = _FIRST_PAUSE_SECONDS, None, 0.0
        while True:
            try:
                result = await action()
            except grpc.RpcError as cause:
                error = _errors.from_rpc(cause, self.address)
                self._answered |= bool(error.reason)
                # A call that is told when to come back changed nothing, so it is safe to repeat
                # even without `retry`.
                if error.retry_after is not None and self._retry_seconds:
                    # Spread out, or all the calls that were refused together would return together.
                    delay = error.retry_after + pause * random.uniform(0.5, 1)
                    told += delay
                    if told > max(self._retry_seconds, _TOLD_TO_WAIT_SECONDS):
                        raise error from None
                    await self._sleep(delay)
                    pause, first_failure = min(2 * pause, _LONGEST_PAUSE_SECONDS), None
                    continue
                first_failure = first_failure or time.monotonic()
                waited = time.monotonic() - first_failure
                if not retry or error.code not in _TRANSIENT or waited >= self._retry_window():
                    raise error from None
            else:
                self._answered = True
                return result
            await self._sleep(pause * random.uniform(0.5, 1))
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def limits(self) -> catalog_pb2.Limits:
        if self._limits is None:
            info = await self.call("GetServerInfo", catalog_pb2.GetServerInfoRequest())
            self._limits = info.limits
        return self._limits

    def _retry_window(self) -> float:
        if self._answered:
            return self._retry_seconds
        return min(self._retry_seconds, _FIRST_CONTACT_SECONDS)

    def _invoke(self, api: Any, method: str, request: Message) -> Any:
        """Start a call through `grpc` or `grpc.aio`, whose channels must be made in their loop."""
        if self._closed:
            raise UnseenError("the client is closed")
        with self._opening:
            if self._stub is None:
                if self._credentials is None:
                    self._channel = api.insecure_channel(self.address, self._options)
                else:
                    self._channel = api.secure_channel(
                        self.address, self._credentials, self._options
                    )
                self._stub = UnseenServiceStub(self._channel)
        return getattr(self._stub, method)(request, **self._per_call)

    @abstractmethod
    def result(self, coroutine: Coroutine[Any, Any, T]) -> Any:
        """What a public method returns for one call."""

    @abstractmethod
    def pages(self, fetch: FetchPage[T]) -> Any:
        """What a public method returns for a listing."""

    @abstractmethod
    async def stream(self, method: str, request: Message, receive: Callable[[Any], object]) -> None:
        """Pass each response of a streaming call to `receive`. Use it inside `retrying`."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _send(self, method: str, request: Message) -> Any: ...

    @abstractmethod
    async def _sleep(self, seconds: float) -> None: ...


class Blocking(Transport):
    def result(self, coroutine: Coroutine[Any, Any, T]) -> T:
        try:
            coroutine.send(None)
        except StopIteration as done:
            value: T = done.value
            return value
        raise AssertionError("a blocking call was suspended")

    def pages(self, fetch: FetchPage[T]) -> Iterator[T]:
        token = ""
        while True:
            entries, token = self.result(fetch(token))
            yield from entries
            if not token:
                return

    async def stream(self, method: str, request: Message, receive: Callable[[Any], object]) -> None:
        for response in self._invoke(grpc, method, request):
            receive(response)

    async def close(self) -> None:
        self._closed = True
        if self._channel is not None:
            self._channel.close()

    async def _send(self, method: str, request: Message) -> Any:
        return self._invoke(grpc, method, request)

    async def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class AsyncPages(Generic[T]):
    """A listing: `async for` fetches it page by page, and `await` gives all of it as a list."""

    def __init__(self, fetch: FetchPage[T]) -> None:
        self._fetch = fetch

    async def __aiter__(self) -> AsyncIterator[T]:
        token = ""
        while True:
            entries, token = await self._fetch(token)
            for entry in entries:
                yield entry
            if not token:
                return

    def __await__(self) -> Generator[Any, None, list[T]]:
        async def gather() -> list[T]:
            return [entry async for entry in self]

        return gather().__await__()


class Asyncio(Transport):
    def result(self, coroutine: Coroutine[Any, Any, T]) -> Coroutine[Any, Any, T]:
        return coroutine

    def pages(self, fetch: FetchPage[T]) -> AsyncPages[T]:
        return AsyncPages(fetch)

    async def stream(self, method: str, request: Message, receive: Callable[[Any], object]) -> None:
        async for response in self._invoke(grpc.aio, method, request):
            receive(response)

    async def close(self) -> None:
        self._closed = True
        if self._channel is not None:
            await self._channel.close()

    async def _send(self, method: str, request: Message) -> Any:
        return await self._invoke(grpc.aio, method, request)

    async def _sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


def _is_local(address: str) -> bool:
    """Whether `address` is on this machine. Refuses what is no address at all."""
    if not isinstance(address, str) or not re.fullmatch(r"(?!https?:|grpcs?:)[!-~]+", address):
        raise InputError(f"the server's address must look like HOST:PORT, not {address!r}")
    host = address.rpartition(":")[0].strip("[]")
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or address.startswith("unix:")
    return ip.is_loopback or ip.is_unspecified


def _credentials(
    tls: bool | None, ca_file: str | os.PathLike[str] | None
) -> grpc.ChannelCredentials | None:
    if ca_file is None:
        return grpc.ssl_channel_credentials() if tls else None
    if tls is False:
        raise InputError("a CA file is given, but TLS is turned off")
    try:
        roots = Path(ca_file).read_bytes()
    except OSError as error:
        raise InputError(f"can't read the CA file {ca_file}: {error.strerror}") from None
    if b"-----BEGIN CERTIFICATE-----" not in roots:
        raise InputError(f"the CA file {ca_file} holds no PEM certificate")
    return grpc.ssl_channel_credentials(roots)


def _authorization(token: str | None) -> tuple[tuple[str, str], ...]:
    if not token:
        return ()
    # gRPC's own complaint about a bad header would quote the token.
    if not re.fullmatch(r"[!-~]+", token.strip()):
        raise InputError("the token holds a character that no API key has")
    return (("authorization", f"Bearer {token.strip()}"),)
