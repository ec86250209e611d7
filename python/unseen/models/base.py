"""One call to a model: what goes in, what comes out, and how it can fail."""

from dataclasses import dataclass
from typing import Literal, Protocol

from unseen._types import UnseenError
from unseen.models.intents import Intent

CUT_OFF = "length"
"""The finish reason of a reply that hit a token limit, whatever its provider calls that."""


class ModelError(UnseenError):
    """The provider failed this call. The sample is recorded as an error and the run goes on."""

    failed_tries: tuple["Completion", ...] = ()
    """As in `Completion`."""


class TransientError(ModelError):
    """A failure that may pass: overload, a lost connection, a timeout, a body that is no reply."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class UnreachableError(TransientError):
    """No connection could be made: a wrong address, or a server that is restarting."""


class EndpointError(UnseenError):
    """No call can succeed, as with a bad key, address or model name. The run stops."""


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Request:
    messages: tuple[Message, ...]
    intent: Intent
    key: str
    """Names this call within its run, and seeds the simulated player. It is never sent."""
    max_tokens: int | None = None
    """Lowers the model's own token cap for this call."""


@dataclass(frozen=True, slots=True)
class Completion:
    """A reply. A token count that the provider left out is None, never 0."""

    text: str
    thinking: str = ""
    finish_reason: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    """Includes the reasoning tokens."""
    reasoning_tokens: int | None = None
    failed_tries: tuple["Completion", ...] = ()
    """Earlier tries at this call that gave no reply, but reported tokens."""


class Model(Protocol):
    async def complete(self, request: Request) -> Completion:
        """Make one call, or raise ModelError or EndpointError."""

    async def close(self) -> None: ...
