import pytest

import unseen
from unseen import _core
from unseen.probe.design import Question, design
from unseen.probe.leaked import Leaked


def is_fresh(arm):
    return not arm.leaked and arm.variant == "fresh"


def arms_of(name, puzzle, levels, leaked=()):
    question = Question({puzzle: levels}, 12, [Leaked(item, None) for item in leaked])
    made = design(question, "seed")
    (comparison,) = (each for each in made.comparisons if each.name == name)
    return comparison, [arm.items for arm in made.arms if arm.name in comparison.arms], made


@pytest.mark.parametrize("puzzle", ["hanoi", "checkers", "river", "blocks", "game24", "rulebook"])
def test_leaked_items_get_matches_and_appear_nowhere_else(puzzle):
    leaked = unseen.generate(puzzle, 4, 30, seed=1)
    _, (seen, fresh), made = arms_of("leak", puzzle, [4], leaked)
    assert len(seen) == 12
    for one, other in zip(seen, fresh, strict=True):
        assert (one.level, one.optimal_length) == (other.level, other.optimal_length)
        assert _core.solution_count(one) == _core.solution_count(other)
    others = {item.fingerprint for arm in made.arms if is_fresh(arm) for item in arm.items}
    assert not others & {item.fingerprint for item in leaked}


def test_famous_hands_are_the_papers_and_match_in_solutions():
    _, (famous, fresh), _ = arms_of("famous", "game24", [])
    assert {item.instance["target"] for item in famous} == {24}
    assert list(map(_core.solution_count, famous)) == list(map(_core.solution_count, fresh))
    only_one_way = unseen.load("game24", {"numbers": [3, 3, 8, 8], "target": 24})
    assert _core.solution_count(only_one_way) == 1


def test_a_famous_item_is_never_among_its_matches():
    _, ((famous,), fresh), _ = arms_of("famous", "hanoi", [3])
    assert {item.optimal_length for item in fresh} == {7}
    assert len(set(fresh)) == len(fresh) >= 40
    assert famous.fingerprint not in {item.fingerprint for item in fresh}


def test_rows_without_a_prompt_are_noted():
    leaked = [Leaked(item, "") for item in unseen.generate("hanoi", 5, 3, seed=1)]
    leak = design(Question({"hanoi": [5]}, 3, leaked), "seed").comparisons[0]
    assert leak.notes == ['3 leaked rows have no "prompt", so they are asked in our words.']


def test_a_level_without_matches_names_better_ones():
    assert "Try levels 2, 3" in arms_of("famous", "river", [4])[0].why
