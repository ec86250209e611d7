"""From Inspect's replies to verdicts, and from verdicts to Inspect's scores and metrics."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from inspect_ai.dataset import Sample
from inspect_ai.model import ContentReasoning, ModelOutput
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    accuracy,
    grouped,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState

import unseen
from unseen import _core
from unseen.integrations._selection import group

PROVIDER_ERROR = "the model gave no reply"


def sample(sample_id: str, item: Any, instance_json: str) -> Sample:
    """The sample for a generated or a served item."""
    metadata = {
        "puzzle": item.puzzle,
        "level": item.level,
        "cell": group(item.puzzle, item.level),
        "instance": instance_json,
        "fingerprint": item.fingerprint,
    }
    return Sample(id=sample_id, input=item.prompt, metadata=metadata)


def reply(output: ModelOutput, starts_in_thinking: bool) -> dict[str, Any]:
    """The fields of an attempt that grading reads."""
    parts = [part for part in output.message.content if isinstance(part, ContentReasoning)]
    return {
        "reply": output.completion,
        "thinking": "\n".join((p.summary or "") if p.redacted else p.reasoning for p in parts),
        "finish_reason": _core.usual_finish_reason(output.stop_reason),
        # Where the thinking has been taken out of the reply, its closing tag has gone with it.
        "starts_in_thinking": starts_in_thinking and not parts,
    }


def score(verdict: dict[str, Any]) -> Score:
    value = CORRECT if verdict["solved"] else INCORRECT
    return Score(value=value, explanation=verdict["message"], metadata=verdict)


@metric(scores="unreduced")
def pass_at_k() -> Metric:
    """pass@k for every k that all items have the epochs for."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        by_item = defaultdict(list)
        for each in scores:
            by_item[each.sample_id].append(each.score.value == CORRECT)
        epochs = min(map(len, by_item.values()), default=0)
        return {
            f"pass@{k}": fmean(unseen.pass_at_k(len(s), sum(s), k) for s in by_item.values())
            for k in range(1, epochs + 1)
        }

    return compute


METRICS = [accuracy(), stderr(), pass_at_k(), grouped(accuracy(), "cell", all=False)]


@scorer(metrics=METRICS)
def verified(starts_in_thinking: bool = False) -> Scorer:
    """Grades a reply on the instance in its sample's metadata."""

    async def grade(state: TaskState, target: Target) -> Score:
        if state.output.empty:
            return score({"solved": False, "outcome": "error", "message": PROVIDER_ERROR})
        item = unseen.load(state.metadata["puzzle"], state.metadata["instance"])
        fields = reply(state.output, starts_in_thinking)
        del fields["thinking"]
        return score(unseen.verify(item, **fields).to_dict())

    return grade
