"""The rule that picks an adaptive run's levels. Audits of old bundles need it to stay as it is."""

import pytest

from unseen.stats.adaptive import Level, next_round


def ladder(results, curve=""):
    return [Level(curve, level, *result) for level, result in enumerate(results)]


def spend(levels, budget, passes_below):
    counts = [0] * levels
    while True:
        so_far = ladder((n, n * (level < passes_below)) for level, n in enumerate(counts))
        if not any(more := next_round(so_far, budget, 1)):
            return counts
        counts = [a + b for a, b in zip(counts, more, strict=True)]


def test_rule_1_is_pinned():
    assert next_round(ladder([(0, 0)] * 10), 90, 1) == [2, 1, 1] + [0] * 7
    results = [(5, 5), (6, 5), (9, 7), (12, 7), (12, 5), (6, 1), (2, 0), (0, 0)]
    assert next_round(ladder(results), 90, 1) == [0, 0, 0, 4, 3, 2, 0, 0]


@pytest.mark.parametrize("levels", [2, 10, 39])
def test_the_budget_is_spent_exactly_and_mostly_beside_a_sharp_collapse(levels):
    for cut in range(levels + 1):
        counts = spend(levels, 120, cut)
        assert sum(counts) == 120
        assert sum(counts[max(cut - 1, 0) : cut + 1]) > 50


def test_each_curve_has_its_own_budget_in_any_order_of_cells():
    cells = [*ladder([(3, 3), (3, 0)], "a"), *ladder([(4, 4), (4, 4)], "b")]
    assert sum((more := next_round(cells, 8, 1))[:2]) == 2 == sum(more)
    assert next_round(cells[::-1], 8, 1) == more[::-1]
