"""One recorded playthrough a puzzle, which guards its generator, its prompt and the grader.

A difference means that seeds, prompts or verdicts have changed. If that is intended, raise the
version concerned, and run this file with UNSEEN_RECORD=1.
"""

import json
import os
from pathlib import Path

import pytest

import unseen
from unseen import _core


def playthrough(puzzle):
    versions = puzzle.generator_version, puzzle.prompt_version, puzzle.grader_version
    yield "generator {}, prompt {}, grader {}".format(*versions)
    cells = [("fresh", level) for level in (puzzle.levels[0], 4, 5, puzzle.levels[-1])]
    cells += [("classic", level) for level in puzzle.classic_levels[-1:]]
    for variant, level in cells:
        yield f"\n## {variant} level {level}"
        for item in unseen.generate(puzzle.name, level, 2, seed="golden", variant=variant):
            yield f"{item.fingerprint} {item.optimal_length} {_core.instance_json(item)}"

    item, other = unseen.generate(puzzle.name, max(3, puzzle.levels[0]), 2, seed="golden")
    yield f"\n## Prompt\n{item.prompt}"
    text = unseen.solve(item).text
    for reply in (text, unseen.solve(other).text, text[: len(text) // 2]):
        yield f"\n## Reply\n{reply}\n{json.dumps(unseen.verify(item, reply).to_dict())}"
    if puzzle.stepwise:
        steps = _core.plan(unseen.simulate(item))
        for count, step in enumerate(steps[:3], 1):
            yield f"\n## After {step}\n{unseen.simulate(item, steps[:count]).text}"


@pytest.mark.parametrize("puzzle", unseen.catalog(), ids=lambda puzzle: puzzle.name)
def test_the_playthrough_is_as_recorded(puzzle):
    path = Path(__file__).with_name("golden") / f"{puzzle.name}.txt"
    played = "\n".join(playthrough(puzzle)) + "\n"
    if os.environ.get("UNSEEN_RECORD"):
        path.write_text(played, "utf-8")
    assert played == path.read_text("utf-8")
