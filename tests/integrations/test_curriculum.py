"""The learner here is simulated: it passes half the items of the level that equals its skill."""

import json
import math
import random
from statistics import mean

import pytest

import unseen
from unseen.integrations.curriculum import Curriculum


def train(curriculum, skills, steps, rng, batch=64):
    """The pass rate of each step."""
    rates = []
    for _ in range(steps):
        items = curriculum.draw(batch)
        chances = [1 / (1 + math.exp(2 * (it.level - skills[it.puzzle]))) for it in items]
        results = [rng.random() < chance for chance in chances]
        curriculum.record(items, results)
        rates.append(mean(results))
    return rates


@pytest.mark.parametrize("target", [0.3, 0.5, 0.8])
def test_it_follows_a_simulated_learner_up_and_down(target):
    curriculum, rng = Curriculum(["hanoi", "checkers:2-9"], target=target, seed=1), random.Random(1)
    offset = math.log(1 / target - 1) / 2
    for hanoi, checkers in [(5, 7), (10.5, 4), (4, 6.5)]:
        skills = {"hanoi": hanoi, "checkers": checkers}
        rates = train(curriculum, skills, 60, rng)
        assert mean(rates[-20:]) == pytest.approx(target, abs=0.04)
        expected = {name: skill + offset for name, skill in skills.items()}
        assert curriculum.levels == pytest.approx(expected, abs=0.5)


def test_it_stays_within_its_levels():
    curriculum, rng = Curriculum("hanoi:3,5,8", seed=1), random.Random(1)
    for skill, level in [(50, 8), (-50, 3)]:
        train(curriculum, {"hanoi": skill}, 8, rng)
        assert {item.level for item in curriculum.draw(9)} == {level}


def test_results_one_by_one_move_it_only_a_level_past_their_own():
    curriculum = Curriculum("hanoi:3-12", seed=1)
    for item in curriculum.draw(500):
        curriculum.record([item], [True])
    assert curriculum.levels == {"hanoi": 4}


def test_verdicts_and_rewards_count_but_partial_credit_does_not():
    curriculum = Curriculum("hanoi:3-12", seed=1)
    items = curriculum.draw(4)
    verdict = unseen.verify(items[0], unseen.solve(items[0]).text)
    curriculum.record(items, [verdict, 1.0, True, 0.5])
    assert curriculum.levels == {"hanoi": 3 + 1 / 32}


@pytest.mark.filterwarnings("ignore:split is not")
def test_a_restored_curriculum_goes_on_exactly():
    with pytest.warns(UserWarning, match="split is not a parameter of hanoi"):
        first = Curriculum(["rulebook:4-6", "hanoi"], target=0.4, split="train")
    skills = {"hanoi": 6, "rulebook": 5}
    train(first, skills, 5, random.Random(1), batch=7)
    second = Curriculum("river")
    second.load_state_dict(json.loads(json.dumps(first.state_dict(), sort_keys=True)))
    for each in (first, second):
        train(each, skills, 3, random.Random(2), batch=7)
    assert first.draw(6) == second.draw(6)
    assert first.state_dict() == second.state_dict()


def test_parameters_and_exclusions_shape_the_items():
    assert {it.optimal_length for it in Curriculum("hanoi:5", length=9).draw(5)} == {9}
    every = [item.fingerprint for item in unseen.generate("hanoi", 3, 68)]
    items = Curriculum("hanoi:3", seed=1, exclude=every[8:]).draw(20)
    assert {item.fingerprint for item in items} <= set(every[:8])
    with pytest.raises(unseen.InputError, match="too few items"):
        Curriculum("hanoi:3", exclude=every).draw(1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: Curriculum([]), "one name or more"),
        (lambda _: Curriculum("hanoy"), "puzzle must be one of"),
        (lambda _: Curriculum("hanoi:19-21"), "not 21"),
        (lambda _: Curriculum("hanoi", target=50), "below 1"),
        (lambda _: Curriculum("hanoi", exclude=["A" * 32]), "lower-case hex"),
        (lambda _: Curriculum("hanoi", split="train"), "no parameter 'split'"),
        (lambda _: Curriculum("hanoi", exclude="test.jsonl"), "list of fingerprints"),
        (lambda it: it.record(unseen.generate("hanoi", 3), []), "as many results"),
        (lambda it: it.record(unseen.generate("hanoi", 3), ["yes"]), "a verdict, a bool"),
        (lambda it: it.record(unseen.generate("hanoi", 9), [True]), "not in this curriculum"),
        (lambda it: it.load_state_dict({}), "lacks 'format'"),
        (lambda it: it.load_state_dict(it.state_dict() | {"format": 2}), "format is 2"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, message):
    curriculum = Curriculum("hanoi:3-5")
    before = curriculum.state_dict()
    with pytest.raises(unseen.InputError, match=message):
        call(curriculum)
    assert curriculum.state_dict() == before
