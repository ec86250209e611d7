"""Which model to call and how, and how to reach it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from unseen._core import split_thinking
from unseen._types import InputError
from unseen.models.bodies import dig

Backend = Literal["openai", "anthropic", "simulated"]

MIN_THINKING_BUDGET = 1024
# The highest cap that all of Anthropic's current models accept.
_ANTHROPIC_CAP = 64_000
_ANTHROPIC_ANSWER_TOKENS = 8192


@dataclass(frozen=True)
class Sampling:
    """All that shapes a reply. The evaluation stores it, so each field is a JSON value."""

    model: str
    temperature: float | None = None
    max_tokens: int | None = None
    reasoning_effort: str | None = None
    thinking_budget: int | None = None
    extra_body: dict[str, Any] = field(default_factory=dict)
    starts_in_thinking: bool = False
    markers: Sequence[str] = ()

    def __post_init__(self) -> None:
        split_thinking("", markers=self.markers)  # Refuses a bad marker.
        if not self.name.strip():
            raise InputError("--model needs a name")
        if self.extra_body.get("n", 1) != 1:
            raise InputError("--extra-body can't set n, which servers miscount: use --samples")
        if "seed" in self.extra_body:
            raise InputError("--extra-body can't set seed: identical samples would void pass@k")
        for name, (flag, value) in self._own_fields().items():
            if name in self.extra_body and self.extra_body[name] != value:
                raise InputError(
                    f"--extra-body can't set {name}, which the run records: use {flag}"
                )
        for name in ("reasoning", "output_config"):
            effort = dig(self.extra_body, name, "effort")
            if self.reasoning_effort and effort not in (None, self.reasoning_effort):
                raise InputError(f"--extra-body sets {name}.effort against --reasoning-effort")
        if self.thinking_budget is None:
            return
        if self.backend == "openai":
            raise InputError(
                "--thinking-budget is for anthropic:NAME models; "
                "others take --reasoning-effort or --extra-body"
            )
        if self.max_tokens is not None and self.max_tokens <= self.thinking_budget:
            raise InputError("--max-tokens includes the thinking, so must exceed --thinking-budget")

    def _own_fields(self) -> dict[str, tuple[str, object]]:
        """The fields of a request that a flag stands for, with the flag and its value."""
        optional = {
            "temperature": ("--temperature", self.temperature),
            "reasoning_effort": ("--reasoning-effort", self.reasoning_effort),
            "thinking": ("--thinking-budget", self.thinking_budget),
        }
        return {
            "model": ("--model", self.name),
            "messages": ("--prompt", None),
            "input": ("--prompt", None),
            "max_output_tokens": ("--max-tokens", self.token_cap),
            "max_tokens": ("--max-tokens", self.token_cap),
            "max_completion_tokens": ("--max-tokens", self.token_cap),
            **{name: given for name, given in optional.items() if given[1] is not None},
        }

    @property
    def backend(self) -> Backend:
        if self.model.partition(":")[0] == "simulated":
            return "simulated"
        return "anthropic" if self.model.startswith("anthropic:") else "openai"

    @property
    def simulated(self) -> bool:
        return self.backend == "simulated"

    @property
    def name(self) -> str:
        """What the provider calls the model. Other colons belong to it, as in `qwen3:8b`."""
        return self.model.removeprefix("responses:" if self.uses_responses else "anthropic:")

    @property
    def uses_responses(self) -> bool:
        return self.model.startswith("responses:")

    @property
    def token_cap(self) -> int | None:
        """The cap in force. Anthropic requires one."""
        if self.max_tokens is None and self.backend == "anthropic":
            return max(_ANTHROPIC_CAP, _ANTHROPIC_ANSWER_TOKENS + (self.thinking_budget or 0))
        return self.max_tokens


@dataclass(frozen=True)
class Connection:
    """How a model is reached. Unlike `Sampling`, it may change when a run is resumed."""

    base_url: str | None = None
    api_key_env: str | None = None
    concurrency: int = 8
    retries: int = 5
    timeout: float = 1800
    stream: bool = False
