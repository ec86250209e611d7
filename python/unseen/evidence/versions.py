"""The versions of generators, prompts and graders, as a set records them."""

from collections.abc import Iterable

from unseen import _core
from unseen._catalog import by_name


def current(puzzles: Iterable[str]) -> dict[str, int]:
    found = {"grader": _core.GRADER_VERSION}
    for puzzle in sorted(set(puzzles) & by_name().keys()):
        found[f"{puzzle}.generator"] = by_name()[puzzle].generator_version
        found[f"{puzzle}.prompt"] = by_name()[puzzle].prompt_version
    return found
