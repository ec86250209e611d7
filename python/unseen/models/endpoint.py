"""What the HTTP back ends share: one exchange, and what each kind of failure means for a run."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from functools import partial
from types import ModuleType
from typing import Any

from unseen._types import InputError
from unseen.models.access import Access, public_url
from unseen.models.base import (
    Completion,
    EndpointError,
    ModelError,
    Request,
    TransientError,
    UnreachableError,
)
from unseen.models.bodies import BadBodyError, count_at, dig, payloads, text_at
from unseen.models.settings import Sampling

# Far above a real reply: a stream wraps each token in some 250 bytes.
MAX_BODY_BYTES = 128 << 20
_CONNECT_SECONDS = 10
# An SDK client looks over all its connections at every call, so several small ones are faster.
_CALLS_A_CLIENT = 8
# By name, because the SDKs' HTTP library differs between the versions we support.
_CONNECT_FAILURES = {"ConnectError", "ConnectTimeout", "ProxyError"}
# Gemini refuses a key with 400, and OpenAI reports an empty account with 429.
_BAD_KEY = re.compile(r"api[ _-]?key", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a server asks us to wait, given as a number or as a date."""
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return None


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(error) or type(error).__name__


class Endpoint(ABC):
    """A model behind a vendor's SDK. Retries and the deadline are `Retrying`'s job.

    The SDK sends the request, and we read the bytes: its typed replies drop or trip over the
    ways in which compatible servers differ, and it would buffer an endless body.
    """

    def __init__(self, sampling: Sampling, access: Access, sdk: ModuleType, client: Any) -> None:
        self._sampling = sampling
        self._access = access
        self._sdk = sdk
        self._address = public_url(access.url)
        self._new_client = partial(
            client,
            base_url=access.url.partition("?")[0],
            default_query=access.query,
            # Local servers need no key, but the SDKs insist on one.
            api_key=access.key or "none",
            max_retries=0,
            timeout=sdk.Timeout(None, connect=_CONNECT_SECONDS),
        )
        self._clients: list[Any] = []
        self._free_seats: list[Any] = []
        try:
            self._add_client()
        except Exception as error:
            raise InputError(f"can't use {self._address}: {access.quote(str(error))}") from None

    @abstractmethod
    def _post(self, client: Any, request: Request) -> AbstractAsyncContextManager[Any]:
        """Send the request, and give the response with its body unread."""

    @abstractmethod
    def _read(self, payloads: Iterator[dict[str, Any]]) -> Completion:
        """Put a reply together, or raise BadBodyError."""

    async def complete(self, request: Request) -> Completion:
        body = bytearray()
        try:
            await self._exchange(request, body)
            completion = self._parse(bytes(body))
        except TransientError as error:
            error.failed_tries = self._billed(bytes(body))
            raise
        if self._sampling.starts_in_thinking and not completion.thinking:
            # Put back the tag that the chat template opened, so a cut-off draft isn't graded.
            return replace(completion, text="<think>" + completion.text.removeprefix("<think>"))
        return completion

    async def close(self) -> None:
        for client in self._clients:
            await client.close()

    def _parse(self, body: bytes) -> Completion:
        try:
            return self._read(self._without_errors(payloads(body)))
        except BadBodyError as problem:
            start = self._access.quote(body[:4096].decode(errors="replace")) or "nothing"
            raise TransientError(f"{self._address}: {problem}; it sent {start}") from None

    def _billed(self, body: bytes) -> tuple[Completion, ...]:
        """What came of a failed try, if it reports tokens."""
        readable = []
        with suppress(BadBodyError):
            for payload in payloads(body):
                readable.append(payload)
        try:
            tried: Completion | None = self._read(iter(readable))
        except BadBodyError as problem:
            tried = problem.unfinished
        return (tried,) if tried and (tried.input_tokens or tried.output_tokens) else ()

    def _add_client(self) -> None:
        self._clients.append(self._new_client())
        self._free_seats += self._clients[-1:] * _CALLS_A_CLIENT

    async def _exchange(self, request: Request, body: bytearray) -> None:
        if not self._free_seats:
            self._add_client()
        client = self._free_seats.pop()
        try:
            async with self._post(client, request) as response:
                async for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_BODY_BYTES:
                        break
        except self._sdk.APIStatusError as error:
            wait = retry_after(error.response.headers)
            raise self._failure(error.status_code, error.body, wait) from None
        except Exception as error:
            # Once the body has begun, the SDKs let their HTTP library's errors through as they are.
            cause = self._access.quote(_root_cause(error))
            if type(error.__cause__).__name__ in _CONNECT_FAILURES:
                raise UnreachableError(f"can't connect to {self._address}: {cause}") from None
            raise TransientError(f"the call to {self._address} broke off: {cause}") from None
        finally:
            self._free_seats.append(client)
        if len(body) > MAX_BODY_BYTES:
            raise ModelError(f"{self._address} sent a body of over {MAX_BODY_BYTES:,} bytes")

    def _without_errors(self, payloads: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """Errors also arrive inside HTTP 200, and in the middle of a stream."""
        for payload in payloads:
            if error := payload.get("error"):
                raise self._failure(count_at(error, "code") or 200, error, None)
            yield payload

    def _failure(self, status: int, body: Any, wait: float | None) -> Exception:
        body = dig(body, "error") or body
        detail = self._access.quote(text_at(body, "message") or str(body or "no reason given"))
        said = f"{self._address} answered {status}: {detail}"
        if status in (401, 403) or (status == 400 and _BAD_KEY.search(detail)):
            problem = "check the key in" if self._access.key else "set the key in"
            return EndpointError(f"{said} ({problem} {self._access.key_variable})")
        if status in (404, 405):
            return EndpointError(f"{said} (check --model and --base-url)")
        if status == 402 or _NO_CREDIT.search(text_at(body, "code") + detail):
            return EndpointError(said)
        if 400 <= status < 500 and status not in (408, 409, 429):
            return ModelError(said)
        return TransientError(said, wait)
