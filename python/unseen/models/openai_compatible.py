"""The chat completions API of OpenAI, vLLM, llama.cpp, Ollama, DeepSeek and OpenRouter."""

from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

import openai

from unseen.models.access import Access
from unseen.models.base import Completion, ModelError, Request
from unseen.models.bodies import BadBodyError, count_at, dig, split_blocks, text_at
from unseen.models.endpoint import Endpoint
from unseen.models.settings import Sampling
from unseen.models.tokens import lowest_cap

_NEW_CAP = "max_completion_tokens"
_FAILED = ("error", "abort", "insufficient_system_resource")


class OpenAICompatible(Endpoint):
    def __init__(self, sampling: Sampling, access: Access, stream: bool) -> None:
        super().__init__(sampling, access, openai, openai.AsyncOpenAI)
        self._stream = stream
        # Ollama and DeepSeek ignore the new name in silence, whereas OpenAI's reasoning models
        # refuse the old one aloud. So the old one is safe until a server objects.
        self._cap = _NEW_CAP if urlsplit(access.url).hostname == "api.openai.com" else "max_tokens"

    async def complete(self, request: Request) -> Completion:
        sent = self._cap
        try:
            return await super().complete(request)
        except ModelError as error:
            if sent == _NEW_CAP or _NEW_CAP not in str(error):
                raise
        self._cap = _NEW_CAP
        return await super().complete(request)

    def _post(self, client: Any, request: Request) -> AbstractAsyncContextManager[Any]:
        sampling = self._sampling
        fields: dict[str, Any] = {
            "messages": [asdict(message) for message in request.messages],
            "temperature": sampling.temperature,
            "reasoning_effort": sampling.reasoning_effort,
            self._cap: lowest_cap(sampling.token_cap, request.max_tokens),
        }
        if self._stream:
            fields |= {"stream": True, "stream_options": {"include_usage": True}}
        body = {name: value for name, value in fields.items() if value is not None}
        # The SDK walks every typed argument against its annotations; `extra_body` goes as it is.
        create = client.chat.completions.with_streaming_response.create
        response: AbstractAsyncContextManager[Any] = create(
            model=sampling.name, messages=(), extra_body=body | sampling.extra_body
        )
        return response

    def _read(self, payloads: Iterator[dict[str, Any]]) -> Completion:
        text, thinking = [], []
        finish_reason = usage = None
        whole = False
        for payload in payloads:
            usage = payload.get("usage") or usage
            choices = payload.get("choices")
            if not (isinstance(choices, list) and choices):
                continue  # A stream's last chunk holds only the usage.
            choice = choices[0]
            whole = whole or isinstance(dig(choice, "message"), dict)
            part = dig(choice, "message") or dig(choice, "delta")
            said, thought = split_blocks(dig(part, "content"))
            text.append(said or text_at(part, "refusal"))
            thinking.append(
                text_at(part, "reasoning_content") or text_at(part, "reasoning") or thought
            )
            finish_reason = text_at(choice, "finish_reason") or finish_reason
        completion = Completion(
            text="".join(text),
            thinking="".join(thinking),
            finish_reason=finish_reason,
            input_tokens=count_at(usage, "prompt_tokens"),
            output_tokens=count_at(usage, "completion_tokens"),
            reasoning_tokens=count_at(usage, "completion_tokens_details", "reasoning_tokens"),
        )
        if finish_reason in _FAILED:
            raise BadBodyError(f"the provider gave up ({finish_reason})", completion)
        if not (whole or finish_reason):
            raise BadBodyError("the body holds no finished reply", completion)
        return completion
