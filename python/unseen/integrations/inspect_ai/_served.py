"""A task's link to an evaluation on a running service."""

import os
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from inspect_ai import SampleSource
from inspect_ai.dataset import Sample
from inspect_ai.hooks import Hooks, TaskStart, hooks
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import Score, Scorer, Target, scorer
from inspect_ai.solver import TaskState
from inspect_ai.util import display_counter

from unseen.client import AsyncClient
from unseen.integrations.inspect_ai import _scoring


@dataclass
class _Execution:
    """One run of a task. Inspect reuses a task for each model and each retry."""

    start: TaskStart
    evaluation: str | None = None


_execution: ContextVar[_Execution] = ContextVar("execution")


@hooks(name="execution", description="Tells unseen/puzzles its model and epochs.")
class _Watcher(Hooks):
    async def on_task_start(self, data: TaskStart) -> None:
        _execution.set(_Execution(data))


class Served(SampleSource):
    """Feeds a task the items of an evaluation, and finalises that once they have all been run.

    An evaluation fixes its model and its samples. `--model` and `--epochs` settle those only after
    the task is built, so the evaluation is made when Inspect first asks for samples.
    """

    def __init__(self, endpoint: dict[str, Any], request: dict[str, Any]) -> None:
        self._endpoint = endpoint
        self._request = request

    async def next_samples(self) -> list[Sample] | None:
        execution = _execution.get()
        async with _connect(self._endpoint) as client:
            if execution.evaluation is not None:
                await (await client.get_evaluation(execution.evaluation)).finalize()
                return None
            spec = execution.start.spec
            run = await client.create_evaluation(
                spec.model,
                samples=spec.config.epochs,
                method={"token_cap": spec.model_generate_config.max_tokens},
                settings={"harness": "inspect_ai", "eval_id": spec.eval_id},
                **self._request,
            )
            execution.evaluation = run.id
            display_counter("evaluation", run.id)
            return [
                _scoring.sample(f"{run.id}:{item.id}", item, item.instance_json)
                async for item in run.items()
            ]


@scorer(metrics=_scoring.METRICS)
def submitted(endpoint: dict[str, Any], starts_in_thinking: bool) -> Scorer:
    """Submits a reply to the service, and scores it with the verdict that comes back."""

    async def grade(state: TaskState, target: Target) -> Score:
        evaluation, _, item_id = str(state.sample_id).partition(":")
        attempt = _attempt(state.output, starts_in_thinking)
        async with _connect(endpoint) as client:
            run = await client.get_evaluation(evaluation)
            verdict = await run.submit(item_id, state.epoch - 1, **attempt)
        if verdict is None:
            return Score.unscored(explanation=f"sealed: see `unseen show {evaluation}`")
        return _scoring.score(verdict.to_dict())

    return grade


def _connect(endpoint: dict[str, Any]) -> AsyncClient:
    # The arguments of tasks and scorers are logged, so the token is none of them.
    return AsyncClient(token=os.environ.get("UNSEEN_TOKEN"), **endpoint)


def _attempt(output: ModelOutput, starts_in_thinking: bool) -> dict[str, Any]:
    if output.empty:
        return {"error": _scoring.PROVIDER_ERROR}
    fields = _scoring.reply(output, starts_in_thinking) | {"latency_seconds": output.time}
    if usage := output.usage:
        cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
        fields["input_tokens"] = usage.input_tokens + cached
        fields["output_tokens"] = usage.output_tokens
        fields["thinking_tokens"] = usage.reasoning_tokens
    return fields
