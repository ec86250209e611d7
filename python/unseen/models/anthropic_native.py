"""Anthropic's own messages API, which has the thinking budget."""

from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict, replace
from typing import Any

import anthropic

from unseen.models.access import Access
from unseen.models.base import CUT_OFF, Completion, Request
from unseen.models.bodies import BadBodyError, count_at, dig, split_blocks, text_at
from unseen.models.endpoint import Endpoint
from unseen.models.settings import MIN_THINKING_BUDGET, Sampling
from unseen.models.tokens import lowest_cap

# Unlike OpenAI, it counts cached tokens apart from the other input.
_INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_FINISH_REASONS = {
    "end_turn": "stop",
    "max_tokens": CUT_OFF,
    "model_context_window_exceeded": CUT_OFF,
}


class Anthropic(Endpoint):
    def __init__(self, sampling: Sampling, access: Access) -> None:
        # The SDK adds the /v1 that people are used to typing.
        access = replace(access, url=access.url.rstrip("/").removesuffix("/v1"))
        super().__init__(sampling, access, anthropic, anthropic.AsyncAnthropic)

    def _post(self, client: Any, request: Request) -> AbstractAsyncContextManager[Any]:
        sampling = self._sampling
        cap = lowest_cap(sampling.token_cap, request.max_tokens)
        body: dict[str, Any] = {}
        if sampling.temperature is not None:
            body["temperature"] = sampling.temperature
        if sampling.reasoning_effort:
            body["output_config"] = {"effort": sampling.reasoning_effort}
        # The API refuses a budget that isn't below the cap, which an item's own cap can lower.
        budget = min(sampling.thinking_budget or 0, (cap or 0) - 1)
        if budget >= MIN_THINKING_BUDGET:
            body["thinking"] = {"type": "enabled", "budget_tokens": budget}
        create = client.messages.with_streaming_response.create
        response: AbstractAsyncContextManager[Any] = create(
            model=sampling.name,
            # An empty turn, as when the thinking took the whole cap, would be refused.
            messages=[asdict(m) | {"content": m.content.strip() or "…"} for m in request.messages],
            max_tokens=cap,
            stream=True,  # Required for long replies.
            extra_body=body | sampling.extra_body,
        )
        return response

    def _read(self, payloads: Iterator[dict[str, Any]]) -> Completion:
        blocks: list[Any] = []
        usage: dict[str, Any] = {}
        stop_reason = ""
        for event in payloads:
            message = dig(event, "message") or event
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
            finish_reason=_FINISH_REASONS.get(stop_reason, stop_reason),
            input_tokens=sum(read) if read else None,
            output_tokens=count_at(usage, "output_tokens"),
            reasoning_tokens=count_at(usage, "output_tokens_details", "thinking_tokens"),
        )
        if not stop_reason:
            raise BadBodyError("the body holds no finished reply", completion)
        return completion
