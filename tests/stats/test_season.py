import numpy as np
import pytest

from unseen.stats import season


def test_with_every_set_played_a_standing_is_the_mean_score():
    (group,) = season.rank({(0, 0): [(0.5, 100)], (1, 0): [(0.9, 100)]})
    best, other = group.standings
    assert (best.model, best.rank, other.rank, other.accuracy) == (1, 1, 2, 0.5)
    assert (other.low, other.high) == pytest.approx((0.404, 0.596), abs=0.01)


def test_an_easy_set_gives_no_advantage():
    easy, hard = [(0.9, 400)], [(0.2, 400)]
    (group,) = season.rank({(0, 0): easy, (1, 0): easy, (1, 1): hard, (2, 1): hard})
    by_model = sorted(group.standings)
    assert [row.accuracy for row in by_model] == pytest.approx([0.55] * 3, abs=0.005)
    assert {row.rank for row in by_model} == {1}
    first, bridge, last = (row.high - row.low for row in by_model)
    assert bridge < min(first, last)


def test_a_link_that_solves_nothing_decides_nothing():
    nothing = [(0.0, 100)]
    results = {(0, 0): [(0.8, 100)], (1, 0): nothing, (1, 1): nothing, (2, 1): [(0.4, 100)]}
    (group,) = season.rank(results)
    assert [(row.model, row.rank) for row in group.standings] == [(0, 1), (2, 1), (1, 3)]


def test_models_that_share_no_set_are_not_compared():
    cells = [(0.5, 10)]
    groups = season.rank(
        {(0, 0): cells, (1, 1): cells, (2, 2): cells, (3, 0): cells, (3, 2): cells}
    )
    assert [(g.sets, {row.model for row in g.standings}) for g in groups] == [
        ([0, 2], {0, 2, 3}),
        ([1], {1}),
    ]


def coverage(form, seasons):
    """Of 8 simulated models, each playing two neighbours among 4 sets of 3 cells and 30 items."""
    random, covered = np.random.default_rng(1), []
    for _ in range(seasons):
        odds = random.normal(0, 1.2, (8, 1, 1)) + random.normal(0, 1, (1, 4, 1)) + [-1.5, 0, 1.5]
        chance = 1 / (1 + np.exp(-odds - random.normal(0, form, (8, 4, 1))))
        results = {
            (model, at): [(solved / 30, 30) for solved in random.binomial(30, chance[model, at])]
            for model in range(8)
            for at in (model % 3, model % 3 + 1)
        }
        (group,) = season.rank(results)
        covered += [row.low <= chance[row.model].mean() <= row.high for row in group.standings]
    return np.mean(covered)


@pytest.mark.parametrize(("form", "least"), [(0, 0.95), (0.5, 0.94), (1, 0.85)])
def test_the_intervals_cover_as_the_manual_says(form, least):
    assert coverage(form, 80) > least
