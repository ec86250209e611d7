import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.runs import run_of
from unseen.stats import summarize
from unseen.stats.collapse import isotonic
from unseen.stats.records import Cell


def level(solved, items=20, rest="0"):
    return ["1"] * solved + [rest] * (items - solved)


def collapse(levels):
    (found,) = summarize(run_of(levels))["collapse"]
    return found


def pool_adjacent_violators(values, weights):
    blocks = []
    for value, weight in zip(values, weights, strict=True):
        blocks.append((value, weight, 1))
        while len(blocks) > 1 and blocks[-2][0] < blocks[-1][0]:
            (a, u, m), (b, v, n) = blocks.pop(), blocks.pop()
            blocks.append(((a * u + b * v) / (u + v), u + v, m + n))
    return [value for value, _, size in blocks for _ in range(size)]


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 50)), min_size=1, max_size=12))
@settings(deadline=None, derandomize=True)
def test_the_fit_agrees_with_pooling_adjacent_violators(points):
    values, weights = zip(*points, strict=True)
    fit = isotonic(np.array(values)[:, None], np.array(weights, dtype=float))
    assert fit[:, 0] == pytest.approx(pool_adjacent_violators(values, weights))


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ({3: level(20), 4: level(16), 5: level(4), 6: level(0)}, 4.5),
        ({2: level(18), 10: level(2)}, 6),
        ({3: level(20), 4: level(6), 5: level(10), 6: level(0)}, 3 + 0.5 / 0.6),
        ({3: level(20), 4: level(10), 5: level(10), 6: level(0)}, 4.5),
        ({3: ["1" * 20], 4: ["1" * 15 + "0" * 5], 5: ["0" * 20]}, 4 + 1 / 3),
    ],
)
def test_the_level_is_where_the_fit_crosses_one_half(levels, expected):
    found = collapse(levels)
    assert (found["status"], found["level"]) == ("estimated", pytest.approx(expected))
    assert found["low"] < found["level"] < found["high"]


@pytest.mark.parametrize(
    ("levels", "status"),
    [
        ({3: level(20), 4: level(20)}, "above"),
        ({3: level(0), 4: level(0)}, "below"),
        ({3: level(20)}, "above"),
        ({3: level(0)}, "below"),
        ({3: level(11)}, "undetermined"),
        ({3: level(10), 4: level(10)}, "undetermined"),
        ({3: level(20), 4: level(0, rest="-")}, "undetermined"),
        ({3: level(20), 4: level(0, rest="e")}, "undetermined"),
        ({3: level(0, rest="-"), 4: level(0, rest="-")}, "undetermined"),
        ({3: level(20), 4: level(15, rest="-"), 5: level(0)}, "undetermined"),
        ({3: level(20), 4: level(15, rest="-")}, "above"),
    ],
)
def test_no_crossing_gives_a_status_and_no_level(levels, status):
    found = collapse(levels)
    assert (found["status"], found["level"]) == (status, None)


def test_gaps_that_cannot_move_the_crossing_leave_it_estimated():
    found = collapse({3: level(19, rest="e"), 4: level(16), 5: level(4), 6: [*level(0, 19), "-"]})
    assert (found["status"], found["level"]) == ("estimated", 4.5)


def test_a_step_between_few_items_is_not_claimed_to_be_exact():
    few, many = (collapse({3: level(n, n), 4: level(0, n)}) for n in (8, 200))
    assert few["low"] < many["low"] < 3.5 < many["high"] < few["high"]


def test_skipped_levels_are_shown_but_left_out():
    skipped = Cell("toy", "fresh", 6, skipped=True)
    summary = summarize(
        run_of({3: level(20), 4: level(0), 5: level(0), skipped: level(0, rest="-")})
    )
    assert summary["collapse"][0]["level"] == 3.5
    assert [point["skipped"] for point in summary["points"]] == [False, False, False, True]
    assert summary["overall"]["value"] == 1 / 3


def test_a_curve_that_gets_no_harder_has_no_collapse():
    cells = [Cell("toy", "classic", n, gets_harder=False) for n in (2, 3)]
    assert summarize(run_of({cells[0]: ["11"], cells[1]: ["00"]}))["collapse"] == []


def test_other_parameters_make_another_curve():
    levels = {
        Cell("toy", "fresh", n, parameters): level(20 * (n <= last))
        for parameters, last in (("{}", 3), ('{"wide": true}', 4))
        for n in (3, 4, 5)
    }
    found = summarize(run_of(levels))["collapse"]
    assert [(c["parameters"], c["level"]) for c in found] == [({}, 3.5), ({"wide": True}, 4.5)]


def test_the_bootstrap_is_pinned_so_that_old_bundles_pass_their_audit():
    found = collapse({3: level(20), 4: level(13), 5: level(7), 6: level(0)})
    assert (found["low"], found["level"], found["high"]) == (3.863636, 4.5, 5.055249)
