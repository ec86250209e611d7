"""A model as a strategy sees it: every call of one sample is counted and capped."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice

from unseen._core import split_thinking
from unseen.models.base import CUT_OFF, REFUSED, Completion, Message, Model, ModelError, Request
from unseen.models.intents import Intent
from unseen.models.tokens import tokens_spent

OUT_OF_BUDGET = "budget"
"""The finish reason of a search or a dialogue that reached a cap on its sample."""

Prompt = str | Sequence[Message]
"""One user message, or a dialogue that ends on one."""
Frame = Callable[[Sequence[Message], Intent], tuple[Message, ...]]
"""Gives a call's messages as they are to be sent."""


@dataclass(frozen=True)
class Caps:
    """Limits on one sample of one item. `tokens` counts input and output."""

    calls: int | None = None
    tokens: int | None = None


@dataclass
class Usage:
    """What the provider reported. A count stays None until some call gives one."""

    calls: int = 0
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None

    def add_tokens(self, more: "Completion | Usage") -> None:
        for name in ("input_tokens", "output_tokens", "reasoning_tokens"):
            if (count := getattr(more, name)) is not None:
                setattr(self, name, (getattr(self, name) or 0) + count)


class Meter:
    """Calls a model for one sample. The model itself bounds how many calls are in flight.

    A provider's failure is raised, not hidden as a lost branch: the sample becomes an `error`
    that a resumed run tries again, instead of a wrong answer that the model never gave.
    """

    def __init__(
        self,
        model: Model,
        key: str,
        caps: Caps,
        markers: Sequence[str] = (),
        frame: Frame | None = None,
    ) -> None:
        """With an operator's `markers`, each reply comes back with its thinking set apart."""
        self._markers = markers
        self.usage = Usage()
        self._model = model
        self._key = key
        self._caps = caps
        self.spent = 0
        """Input and output tokens, estimated where the provider gave no count."""
        self.spent_on_input = 0
        self.versions: set[str] = set()
        """The models that the provider says have answered."""
        self.first_prompt: str | None = None
        self._frame = frame
        self._cut_off = False
        self.refused = False
        """The provider's filter stopped some call, so a failed sample is not the model's fault."""

    @property
    def limit_hit(self) -> str | None:
        """The finish reason if the sample reached a cap, or its last call was cut off."""
        return OUT_OF_BUDGET if self.exhausted else CUT_OFF if self._cut_off else None

    @property
    def exhausted(self) -> bool:
        caps = self._caps
        out_of_calls = caps.calls is not None and self.usage.calls >= caps.calls
        return out_of_calls or (caps.tokens is not None and self.spent >= caps.tokens)

    @contextmanager
    def holding_back_half(self) -> Iterator[None]:
        """Halves the caps until the block ends."""
        whole = self._caps
        self._caps = Caps(*(cap and cap // 2 for cap in (whole.calls, whole.tokens)))
        try:
            yield
        finally:
            self._caps = whole

    async def ask(self, prompt: Prompt, intent: Intent) -> Completion | None:
        """The reply, or None once a cap is reached."""
        if self.exhausted:
            return None
        self.usage.calls += 1
        messages = (Message("user", prompt),) if isinstance(prompt, str) else tuple(prompt)
        if self._frame:
            messages = self._frame(messages, intent)
        if self.first_prompt is None:
            self.first_prompt = next(each.content for each in messages if each.role == "user")
        request = Request(
            messages=messages,
            intent=intent,
            key=f"{self._key}/{self.usage.calls}",
            max_tokens=None if self._caps.tokens is None else self._caps.tokens - self.spent,
        )
        try:
            completion = await self._model.complete(request)
        except ModelError as error:
            self._count(request, error.failed_tries)
            raise
        self._count(request, (*completion.failed_tries, completion))
        if completion.model_version:
            self.versions.add(completion.model_version)
        self._cut_off = completion.finish_reason == CUT_OFF
        self.refused = self.refused or completion.finish_reason == REFUSED
        if not self._markers:
            return completion
        thinking, text = split_thinking(completion.text, markers=self._markers)
        return replace(completion, text=text, thinking=completion.thinking or thinking)

    def _count(self, request: Request, tries: Iterable[Completion]) -> None:
        for each in tries:
            self.usage.add_tokens(each)
            sent, received = tokens_spent(request, each)
            self.spent += sent + received
            self.spent_on_input += sent

    async def ask_all(self, calls: Iterable[tuple[Prompt, Intent]]) -> list[Completion | None]:
        """Make independent calls together, and give their replies in order."""
        if self._caps.tokens is not None:
            # Calls in flight together could each spend all that is left.
            return [await self.ask(*call) for call in calls]
        # Wait for all of them even if one fails, so that each paid call is counted.
        results = await asyncio.gather(*(self.ask(*call) for call in calls), return_exceptions=True)
        replies = []
        for result in results:
            if isinstance(result, BaseException):
                raise result
            replies.append(result)
        return replies

    async def ask_groups(
        self, groups: Iterable[Sequence[tuple[Prompt, Intent]]]
    ) -> list[list[Completion]]:
        """Make the calls of all groups together, and give each group the replies that it got."""
        groups = list(groups)
        replies = iter(await self.ask_all(chain.from_iterable(groups)))
        return [list(filter(None, islice(replies, len(group)))) for group in groups]
