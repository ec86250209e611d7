import math

import numpy as np
import pytest

from unseen.probe import gaps
from unseen.probe.design import Comparison
from unseen.probe.findings import find
from unseen.probe.gaps import Score

RIGHT, WRONG = Score(4, 10, 1, 1), Score(4, 10, 0, 1)


def test_the_paired_interval_is_tangos():
    # With no discordant pair, the score equation has the closed root z² / (n + z²).
    edge = 1.959964**2 / (20 + 1.959964**2)
    assert gaps.paired([(RIGHT, RIGHT)] * 20, 0.025) == pytest.approx((0, -edge, edge), abs=1e-6)
    # At a gap of 0 it is McNemar's test: 9 wins to 2 losses is z = 2.11, and 8 to 2 is 1.90.
    rest = [(WRONG, RIGHT)] * 2 + [(WRONG, WRONG)] * 30
    assert gaps.paired([(RIGHT, WRONG)] * 9 + rest, 0.025).low > 0
    assert gaps.paired([(RIGHT, WRONG)] * 8 + rest, 0.025).low < 0


def test_one_item_stands_out_only_where_items_vary_little():
    famous = Score(4, 15, 16, 16)
    # Both average a third. In the first, each item is always or never solved.
    uneven = [Score(4, 15, k, 3) for k in [3] * 18 + [0] * 36]
    even = [Score(4, 15, k, 3) for k in [0] * 16 + [1] * 24 + [2] * 12 + [3] * 2]
    easy, known = (gaps.single_against_matches([(famous, it)], 0.0125) for it in (uneven, even))
    assert easy.value == known.value == pytest.approx(2 / 3)
    assert easy.low <= 0 < known.low


def test_the_failure_rate_comes_from_accuracy_and_length():
    scores = [Score(1, steps, round(1000 * 0.97**steps), 1000) for steps in (5, 20, 60)]
    value, low, high = gaps.failure_rate(scores, 0.025)
    assert math.exp(value) == pytest.approx(0.03, rel=0.01)
    assert low < math.log(0.03) < high
    # No failure in 500 steps: the exact bound solves (1 - rate) ** 500 = 0.025.
    flawless = gaps.failure_rate([RIGHT] * 50, 0.025)
    assert math.exp(flawless.high) == pytest.approx(1 - 0.025 ** (1 / 500), rel=0.01)


def test_levels_beyond_both_models_do_not_pass_for_training_on_the_family():
    def arm(slip, steps):
        solved = round(300 * (1 - slip) ** steps)
        return [Score(4, steps, int(index < solved), 1) for index in range(300)]

    beyond = [Score(24, 30, 0, 1)] * 300
    arms = [arm(0.01, 20), arm(0.05, 20), arm(0.01, 8) + beyond, arm(0.05, 8) + beyond]
    (found,) = find([Comparison("transfer", "hanoi", "abcd")], dict(zip("abcd", arms, strict=True)))
    assert found.gap.value == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("items", [4, 30])
def test_many_tests_of_a_clean_player_seldom_flag(items):
    random = np.random.default_rng(0)
    tests = [Comparison("leak", "hanoi", (f"a{n}", f"b{n}")) for n in range(10)]

    def flagged():
        arms = (arm for test in tests for arm in test.arms)
        scores = {arm: [Score(4, 9, k, 1) for k in random.integers(2, size=items)] for arm in arms}
        return any(finding.flagged for finding in find(tests, scores))

    assert sum(flagged() for _ in range(200)) <= 10
