"""OpenAI's Responses API, which is the only way to some of its models."""

from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict
from typing import Any

import openai

from unseen._core import usual_finish_reason
from unseen.models.access import Access
from unseen.models.base import REFUSED, Completion, Request
from unseen.models.bodies import BadBodyError, dig, list_at, text_at, token_counts
from unseen.models.endpoint import Endpoint
from unseen.models.settings import Sampling

_LOWEST_CAP = 16


class OpenAIResponses(Endpoint):
    def __init__(
        self, sampling: Sampling, access: Access, stream: bool, tell: Callable[[str], None]
    ) -> None:
        super().__init__(sampling, access, openai, openai.AsyncOpenAI, tell)
        self._stream = stream

    def _fields(self, request: Request, cap: int | None) -> dict[str, Any]:
        effort = self._sampling.reasoning_effort
        return {
            "input": [asdict(message) for message in request.messages],
            "max_output_tokens": cap and max(cap, _LOWEST_CAP),
            "reasoning": {"effort": effort} if effort else None,
            # OpenAI needn't keep our prompts, since each call carries its whole dialogue.
            "store": False,
            "stream": self._stream or None,
        }

    def _post(self, client: Any, body: dict[str, Any]) -> AbstractAsyncContextManager[Any]:
        create = client.responses.with_streaming_response.create
        response: AbstractAsyncContextManager[Any] = create(
            model=self._sampling.name, extra_body=body
        )
        return response

    def _read(self, payloads: Iterator[dict[str, Any]]) -> Completion:
        # A stream's last event repeats the whole response.
        response: Any = None
        for payload in payloads:
            response = payload if "output" in payload else payload.get("response") or response
        said: list[str] = []
        thought: list[str] = []
        refused = False
        for item in list_at(response, "output"):
            parts = list_at(item, "content") or list_at(item, "summary")
            texts = [text_at(part, "text") or text_at(part, "refusal") for part in parts]
            refused = refused or any(dig(part, "type") == "refusal" for part in parts)
            if dig(item, "type") == "reasoning" or dig(item, "phase") == "commentary":
                thought += texts
            elif dig(item, "type") == "message":
                said.append("".join(texts))
        status = text_at(response, "status")
        stopped = text_at(response, "incomplete_details", "reason") or "max_output_tokens"
        ending = usual_finish_reason(stopped) if status == "incomplete" else "stop"
        counts = token_counts(dig(response, "usage"), "input_tokens", "output_tokens")
        completion = Completion(
            "\n\n".join(said),
            "\n\n".join(thought),
            REFUSED if refused else ending,
            *counts,
            model_version=text_at(response, "model") or None,
        )
        if status not in ("completed", "incomplete"):
            raise BadBodyError("the body holds no finished reply", completion)
        return completion
