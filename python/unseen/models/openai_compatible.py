"""The chat completions API of OpenAI, vLLM, llama.cpp, Ollama, DeepSeek and OpenRouter."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

import openai

from unseen._core import usual_finish_reason
from unseen.models.access import Access
from unseen.models.base import REFUSED, Completion, EndpointError, RejectedError, Request
from unseen.models.bodies import BadBodyError, dig, list_at, split_blocks, text_at, token_counts
from unseen.models.endpoint import Endpoint
from unseen.models.openai_responses import OpenAIResponses
from unseen.models.settings import Sampling

_NEW_CAP = "max_completion_tokens"
_FAILED = ("error", "abort", "insufficient_system_resource", "network_error")
_RESPONSES_ONLY = re.compile(r"v1/responses|responses (api|endpoint)", re.IGNORECASE)
_OLLAMA = (
    "warning: Ollama's context can be as small as 4,096 tokens, whatever --max-tokens says, and it "
    "drops what doesn't fit in silence. `ollama ps` shows it, and OLLAMA_CONTEXT_LENGTH raises it"
)


class OpenAICompatible(Endpoint):
    def __init__(
        self, sampling: Sampling, access: Access, stream: bool, tell: Callable[[str], None]
    ) -> None:
        super().__init__(sampling, access, openai, openai.AsyncOpenAI, tell)
        self._stream = stream
        # Ollama and DeepSeek ignore the new name in silence, whereas OpenAI's reasoning models
        # refuse the old one aloud. So the old one is safe until a server objects.
        self._cap = _NEW_CAP if urlsplit(access.url).hostname == "api.openai.com" else "max_tokens"
        self._responses: OpenAIResponses | None = None
        self._is_ollama = False

    async def complete(self, request: Request) -> Completion:
        if self._responses is None:
            try:
                return await super().complete(request)
            except (EndpointError, RejectedError) as error:
                if not _RESPONSES_ONLY.search(str(error)):
                    raise
        if self._responses is None:  # Another call in flight may have made it by now.
            self._tell(f"{self._sampling.name} needs the Responses API, so the run uses that")
            settings = self._sampling, self._access, self._stream, self._tell
            self._responses = OpenAIResponses(*settings)
        return await self._responses.complete(request)

    async def close(self) -> None:
        await super().close()
        if self._responses:
            await self._responses.close()

    def _adapt(self, rejection: RejectedError) -> None:
        super()._adapt(rejection)
        # vLLM names both fields when a cap is too large.
        if _NEW_CAP in rejection.words and "too large" not in rejection.words:
            self._cap = _NEW_CAP

    def _fields(self, request: Request, cap: int | None) -> dict[str, Any]:
        streaming = {"stream": True, "stream_options": {"include_usage": True}}
        return {
            "messages": [asdict(message) for message in request.messages],
            "reasoning_effort": self._sampling.reasoning_effort,
            self._cap: cap,
            **(streaming if self._stream else {}),
        }

    def _post(self, client: Any, body: dict[str, Any]) -> AbstractAsyncContextManager[Any]:
        # The SDK walks every typed argument against its annotations; `extra_body` goes as it is.
        create = client.chat.completions.with_streaming_response.create
        response: AbstractAsyncContextManager[Any] = create(
            model=self._sampling.name, messages=(), extra_body=body
        )
        return response

    def _read(self, payloads: Iterator[dict[str, Any]]) -> Completion:
        text, thinking = [], []
        finish_reason = usage = version = None
        whole = refused = False
        for payload in payloads:
            usage = payload.get("usage") or dig(payload, "x_groq", "usage") or usage
            version = text_at(payload, "model") or version
            if payload.get("system_fingerprint") == "fp_ollama" and not self._is_ollama:
                self._is_ollama = True
                self._tell(_OLLAMA)
            # A stream's last chunk holds only the usage.
            for choice in list_at(payload, "choices")[:1]:
                whole = whole or isinstance(dig(choice, "message"), dict)
                part = dig(choice, "message") or dig(choice, "delta")
                said, thought = split_blocks(dig(part, "content"))
                refusal = text_at(part, "refusal")
                refused = refused or bool(refusal)
                text.append(said or refusal)
                thinking.append(
                    text_at(part, "reasoning_content") or text_at(part, "reasoning") or thought
                )
                finish_reason = text_at(choice, "finish_reason") or finish_reason
        completion = Completion(
            "".join(text),
            "".join(thinking),
            REFUSED if refused else finish_reason and usual_finish_reason(finish_reason),
            *token_counts(usage, "prompt_tokens", "completion_tokens"),
            model_version=version,
        )
        if finish_reason in _FAILED:
            raise BadBodyError(f"the provider gave up ({finish_reason})", completion)
        if not (whole or finish_reason):
            raise BadBodyError("the body holds no finished reply", completion)
        return completion
