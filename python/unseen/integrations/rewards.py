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
from functools import partial, update_wrapper
from typing import Any

import click

import unseen
from unseen import _catalog, _core
from unseen._types import InputError
from unseen.integrations._grading import Completion, grade, last_words

__all__ = ["compute_score", "make_trl_reward", "trl_reward", "verl_row"]

_Instance = str | Mapping[str, Any]
_Switch = bool | Sequence[bool]


def trl_reward(
    prompts: object,
    completions: Sequence[Completion],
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
        _reward(_load(name, given), completion, markers, opened, credit, unrankable)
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
        solution_str,
        options.get("markers"),
        options.get("starts_in_thinking"),
        options.get("partial_credit"),
        options.get("include_unrankable"),
    )


def verl_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """The columns that verl reads, for a row of `unseen generate`. Pass it to `Dataset.map`."""
    return {
        "data_source": row["puzzle"],
        "prompt": [{"role": "user", "content": row["prompt"]}],
        "reward_model": {"style": "rule", "ground_truth": row["instance"]},
    }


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


def _is_on(option: object) -> bool:
    """A config file or a column may give it as text, and "false" must not turn it on."""
    if not isinstance(option, str):
        return bool(option)
    try:
        return bool(click.BOOL(option))
    except click.BadParameter:
        raise InputError(f"a reward option must be true or false, not {option!r:.40}") from None


def _reward(
    item: _core.Item,
    completion: Completion,
    markers: Sequence[str] | None,
    starts_in_thinking: object,
    partial_credit: object,
    include_unrankable: object,
) -> float:
    markers = [markers] if isinstance(markers, str) else markers
    reply = last_words(completion, _is_on(starts_in_thinking), markers)
    if not (_is_on(include_unrankable) or _catalog.by_name()[item.puzzle].rankable):
        warnings.warn(
            f"{item.puzzle} earns 0, as filler can pass it; set include_unrankable to reward it",
            stacklevel=1,
        )
        return 0.0
    return grade(item, reply, _is_on(partial_credit))[1]
