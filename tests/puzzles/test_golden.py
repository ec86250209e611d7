"""One recorded playthrough a puzzle, which guards its generator, its prompt and the grader.

A difference means that seeds, prompts or verdicts have changed. If that is intended, raise the
version concerned, and run this file with UNSEEN_RECORD=1.
"""

import hashlib
import json

import pytest

import unseen
from tests.support.golden import assert_recorded
from tests.support.planted import DRAWN
from tests.support.service import cli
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
    assert_recorded(puzzle.name, playthrough(puzzle))


def test_seeds_keep_their_items_at_every_drawn_level_and_with_parameters_and_shards():
    commands = [f"{puzzle.name}:{level}" for puzzle in DRAWN for level in puzzle.levels]
    commands += [
        f"rulebook:5,16 --param {each}" for each in ("split=train", "split=test", "slack=2")
    ]
    # Hanoi's level 2 is so small that a shard passes over repeats, and then runs out.
    commands += [f"hanoi:2,8 operators:4 --count 60 --shard {each}" for each in ("0/2", "2/3")]

    def digest(command):
        printed = cli("generate", *command.split(), "--seed", "golden").stdout
        instances = [json.loads(row)["instance"] for row in printed.splitlines()]
        return hashlib.sha256(json.dumps(instances).encode()).hexdigest()[:16]

    assert_recorded("seeds", (f"{digest(command)} {command}" for command in commands))
