"""The versions of generators, prompts and graders."""

from collections.abc import Iterable, Mapping

from unseen._catalog import by_name, usable_here
from unseen.evidence.records import Cell, Graders


def current(cells: Iterable[Cell]) -> dict[str, int]:
    """What a set of these cells commits to, if it is made today."""
    graders = todays_graders(cells)
    found = of_graders(graders)
    for puzzle in graders:
        found[f"{puzzle}.generator"] = by_name()[puzzle].generator_version
        found[f"{puzzle}.prompt"] = by_name()[puzzle].prompt_version
    return found


def todays_graders(cells: Iterable[Cell]) -> Graders:
    puzzles = filter(usable_here, sorted({cell["puzzle"] for cell in cells}))
    return {puzzle: by_name()[puzzle].grader_version for puzzle in puzzles}


def committed_graders(cells: Iterable[Cell], versions: Mapping[str, int]) -> Graders:
    """Those that a set was made under. The first release had one version for all puzzles."""
    puzzles = sorted({cell["puzzle"] for cell in cells})
    return {name: versions.get(f"{name}.grader", versions.get("grader", 1)) for name in puzzles}


def of_graders(graders: Graders) -> dict[str, int]:
    """The graders as entries of a `versions` map."""
    by_puzzle = {f"{puzzle}.grader": version for puzzle, version in graders.items()}
    return {"grader": max(graders.values(), default=1), **by_puzzle}


def ahead(graders: Graders, others: Graders) -> list[str]:
    """The puzzles that have a later version in `graders` than in `others`."""
    return [name for name, version in graders.items() if version > others.get(name, version)]
