"""Anthropic's own messages API, which has adaptive thinking and thinking budgets."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict, replace
from typing import Any

import anthropic

from unseen._core import usual_finish_reason
from unseen.models.access import Access
from unseen.models.base import Completion, RejectedError, Request
from unseen.models.bodies import BadBodyError, count_at, dig, split_blocks, text_at
from unseen.models.endpoint import Endpoint
from unseen.models.settings import MIN_THINKING_BUDGET, Sampling

# Unlike OpenAI, it counts cached tokens apart from the other input.
_INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Anthropic(Endpoint):
    def __init__(self, sampling: Sampling, access: Access, tell: Callable[[str], None]) -> None:
        # The SDK adds the /v1 that people are used to typing.
        access = replace(access, url=access.url.rstrip("/").removesuffix("/v1"))
        super().__init__(sampling, access, anthropic, anthropic.AsyncAnthropic, tell)
        # The API doesn't think on an effort alone, so adaptive thinking is asked for with it.
        chosen = sampling.thinking_budget or "thinking" in sampling.extra_body
        self._adaptive = bool(sampling.reasoning_effort) and not chosen

    def _adapt(self, rejection: RejectedError) -> None:
        super()._adapt(rejection)
        if self._adaptive and re.search("adaptive|thinking", rejection.words):
            self._adaptive = False
            self._tell(
                f"warning: going on without thinking, as {rejection}; "
                "models before 4.6 think only with --thinking-budget"
            )

    def _fields(self, request: Request, cap: int | None) -> dict[str, Any]:
        sampling = self._sampling
        thinking: dict[str, Any] | None = None
        # The API refuses a budget that isn't below the cap, which an item's own cap can lower.
        budget = min(sampling.thinking_budget or 0, (cap or 0) - 1)
        if budget >= MIN_THINKING_BUDGET:
            thinking = {"type": "enabled", "budget_tokens": budget}
        elif self._adaptive:
            # Newer models send no thinking text unless they are asked to.
            thinking = {"type": "adaptive", "display": "summarized"}
        effort = sampling.reasoning_effort
        turns = [m for m in request.messages if m.role != "system"]
        return {
            "system": next((m.content for m in request.messages if m.role == "system"), None),
            # An empty turn, as when the thinking took the whole cap, would be refused.
            "messages": [asdict(m) | {"content": m.content.strip() or "…"} for m in turns],
            "max_tokens": cap,
            "thinking": thinking,
            "output_config": {"effort": effort} if effort else None,
        }

    def _post(self, client: Any, body: dict[str, Any]) -> AbstractAsyncContextManager[Any]:
        create = client.messages.with_streaming_response.create
        response: AbstractAsyncContextManager[Any] = create(
            model=self._sampling.name,
            messages=(),
            max_tokens=body["max_tokens"],
            stream=True,  # Required for long replies.
            extra_body=body,
        )
        return response

    def _read(self, payloads: Iterator[dict[str, Any]]) -> Completion:
        blocks: list[Any] = []
        usage: dict[str, Any] = {}
        stop_reason = version = ""
        for event in payloads:
            message = dig(event, "message") or event
            version = text_at(message, "model") or version
            if isinstance(content := dig(message, "content"), list):
                blocks += content
            blocks += [dig(event, "content_block"), dig(event, "delta")]
            if isinstance(counts := dig(message, "usage"), dict):
                usage |= {name: count for name, count in counts.items() if count is not None}
            stop_reason = (
                text_at(event, "delta", "stop_reason")
                or text_at(message, "stop_reason")
                or stop_reason
            )
        text, thinking = split_blocks(blocks)
        read = [count for name in _INPUTS if (count := count_at(usage, name)) is not None]
        completion = Completion(
            text=text,
            thinking=thinking,
            finish_reason="stop" if stop_reason == "end_turn" else usual_finish_reason(stop_reason),
            input_tokens=sum(read) if read else None,
            output_tokens=count_at(usage, "output_tokens"),
            reasoning_tokens=count_at(usage, "output_tokens_details", "thinking_tokens"),
            model_version=version or None,
        )
        if not stop_reason:
            raise BadBodyError("the body holds no finished reply", completion)
        return completion
