"""Checks that a plug-in can give right scores."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from unseen import _core
from unseen._core import Item
from unseen._library import generate, verify_many
from unseen._plugins import loading
from unseen._types import PluginError

_SEED = "conformance"
# What models write in place of an answer.
_JUNK = ("I don't know", "-", "about 12, I think", "[]", "1.5", "∞", "²", "9" * 5000)
_ELSEWHERE = """
import sys, unseen
name, level, count, seed = sys.argv[1:]
for item in unseen.generate(name, int(level), int(count), seed):
    print("item", item.fingerprint, ascii(item.prompt))
"""


class Finding(NamedTuple):
    claim: str
    problem: str | None
    """None if the claim holds."""


def require_solution(item: Item) -> None:
    """Raise PluginError unless the plug-in's own answer passes, so that some reply can."""
    solution = _core.solve(item)
    if solution is None or not _core.verify(item, solution.text):
        raise PluginError(
            f"plug-in {item.puzzle} fails its own solution to an item of level {item.level}"
        )


def examine(name: str, count: int) -> Iterator[Finding]:
    """Tries `count` items of each level. It raises if the plug-in can't load or make them."""
    levels = [generate(name, level, count, _SEED) for level in loading.find(name).levels]
    for claim, problem_in in _CLAIMS.items():
        yield Finding(claim, next(_problems(problem_in, levels), None))
    yield Finding("a seed gives the same items in another process", _differs_elsewhere(levels[-1]))


_Check = Callable[[Sequence[Item]], str | None]


def _problems(problem_in: _Check, levels: Sequence[Sequence[Item]]) -> Iterator[str]:
    for items in levels:
        try:
            problem = problem_in(items)
        except PluginError as error:
            problem = str(error)
        if problem:
            yield f"level {items[0].level}: {problem}"


def _unseeded(items: Sequence[Item]) -> str | None:
    again = generate(items[0].puzzle, items[0].level, len(items), _SEED)
    advice = "take all randomness from `rng`, and keep no state between calls"
    return None if again == list(items) else f"they differ: {advice}"


def _all_alike(items: Sequence[Item]) -> str | None:
    return "every draw is the same" if len({item.fingerprint for item in items}) == 1 else None


def _shared_prompt(items: Sequence[Item]) -> str | None:
    if len({item.prompt for item in items}) < len({item.fingerprint for item in items}):
        return "two instances have the same prompt, so a repeated question would count as new"
    return None


def _no_format(items: Sequence[Item]) -> str | None:
    asks = all("answer:" in item.prompt.lower() for item in items)
    return None if asks else 'a prompt lacks "Answer:", and an answer without it isn\'t read'


def _failed_solution(items: Sequence[Item]) -> str | None:
    for item in items:
        if not _core.verify(item, reply := _solution(item)):
            return f"{reply!r:.80} fails on {_core.instance_json(item):.200}"
    return None


def _echo_passes(items: Sequence[Item]) -> str | None:
    echoed = all(_core.verify(item, item.prompt) for item in items)
    return "it passes on every item" if echoed else None


def _junk_problem(items: Sequence[Item]) -> str | None:
    for junk in _JUNK:
        try:
            if all(verify_many(items, [f"Answer: {junk}"] * len(items))):
                return f"{junk!r:.40} passes on every item"
        except PluginError as error:
            return f"on the answer {junk!r:.40}, {error}"
    return None


def _one_answer_fits_all(items: Sequence[Item]) -> str | None:
    reply = _solution(items[0])
    fits = all(_core.verify(item, reply) for item in items)
    return f"{reply!r:.80} passes on every item" if fits else None


def _differs_elsewhere(items: Sequence[Item]) -> str | None:
    arguments = [items[0].puzzle, str(items[0].level), str(len(items)), _SEED]
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    environment = {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
    other = subprocess.run(
        [sys.executable, "-c", _ELSEWHERE, *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if other.returncode:
        return f"that process failed: {other.stderr.strip().rpartition(os.linesep)[2]}"
    if all(f"item {item.fingerprint} {item.prompt!a}\n" in other.stdout for item in items):
        return None
    return "they differ: don't depend on `hash`, the order of a set, or the clock"


def _solution(item: Item) -> str:
    solution = _core.solve(item)
    return solution.text if solution else ""


_CLAIMS: dict[str, _Check] = {
    "a seed gives the same items again": _unseeded,
    "a level holds more than one item": _all_alike,
    "different instances have different prompts": _shared_prompt,
    'the prompt asks for "Answer:"': _no_format,
    "every solution passes": _failed_solution,
    "a copy of the prompt doesn't pass": _echo_passes,
    "nonsense doesn't pass, or make check raise": _junk_problem,
    "no single answer passes on every item": _one_answer_fits_all,
}
