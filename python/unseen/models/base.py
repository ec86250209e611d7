"""One call to a model: what goes in, what comes out, and how it can fail."""

from dataclasses import dataclass
from typing import Literal, Protocol

from unseen._types import UnseenError
from unseen.models.intents import Intent

CUT_OFF = "length"
"""The finish reason of a reply that hit a token limit, whatever its provider calls that."""
REFUSED = "content_filter"
"""The finish reason of a reply that its provider stopped or refused."""


class ModelError(UnseenError):
    """The provider failed this call. The sample is recorded as an error and the run goes on."""

    failed_tries: tuple["Completion", ...] = ()
    """Tries at this call that gave no reply, but reported tokens."""


class RejectedError(ModelError):
    """The server found fault with the request, so the same one would fail again."""

    def __init__(self, message: str, words: str) -> None:
        super().__init__(message)
        self.words = words
        """The server's own message, which may name the field at fault."""


class FilteredError(ModelError):
    """The provider's filter refused the prompt, so the model never saw it."""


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
    role: Literal["system", "user", "assistant"]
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
    model_version: str | None = None
    """The model that the provider says has answered, often with a date that its alias lacks."""

    @property
    def unfinished(self) -> bool:
        """A cap or a filter ended it, so its last words are no conclusion."""
        return self.finish_reason in (CUT_OFF, REFUSED)


class Model(Protocol):
    async def complete(self, request: Request) -> Completion:
        """Make one call, or raise ModelError or EndpointError."""

    async def close(self) -> None: ...
