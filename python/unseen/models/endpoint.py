"""What the HTTP back ends share: one exchange, and mending a request that is refused."""

import re
import ssl
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

from unseen._core import split_thinking
from unseen._types import InputError
from unseen.models.access import Access
from unseen.models.base import (
    Completion,
    EndpointError,
    ModelError,
    RejectedError,
    Request,
    TransientError,
    UnreachableError,
)
from unseen.models.bodies import BadBodyError, count_at, dig, payloads
from unseen.models.caps import TokenCaps
from unseen.models.failures import failure
from unseen.models.settings import Sampling

# Far above a real reply: a stream wraps each token in some 250 bytes.
MAX_BODY_BYTES = 128 << 20
_CONNECT_SECONDS = 10
# An SDK client looks over all its connections at every call, so several small ones are faster.
_CALLS_A_CLIENT = 8
# Matched by name, because the SDKs' HTTP library differs between the versions we support.
_CONNECT_FAILURES = {"ConnectError", "ConnectTimeout", "ProxyError"}


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(error) or type(error).__name__


class Endpoint(ABC):
    """A model behind a vendor's SDK. Retries and the deadline are `Retrying`'s job.

    The SDK sends the request, and we read the bytes: its typed replies drop or trip over the
    ways in which compatible servers differ, and it would buffer an endless body.
    """

    def __init__(
        self,
        sampling: Sampling,
        access: Access,
        sdk: ModuleType,
        client: Any,
        tell: Callable[[str], None],
    ) -> None:
        self._sampling = sampling
        self._access = access
        self._sdk = sdk
        self._tell = tell
        self._address = access.name
        self._caps = TokenCaps(sampling, tell)
        self._temperature = sampling.temperature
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
        self._available: list[Any] = []
        """Each client stands here once for every further call that it may take."""
        try:
            self._add_client()
        except Exception as error:
            raise InputError(f"can't use {self._address}: {access.quote(str(error))}") from None

    @abstractmethod
    def _fields(self, request: Request, cap: int | None) -> dict[str, Any]:
        """The fields of the request that are this API's own. Those that are None aren't sent."""

    @abstractmethod
    def _post(self, client: Any, body: dict[str, Any]) -> AbstractAsyncContextManager[Any]:
        """Send the request, and give the response with its body unread."""

    @abstractmethod
    def _read(self, payloads: Iterator[dict[str, Any]]) -> Completion:
        """Put a reply together, or raise BadBodyError."""

    def _adapt(self, rejection: RejectedError) -> None:
        """After a refusal, find another way to ask for the same settings, if there is one."""
        # 1 is the default, and the only temperature, of the models that refuse the field.
        if self._temperature == 1 and "temperature" in rejection.words:
            self._temperature = None

    async def complete(self, request: Request) -> Completion:
        cap = self._caps.first(request)
        while True:
            sent = self._body(request, cap)
            try:
                return await self._call(sent)
            except RejectedError as rejection:
                self._adapt(rejection)
                if self._body(request, cap) != sent:
                    continue
                if cap is not None and self._caps.is_the_cause(cap, rejection):
                    cap = self._caps.next(cap, rejection)
                elif advice := self._flag_at_fault(rejection.words):
                    raise EndpointError(f"{rejection} (start a new run {advice})") from None
                else:
                    raise

    def _body(self, request: Request, cap: int | None) -> dict[str, Any]:
        fields = {"temperature": self._temperature, **self._fields(request, cap)}
        body = {name: value for name, value in fields.items() if value is not None}
        for name, value in self._sampling.extra_body.items():
            # These objects also hold our effort, so the user's keys are merged into them.
            shared = name in ("reasoning", "output_config") and isinstance(value, dict)
            body[name] = body.get(name, {}) | value if shared else value
        return body

    def _flag_at_fault(self, words: str) -> str | None:
        """Advice on the flag that the server refuses, if its `words` name one.

        The run must stop: every call would fail, and to drop the flag would falsify the record.
        """
        sampling = self._sampling
        if sampling.temperature is not None and "temperature" in words:
            return "without --temperature"
        if sampling.thinking_budget and re.search("thinking|budget_tokens", words):
            return "with --reasoning-effort in place of --thinking-budget"
        if sampling.reasoning_effort and "effort" in words:
            return "with another --reasoning-effort, or none"
        for name in sampling.extra_body:
            if re.search(rf"""(^|['"`]|: ){re.escape(name)}(['"`:.]|$)""", words):
                return f"without {name} in --extra-body"
        return None

    async def _call(self, sent: dict[str, Any]) -> Completion:
        body = bytearray()
        try:
            await self._exchange(sent, body)
            completion = self._parse(bytes(body))
        except TransientError as error:
            error.failed_tries = self._billed(bytes(body))
            raise
        if self._sampling.starts_in_thinking and not completion.thinking:
            # Put back the tag that the chat template opened, so a cut-off draft isn't graded.
            opened = "<think>" + completion.text.removeprefix("<think>")
            markers = self._sampling.markers
            # A model that closes with another token needs no tag, and one would hide its answer.
            _, answer = split_thinking(completion.text, True, markers=markers)
            if split_thinking(opened, markers=markers)[1] == answer:
                return replace(completion, text=opened)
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
        """The part of a reply that a failed try gave, if it reports tokens that may be billed."""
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
        direct = None
        if self._access.local:
            # Ignoring the environment's proxies ignores its certificates too, so give those back.
            verify = self._access.url.startswith("http:") or ssl.create_default_context()
            direct = self._sdk.DefaultAsyncHttpxClient(trust_env=False, verify=verify)
        self._clients.append(self._new_client(http_client=direct))
        self._available += self._clients[-1:] * _CALLS_A_CLIENT

    async def _exchange(self, sent: dict[str, Any], body: bytearray) -> None:
        if not self._available:
            self._add_client()
        client = self._available.pop()
        try:
            async with self._post(client, sent) as response:
                async for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_BODY_BYTES:
                        break
        except self._sdk.APIStatusError as error:
            headers = error.response.headers
            raise failure(self._access, error.status_code, error.body, headers) from None
        except Exception as error:
            # Once the body has begun, the SDKs let their HTTP library's errors through as they are.
            cause = self._access.quote(_root_cause(error))
            if type(error.__cause__).__name__ in _CONNECT_FAILURES:
                raise UnreachableError(f"can't connect to {self._address}: {cause}") from None
            raise TransientError(f"the call to {self._address} broke off: {cause}") from None
        finally:
            self._available.append(client)
        if len(body) > MAX_BODY_BYTES:
            raise ModelError(f"{self._address} sent a body of over {MAX_BODY_BYTES:,} bytes")

    def _without_errors(self, payloads: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """Errors also arrive inside HTTP 200, and in the middle of a stream."""
        for payload in payloads:
            error = payload.get("error") or dig(payload, "response", "error")
            if error := error or (payload.get("type") == "error" and payload):
                raise failure(self._access, count_at(error, "code") or 200, error, {})
            yield payload
