"""Warns when replies fail in a way that points at the set-up and not at the model."""

from collections import Counter
from collections.abc import Callable

from unseen._core import split_thinking
from unseen.models.base import CUT_OFF, REFUSED, Completion, FilteredError, Model, Request
from unseen.models.settings import Sampling
from unseen.models.tokens import lowest_cap

_ENOUGH_FOR_ALL = 3
_ENOUGH_FOR_MOST = 20
# Servers count a few tokens more or less than they were asked for.
_NEAR_THE_CAP = 0.9

_FILTERED = (
    "were refused by the provider's filter, which says nothing of the model. Try another "
    "provider's --base-url, or relax the filter in its settings"
)
_AT_OUR_CAP = "were cut off at the token cap. Raise --max-tokens, or lower --reasoning-effort"
_AT_THE_SERVERS_CAP = (
    "were cut off by the server's own cap. Give --max-tokens, or start the server with a larger "
    "context"
)
_CONTEXT_FULL = (
    "were cut off short of --max-tokens, so the server's context is likely full. Raise it: "
    "OLLAMA_CONTEXT_LENGTH for Ollama, --max-model-len for vLLM, --ctx-size for llama.cpp"
)
_AT_THE_SAMPLES_CAP = "were cut off by the budget of their sample. Raise --max-item-tokens"
_ALL_REASONING = (
    "were all reasoning and no content, and reasoning is never graded. The server's "
    "--reasoning-parser likely doesn't fit the model: change or drop it"
)
_THINKING_IS_OFF = ". It may expect the thinking that --extra-body turns off"
_OUR_STOP_WORDS = ", and those in --extra-body"
_NEVER_OPENED = (
    "never closed their thinking, and thinking is never graded. If the chat template doesn't "
    "open a thinking tag, drop --starts-in-thinking"
)
_NEVER_ANSWERED = (
    "ended with their thinking, which is never graded. Check the server's chat template and stop "
    "words"
)
_EMPTY = "were empty. Check the server's chat template and stop words"


class Diagnosing:
    """Warns once of each fault: when the first replies all have it, or later when most do."""

    def __init__(self, model: Model, sampling: Sampling, tell: Callable[[str], None]) -> None:
        self._model = model
        self._sampling = sampling
        self._tell = tell
        self._faults: Counter[str | None] = Counter()
        self._told: set[str | None] = {None}

    async def complete(self, request: Request) -> Completion:
        try:
            completion = await self._model.complete(request)
        except FilteredError:
            self._note(_FILTERED)
            raise
        self._note(self._fault(request, completion))
        return completion

    async def close(self) -> None:
        if len(self._faults) == 1:  # A run too short to have shown a pattern on the way.
            self._warn(*self._faults)
        await self._model.close()

    def _fault(self, request: Request, reply: Completion) -> str | None:
        if reply.finish_reason == REFUSED:
            return _FILTERED
        if reply.finish_reason == CUT_OFF:
            return self._cap_behind(request, reply)
        inline, answer = split_thinking(reply.text, markers=self._sampling.markers)
        if answer.strip():
            return None
        if reply.thinking.strip() or reply.reasoning_tokens:
            return _ALL_REASONING + _THINKING_IS_OFF * self._turns_thinking_off()
        stops = _OUR_STOP_WORDS * any(name.startswith("stop") for name in self._sampling.extra_body)
        if inline.strip():
            return _NEVER_OPENED if self._sampling.starts_in_thinking else _NEVER_ANSWERED + stops
        return _EMPTY + stops

    def _turns_thinking_off(self) -> bool:
        template = self._sampling.extra_body.get("chat_template_kwargs")
        return isinstance(template, dict) and any(
            "thinking" in name and value is False for name, value in template.items()
        )

    def _cap_behind(self, request: Request, reply: Completion) -> str:
        ours = self._sampling.token_cap
        cap = lowest_cap(ours, request.max_tokens)
        if cap is None or (reply.output_tokens or cap) < _NEAR_THE_CAP * cap:
            return _AT_THE_SERVERS_CAP if ours is None else _CONTEXT_FULL
        return _AT_OUR_CAP if cap == ours else _AT_THE_SAMPLES_CAP

    def _note(self, fault: str | None) -> None:
        self._faults[fault] += 1
        count, total = self._faults[fault], self._faults.total()
        if count == total >= _ENOUGH_FOR_ALL or 2 * count > total >= _ENOUGH_FOR_MOST:
            self._warn(fault)

    def _warn(self, fault: str | None) -> None:
        if fault not in self._told:
            self._told.add(fault)
            share = f"{self._faults[fault]} of {self._faults.total()}"
            self._tell(f"warning: so far {share} replies from {self._sampling.name} {fault}")
