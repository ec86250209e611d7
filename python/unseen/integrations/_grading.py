"""What a reply earns. The trainers' hooks and the environments share it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from unseen import _catalog, _core
from unseen._types import BudgetError, Outcome

Completion = str | Sequence[Mapping[str, Any]] | None

# Finishing must always be worth much more than nearly finishing.
_MOST_PARTIAL_CREDIT = 0.5
_THINKING_FIELDS = ("reasoning_content", "reasoning", "thinking")


def last_words(
    completion: Completion, starts_in_thinking: bool, markers: Sequence[str] | None
) -> str:
    """What the model last said, without its thinking."""
    if completion is None or isinstance(completion, str):
        text = completion or ""
    else:
        turns = [turn for turn in completion if turn.get("role", "assistant") == "assistant"]
        last = turns[-1] if turns else {}
        text = last.get("content") or ""
        if not isinstance(text, str):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        if any(last.get(field) for field in _THINKING_FIELDS):
            # The trainer has already moved the thinking, and its tags, out of the content.
            starts_in_thinking = False
    return _core.split_thinking(text, bool(starts_in_thinking), markers=markers)[1]


def grade(item: _core.Item, reply: str, partial_credit: bool) -> tuple[_core.Verdict, float]:
    """The verdict and the reward."""
    verdict = _core.verify(item, reply)
    if partial_credit and verdict.outcome in (Outcome.WRONG, Outcome.ILLEGAL):
        reached = _core.replay(item, reply) if _catalog.by_name()[item.puzzle].stepwise else None
        return verdict, _MOST_PARTIAL_CREDIT * _progress(item, reached, verdict.metrics)
    return verdict, float(verdict.solved)


def credit_for_steps(item: _core.Item, reached: _core.State) -> float:
    """The partial credit for the legal steps of a game that ended unsolved.

    It goes by the state, as an answer may not show all steps: an expression shows only its own.
    """
    metrics = _core.verify(item, _core.answer_so_far(reached)).metrics
    return _MOST_PARTIAL_CREDIT * _progress(item, reached, metrics)


def _progress(item: _core.Item, reached: _core.State | None, metrics: Mapping[str, float]) -> float:
    """From 0 to 1. Steps count by how much nearer the goal they end, never by their number."""
    share = _catalog.facts(item.puzzle).progress_metric
    if share is not None and share in metrics:
        # Where the prompt shows part of the answer, copying it would raise the share.
        return 0.0 if _core.reveals_part(item) else metrics[share]
    if reached is None:
        return 0.0
    try:
        whole = _distance(item)
        rest = _core.plan(reached) if whole and _is_worth_solving(item, reached) else None
    except BudgetError:
        return 0.0
    if whole is None or rest is None or len(rest) >= whole:
        return 0.0
    gained = whole - len(rest)
    # A long random walk ends half way across a river, so wasted steps must dilute the gain.
    return gained / whole * gained / max(gained, len(_core.steps_taken(reached)))


def _is_planted(item: _core.Item) -> bool:
    """Such items are built to be past the solver, so a reward never waits for a full search."""
    return _catalog.facts(item.puzzle).planted


# Trainers score many replies to one item in a row.
@lru_cache(maxsize=256)
def _distance(item: _core.Item) -> int | None:
    """Steps from the start to the goal, where they are known."""
    if _is_planted(item):
        return item.optimal_length
    plan = _core.plan(_core.start(item))
    return None if plan is None else len(plan)


def _is_worth_solving(item: _core.Item, reached: _core.State) -> bool:
    return not _is_planted(item) or _core.solvable(reached) == "yes"
