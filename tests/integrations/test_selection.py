"""Which cells a harness task gets."""

import pytest

from unseen.integrations._selection import Selection


def puzzles(**options):
    return {cell["puzzle"] for cell in Selection(**options).cells()}


def test_the_default_is_the_six_puzzles_that_it_always_was():
    assert puzzles() == {"hanoi", "checkers", "river", "blocks", "game24", "crossword"}


def test_drawn_puzzles_play_when_they_are_named():
    assert puzzles(puzzle="rulebook,operators") == {"rulebook", "operators"}


@pytest.mark.parametrize("options", [{"levels": 99}, {"puzzle": "rulebook", "levels": "3,4"}])
def test_a_level_that_would_go_unplayed_is_refused(options):
    with pytest.raises(ValueError, match="level must be"):
        Selection(items=1, **options).generate()


def test_a_puzzle_without_a_classic_variant_says_so():
    with pytest.raises(ValueError, match="rulebook has no classic variant"):
        puzzles(puzzle="rulebook", variant="classic")
