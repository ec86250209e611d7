"""The public functions that shape Python's arguments for the extension."""

import json
import math
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from unseen import _core
from unseen._catalog import Puzzle, by_name, plugins
from unseen._core import Item, State, Verdict
from unseen._types import InputError

MAX_COUNT = 10_000_000


def catalog() -> list[Puzzle]:
    """Every puzzle, with its levels, its parameters and how many items each level holds.

    Installed plug-ins come last. One that can't be loaded is left out, with a warning.
    """
    return [*by_name().values(), *plugins()]


def generate(
    puzzle: str,
    level: int,
    count: int = 1,
    seed: int | str | None = None,
    variant: str = "fresh",
    *,
    exclude: Iterable[str] = (),
    **parameters: Any,
) -> list[Item]:
    """Make `count` items. No item is repeated until the level has no others left.

    The same `seed` gives the same items, and a larger `count` adds more after them. Without a seed,
    the items are random. Items whose fingerprint is in `exclude` are skipped. `catalog` lists each
    puzzle's `parameters`.
    """
    if not 0 <= _whole("count", count) <= MAX_COUNT:
        raise InputError(f"count must be from 0 to {MAX_COUNT}, not {count}")
    if isinstance(exclude, str):
        raise InputError("exclude must be a list of fingerprints, not one string")
    generator = _core.Generator(
        _text("puzzle", puzzle),
        _text("variant", variant),
        _whole("level", level),
        json_text("parameters", resolve_parameters(puzzle, parameters)),
        seed_text(seed),
    )
    return [item for _, item in generator.batch(count, list(exclude))]


def load(puzzle: str, instance: Mapping[str, Any] | str) -> Item:
    """Make an item from your own instance, given as a dict or as its JSON text."""
    text = instance if isinstance(instance, str) else json_text("instance", instance)
    return _core.load(_text("puzzle", puzzle), text)


def verify_many(
    items: Iterable[Item],
    replies: Iterable[str | None],
    finish_reason: str | Iterable[str | None] | None = None,
    starts_in_thinking: bool = False,
    *,
    markers: Sequence[str] | None = None,
) -> list[Verdict]:
    """Grade each reply against its item, as `verify` does. Other threads can run meanwhile.

    `finish_reason` may be one value for all the replies, or a list with one for each.
    """
    if isinstance(replies, str):
        raise InputError("replies must be a list with one reply for each item, not one string")
    items = list(items)
    shared = finish_reason is None or isinstance(finish_reason, str)
    reasons: Any = [finish_reason] * len(items) if shared else finish_reason
    return _core.verify_many(
        items, list(replies), list(reasons), starts_in_thinking, markers=markers
    )


def simulate(item: Item, steps: Iterable[str | Sequence[Any]] | str = ()) -> State:
    """Play `steps` from the start, up to the first that is illegal or can't be read.

    A step is text, such as "13 - 9 = 4", or a list, such as [1, 0, 2]. In place of a list of steps,
    you may give one string that has a step on each line, or a model's whole reply.
    """
    start = _core.start(item)
    if not isinstance(steps, str):
        texts = [step if isinstance(step, str) else json_text("step", step) for step in steps]
        return _core.advance(start, texts)
    state = _core.advance(start, [line for line in steps.splitlines() if line.strip()])
    if state.violation is not None and state.violation.reason == "unreadable_step":
        return _core.replay(item, steps) or state
    return state


def pass_at_k(n: int, c: int, k: int) -> float:
    """Estimate the chance that at least one of `k` samples is right, if `c` of `n` were right.

    The estimate is unbiased.
    """
    if not 1 <= _whole("k", k) <= _whole("n", n):
        raise InputError(f"k must be from 1 to n = {n}, not {k}")
    if not 0 <= _whole("c", c) <= n:
        raise InputError(f"c must be from 0 to n = {n}, not {c}")
    subsets = math.comb(n, k)
    return (subsets - math.comb(n - c, k)) / subsets


def resolve_parameters(puzzle: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Read each table that is given as a path. Never call this on a remote caller's input."""
    resolved = dict(parameters)
    for parameter in by_name()[puzzle].parameters if parameters and puzzle in by_name() else ():
        path = resolved.get(parameter.name)
        if parameter.kind == "table" and isinstance(path, str | os.PathLike):
            from unseen._files import read_table

            resolved[parameter.name] = read_table(path)
    return resolved


def seed_text(seed: int | str | None) -> str:
    if seed is None:
        return os.urandom(32).hex()
    if isinstance(seed, str):
        return seed
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise InputError(f"seed must be a whole number or a string, not {seed!r}")
    return str(operator.index(seed))


def _whole(name: str, value: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or abs(value) >= 2**63:
        raise InputError(f"{name} must be a whole number of at most 18 digits, not {value!r:.40}")
    return operator.index(value)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a string, not {value!r:.40}")
    return value


def json_text(name: str, value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{name} can't be written as JSON: {error}") from error


def _plain(value: Any) -> Any:
    """NumPy's arrays and numbers, and mappings that aren't dicts."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")
