"""Which cells a harness task gets when it names no puzzle."""

import pytest

from unseen.integrations._selection import Selection


def cells(**options):
    return {(cell["puzzle"], cell["level"]) for cell in Selection(**options).cells()}


def test_each_puzzle_plays_the_levels_that_it_has():
    found = cells(levels="3,4")
    assert {("hanoi", 3), ("operators", 3), ("rulebook", 4)} <= found
    assert ("rulebook", 3) not in found


@pytest.mark.parametrize("options", [{"levels": 99}, {"puzzle": "rulebook", "levels": "3,4"}])
def test_a_level_that_would_go_unplayed_is_refused(options):
    with pytest.raises(ValueError, match="level must be"):
        Selection(items=1, **options).generate()


def test_the_classic_variant_leaves_out_puzzles_without_one_unless_they_are_named():
    assert {name for name, _ in cells() - cells(variant="classic")} >= {"rulebook", "operators"}
    assert not {name for name, _ in cells(variant="classic")} & {"rulebook", "operators"}
    with pytest.raises(ValueError, match="rulebook has no classic variant"):
        cells(puzzle="rulebook", variant="classic")
