"""Reward functions for reinforcement learning, in the shapes that TRL and verl call.

A reply earns 1 if it solves its item and 0 otherwise. Four options change that:

`starts_in_thinking`
    The chat template has already opened the thinking tag, so a reply that never closes it is a
    cut-off draft and earns nothing.
`markers`
    Tokens of the model's family that aren't built in, the same for all rows.
`partial_credit`
    A failed reply earns up to 0.5 for verified progress.
`include_unrankable`
    Reward puzzles that filler can pass, too. Without it they always earn 0.
"""

import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache, partial, update_wrapper
from typing import Any

import unseen
from unseen import _catalog, _core
from unseen._types import BudgetError, InputError, Outcome

__all__ = ["compute_score", "make_trl_reward", "trl_reward"]

_Instance = str | Mapping[str, Any]
_Completion = str | Sequence[Mapping[str, Any]] | None
_Switch = bool | Sequence[bool]

# Finishing must always be worth much more than nearly finishing.
_MOST_PARTIAL_CREDIT = 0.5
# Shares that only right content raises. A crossword's `letters` isn't one: a grid of Es earns it.
_THINKING_FIELDS = ("reasoning_content", "reasoning", "thinking")


def trl_reward(
    prompts: object,
    completions: Sequence[_Completion],
    puzzle: Sequence[str],
    instance: Sequence[_Instance],
    *,
    starts_in_thinking: _Switch = False,
    partial_credit: _Switch = False,
    include_unrankable: _Switch = False,
    markers: Sequence[str] | None = None,
    **other: Any,
) -> list[float]:
    """One reward a completion. An option is one value for all rows, or a column of the dataset."""
    count = len(completions)
    rows = zip(
        completions,
        _column("puzzle", puzzle, count),
        _column("instance", instance, count),
        _column("starts_in_thinking", starts_in_thinking, count),
        _column("partial_credit", partial_credit, count),
        _column("include_unrankable", include_unrankable, count),
        strict=True,
    )
    return [
        _reward(_load(name, given), _reply(completion, opened, markers), credit, unrankable)
        for completion, name, given, opened, credit, unrankable in rows
    ]


def make_trl_reward(
    *,
    starts_in_thinking: bool = False,
    partial_credit: bool = False,
    include_unrankable: bool = False,
    markers: Sequence[str] | None = None,
) -> Callable[..., list[float]]:
    """`trl_reward` with its options set, and with the `__name__` that TRL logs it under."""
    reward = partial(
        trl_reward,
        starts_in_thinking=starts_in_thinking,
        partial_credit=partial_credit,
        include_unrankable=include_unrankable,
        markers=markers,
    )
    return update_wrapper(reward, trl_reward)


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: _Instance,
    extra_info: Mapping[str, Any] | None = None,
    **other: Any,
) -> float:
    """verl's reward: `data_source` is the puzzle's name and `ground_truth` its instance.

    The options are read from the keywords (verl's `reward_kwargs`), or else from `extra_info`.
    """
    options = {**(extra_info or {}), **other}
    return _reward(
        _load(data_source, ground_truth),
        _reply(solution_str, bool(options.get("starts_in_thinking")), options.get("markers")),
        bool(options.get("partial_credit")),
        bool(options.get("include_unrankable")),
    )


def _column(name: str, values: Any, count: int) -> Sequence[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Collection):
        return [values] * count
    if len(values) != count:
        raise InputError(f"{name} has {len(values)} values for {count} completions")
    return list(values)


def _load(puzzle: str, instance: _Instance) -> _core.Item:
    if isinstance(instance, Mapping):
        # Arrow gives every row of a column the keys of all the others, set to None.
        instance = {key: value for key, value in instance.items() if value is not None}
    return unseen.load(puzzle, instance)


def _reply(completion: _Completion, starts_in_thinking: bool, markers: Sequence[str] | None) -> str:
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


def _reward(item: _core.Item, reply: str, partial_credit: bool, include_unrankable: bool) -> float:
    if not (include_unrankable or _catalog.by_name()[item.puzzle].rankable):
        warnings.warn(
            f"{item.puzzle} earns 0, as filler can pass it; set include_unrankable to reward it",
            stacklevel=1,
        )
        return 0.0
    verdict = unseen.verify(item, reply)
    if verdict.solved:
        return 1.0
    if partial_credit and verdict.outcome in (Outcome.WRONG, Outcome.ILLEGAL):
        return _MOST_PARTIAL_CREDIT * _progress(item, reply, verdict.metrics)
    return 0.0


def _progress(item: _core.Item, reply: str, metrics: Mapping[str, float]) -> float:
    """From 0 to 1. Steps count by how much nearer the goal they end, never by their number."""
    share = _catalog.facts(item.puzzle).progress_metric
    if share is not None and share in metrics:
        # Where the prompt shows part of the answer, copying it would raise the share.
        return 0.0 if _core.reveals_part(item) else metrics[share]
    reached = _core.replay(item, reply) if _catalog.by_name()[item.puzzle].stepwise else None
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
