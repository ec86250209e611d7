import json
import random
from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.runs import run_of
from unseen import _wire
from unseen.stats import summarize
from unseen.stats.records import Attempt, Cell, SearchGrade, digest_thinking, digest_verdicts
from unseen.v1.analysis_pb2 import Summary


def only_point(run):
    (point,) = summarize(run)["points"]
    return point


def with_attempts(run, *changes):
    attempts = [a._replace(**change) for a, change in zip(run.attempts, changes, strict=True)]
    return replace(run, attempts=attempts)


def with_items(run, field, values):
    items = [item._replace(**{field: v}) for item, v in zip(run.items, values, strict=True)]
    return replace(run, items=items)


def test_missing_samples_stay_in_the_denominator():
    summary = summarize(run_of({3: ["11"] * 2 + ["--"] * 8}))
    (point,) = summary["points"]
    assert point["accuracy"] == 0.2
    assert point["outcomes"] == {"solved": 4, "missing": 16}
    assert not summary["complete"]


def test_the_interval_counts_items_not_samples():
    point = only_point(run_of({7: ["1111"] * 11 + ["0000"] * 9}))
    assert (point["low"], point["high"]) == pytest.approx((0.3421, 0.7418), abs=1e-4)


def test_a_lone_item_counts_its_samples():
    point = only_point(run_of({7: ["1" * 11 + "0" * 9]}))
    assert (point["low"], point["high"]) == pytest.approx((0.3421, 0.7418), abs=1e-4)


@given(st.lists(st.text("10e-", min_size=5, max_size=5), min_size=1, max_size=5))
@settings(deadline=None, derandomize=True, max_examples=40)
def test_pass_at_k_agrees_with_listing_every_draw(items):
    point = only_point(run_of({3: items}))
    assert list(point["pass_at_k"]) == ["1", "2", "3", "4", "5"]
    for k in range(1, 6):
        draws = [draw for item in items for draw in combinations(item, k)]
        assert point["pass_at_k"][str(k)] == sum("1" in draw for draw in draws) / len(draws)
        assert point["pass_all_k"][str(k)] == sum(set(d) == {"1"} for d in draws) / len(draws)


def test_imported_items_weigh_the_same_whatever_their_samples():
    point = only_point(run_of({3: ["11", "000000"]}))
    assert (point["accuracy"], point["samples"]) == (0.5, 6)
    assert list(point["pass_at_k"]) == ["1", "2"]
    assert point["outcomes"] == {"solved": 2, "illegal": 6}


def test_solvable_and_unsolvable_items_are_given_apart():
    run = with_items(run_of({3: ["1", "1", "0", "0"]}), "solvable", [True, True, True, False])
    point = only_point(run)
    assert (point["solvable"]["value"], point["solvable"]["count"]) == (2 / 3, 3)
    assert (point["unsolvable"]["value"], point["unsolvable"]["count"]) == (0, 1)
    assert only_point(run_of({3: ["1"]}))["unsolvable"] is None


@pytest.mark.parametrize(
    ("size", "enumerable"), [((999_999, True), True), ((1e6, False), False), (None, False)]
)
def test_levels_under_a_million_items_are_enumerable(size, enumerable):
    assert (
        only_point(run_of({Cell("toy", "fresh", 3, size=size): ["1"]}))["enumerable"] is enumerable
    )


def test_items_whose_answer_cannot_fit_are_counted_unless_it_is_built_in_steps():
    run = run_of({7: ["0", "0"], 8: ["0", "0"]}, token_cap=1000)
    assert [point["over_cap"] for point in summarize(run)["points"]] == [0, 2]
    assert not any(p["over_cap"] for p in summarize(replace(run, strategy="stepwise"))["points"])


def test_an_unproved_level_is_over_the_cap_if_the_one_below_is():
    run = run_of({7: ["0"], 8: ["0"], 9: ["0"], 10: ["0"]}, token_cap=1000)
    points = summarize(with_items(run, "optimal_length", [127, None, 511, None]))["points"]
    assert [point["over_cap"] for point in points] == [0, 0, 1, 1]


def test_unknown_token_counts_are_not_zero():
    run = run_of({3: ["1", "0", "e"]})
    assert summarize(run)["usage"]["output_tokens"] is None
    run = with_attempts(run, {"output_tokens": 30, "calls": 4}, {}, {"errors": 3})
    summary = summarize(run)
    assert summary["points"][0]["output_tokens"] == {
        "value": 30,
        "low": None,
        "high": None,
        "count": 1,
    }
    usage = summary["usage"]
    assert (usage["replies"], usage["calls"], usage["output_tokens"], usage["errors"]) == (
        2,
        6,
        30,
        3,
    )


def test_token_intervals_cluster_the_samples_of_an_item():
    tokens = [90, 110, 190, 210, 290, 310, 390, 410, 490, 510]
    run = with_attempts(run_of({3: ["11"] * 5}), *({"output_tokens": n} for n in tokens))
    mean = only_point(run)["output_tokens"]
    # The five item means have a standard error of 70.71, and t(4) is 2.776.
    assert (mean["low"], mean["high"]) == pytest.approx((103.7, 496.3), abs=0.2)


def test_thinking_tokens_are_estimated_only_where_none_were_reported():
    run = run_of({3: ["1"], 4: ["1"]})
    written = {"output_tokens": 100, "thinking_share": 0.8}
    first, second = summarize(with_attempts(run, written, written | {"thinking_tokens": 70}))[
        "points"
    ]
    assert (first["thinking_tokens"]["value"], first["thinking_estimated"]) == (80, True)
    assert (second["thinking_tokens"]["value"], second["thinking_estimated"]) == (70, False)


def test_a_clear_fall_in_effort_is_flagged_and_noise_is_not():
    spent = [100, 110, 90, 900, 1000, 1100, 850, 950, 1050, 300, 320, 340]
    run = run_of({level: ["0"] * 3 for level in (3, 4, 5, 6)})
    points = summarize(with_attempts(run, *({"thinking_tokens": n} for n in spent)))["points"]
    assert [point["effort_falls"] for point in points] == [False, False, False, True]
    spent[3:] = [*spent[3:6], *spent[9:], *spent[6:9]]
    points = summarize(with_attempts(run, *({"thinking_tokens": n} for n in spent)))["points"]
    assert not any(point["effort_falls"] for point in points)


def test_candidates_and_overthinking():
    def verdict(solved):
        fields = {"first_error": None, "valid_steps": 7, "metrics": {"length": 7, "words": 0.5}}
        return SimpleNamespace(solved=solved, outcome="solved", found_by="marker", **fields)

    found = [
        SimpleNamespace(position=p, verdict=verdict(ok))
        for p, ok in [(0.05, False), (0.25, True), (1.0, True)]
    ]
    plain = Attempt(0, **{k: v for k, (v,) in digest_verdicts([verdict(True)]).items()})
    attempts = [*(plain._replace(**digest_thinking(c, 0.9)) for c in (found, [])), plain]
    point = only_point(replace(run_of({3: ["111"]}), attempts=attempts))
    assert point["candidates"]["traces"] == 2
    assert point["candidates"]["wrong"] == [1, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    assert point["candidates"]["right"] == [0, 0, 1, 0, 0, 0, 0, 0, 0, 1]
    assert point["candidates"]["overthinking"]["value"] == 0.75
    assert {name: mean["value"] for name, mean in point["metrics"].items()} == {"words": 0.5}


def test_first_errors_and_the_rate_per_move():
    played = [{"first_error": n, "valid_steps": n - 1} for n in (1, 3, 12)]
    point = only_point(
        with_attempts(run_of({3: ["0", "0", "0", "1"]}), *played, {"valid_steps": 14})
    )
    assert point["first_errors"] == {
        "count": 3,
        "quartiles": [1, 2, 3, 7.5, 12],
        "histogram": [1, 1, 0, 1],
    }
    assert point["move_error_rate"]["value"] == 3 / 30
    assert point["length_ratio"]["value"] == 2


def test_search_grades_add_up():
    grades = SearchGrade(6, 1, 4, 2, 3, 0, 5), SearchGrade(4, 1, 0, 0, 1, 1, 0, lost_at_depth=2)
    run = with_attempts(run_of({3: ["1", "0"]}), *({"search": g.digest()} for g in grades))
    search = summarize(run)["search"]
    rates = [search[name]["value"] for name in ("pruned_solvable", "kept_dead", "no_good_step")]
    assert rates == [0.2, 0.5, 0.25]
    assert (search["undecided"], search["lost_at_depth"]) == (5, {"2": 1})


def test_lengths_are_binned_without_losing_an_item():
    run = run_of({9: ["1"] * 100 + ["0"] * 100})
    run = with_items(run, "optimal_length", [None, *range(2, 201)])
    bins = summarize(run)["curves"][0]["by_length"]
    assert 4 < len(bins) <= 16
    assert sum(one["accuracy"]["count"] for one in bins) == 199
    assert (bins[0]["accuracy"]["value"], bins[-1]["accuracy"]["value"]) == (1, 0)
    assert summarize(run, withhold_items=True)["curves"][0]["by_length"] == []


def gap_run(fresh):
    classic = {Cell("toy", "classic", n): ["1" * 10] for n in (3, 4)}
    pinned = {
        Cell("toy", "fresh", n, json.dumps({"length": 2**n - 1}), length_parameter="length"): fresh
        for n in (3, 4)
    }
    return run_of(classic | pinned)


def test_the_gap_pairs_items_of_equal_length_and_joins_their_cells():
    summary = summarize(gap_run(["1"] * 3 + ["0"] * 7))
    (found,) = summary["generalisation"]
    assert found["gap"]["value"] == 0.7
    # Newcombe's interval for 20/20 against 6/20.
    assert (found["gap"]["low"], found["gap"]["high"]) == pytest.approx((0.428, 0.855), abs=1e-3)
    assert not found["undetermined"]
    assert [curve["parameters"] for curve in summary["curves"]] == [{}, {"length": "classic"}]


def test_the_classic_item_never_counts_as_fresh():
    run = gap_run(["1", "0"])
    names = ["famous 3", "famous 4", "famous 3", "new 3", "famous 4", "new 4"]
    (found,) = summarize(with_items(run, "fingerprint", names))["generalisation"]
    assert found["gap"]["value"] == 1


def test_the_gap_ignores_other_lengths_and_is_not_made_by_missing_samples():
    run = gap_run(["1"] + ["-"] * 9)
    assert summarize(run)["generalisation"][0]["undetermined"]
    assert summarize(with_items(run, "optimal_length", [7, 15] + [6] * 20))["generalisation"] == []


@pytest.mark.parametrize("seed", range(12))
def test_a_summary_ignores_the_order_of_attempts_and_survives_the_wire(seed):
    rng = random.Random(seed)
    marks = rng.choice(["10", "10e-", "-", "e", "1"])
    sizes = {level: rng.choice([1, 2, 9]) for level in range(2, rng.randint(3, 7))}
    run = run_of(
        {lv: ["".join(rng.choices(marks, k=3)) for _ in range(n)] for lv, n in sizes.items()}
    )
    noise = [
        {
            "output_tokens": rng.randrange(2**40),
            "latency_seconds": rng.random(),
            "rating": rng.random(),
            "thinking_share": rng.random(),
            "candidates": b"\x05\x90",
            "first_right": rng.random(),
        }
        for _ in run.attempts
    ]
    run = with_attempts(run, *noise)
    summary = summarize(run)
    assert summarize(replace(run, attempts=rng.sample(run.attempts, len(run.attempts)))) == summary
    assert _wire.to_dict(_wire.to_message(Summary, summary)) == summary
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary


def test_pass_at_k_of_a_lone_item_is_less_sure_as_k_grows():
    (curve,) = summarize(run_of({3: ["1" + "0" * 19]}))["curves"]
    last = curve["by_k"][-1]["pass_at_k"]
    # Twenty samples are one set of twenty: Wilson's interval for 1 of 1.
    assert (last["value"], last["low"]) == (1, pytest.approx(0.2065, abs=1e-4))


def test_a_move_limit_stands_in_only_where_no_optimum_is_proved():
    run = run_of({3: ["1", "1"], 9: ["1", "0"]}, token_cap=100)
    limits = zip(run.items[2:], (20, 30), strict=True)
    planted = [item._replace(optimal_length=None, move_limit=limit) for item, limit in limits]
    attempts = [attempt._replace(valid_steps=14) for attempt in run.attempts]
    summary = summarize(replace(run, items=[*run.items[:2], *planted], attempts=attempts))
    bins = summary["curves"][0]["by_length"]
    assert [(it["shortest"], it["accuracy"]["value"]) for it in bins] == [(7, 1), (20, 1), (30, 0)]
    proved, limited = summary["points"]
    assert (proved["metrics"], proved["length_ratio"]["value"]) == ({}, 2)
    assert [limited["metrics"]["move_limit"][key] for key in ("value", "count")] == [25, 2]
    assert (limited["length_ratio"]["value"], limited["over_cap"]) == (0.7, 1)
