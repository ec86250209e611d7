import random
from dataclasses import replace

import pytest

from tests.support.runs import run_of
from unseen import InputError, _wire
from unseen.stats import compare, rank, summarize
from unseen.stats.records import Cell
from unseen.v1.analysis_pb2 import Comparison, Ranking


def solving(*counts, name, items=40):
    levels = {3 + i: ["1"] * n + ["0"] * (items - n) for i, n in enumerate(counts)}
    return run_of(levels, name=name)


def spending(run, tokens):
    return replace(run, attempts=[a._replace(output_tokens=tokens) for a in run.attempts])


def test_the_three_regimes():
    found = compare(solving(40, 39, 30, 1, name="a"), solving(40, 38, 5, 0, name="b"))
    spans = [(span["regime"], span["lowest"], span["highest"]) for span in found["regimes"]]
    assert spans == [("both_solve", 3, 4), ("first_ahead", 5, 5), ("both_collapse", 6, 6)]
    assert (found["overall"]["difference"], found["overall"]["leader"]) == (27 / 160, "first")
    assert _wire.to_dict(_wire.to_message(Comparison, found)) == found


def test_swapping_the_sides_mirrors_the_difference():
    a, b = solving(30, 20, name="a"), solving(20, 12, name="b")
    one, other = compare(a, b)["overall"], compare(b, a)["overall"]
    assert (one["low"], one["high"]) == (-other["high"], -other["low"])
    assert (one["leader"], other["leader"]) == ("first", "second")


def test_pairing_sees_what_separate_intervals_would_miss():
    a, b = solving(24, name="a"), solving(16, name="b")
    assert compare(a, b)["overall"]["leader"] == "first"
    disjoint = run_of({3: ["0"] * 24 + ["1"] * 16})
    assert compare(a, disjoint)["overall"]["leader"] == "tie"


def test_items_pair_by_fingerprint_not_by_place():
    a = solving(20, name="a")
    items = [
        *a.items[:9:-1],
        *(item._replace(fingerprint=f"x{item.fingerprint}") for item in a.items[9::-1]),
    ]
    b = replace(a, items=items, attempts=[one._replace(item=39 - one.item) for one in a.attempts])
    found = compare(a, b)
    assert (found["overall"]["items"], found["unpaired_items"]) == (30, 20)
    assert found["overall"]["difference"] == 0
    assert found["overall"]["high"] < 0.1


def test_runs_with_nothing_in_common_are_refused():
    with pytest.raises(InputError, match="no item in common"):
        compare(run_of({3: ["1"]}), run_of({4: ["1"]}))


@pytest.mark.parametrize("levels", [(["1", "1"], ["0", "0"]), (["1"], ["0"])])
def test_very_few_items_prove_nothing(levels):
    assert compare(*(run_of({3: items}) for items in levels))["overall"]["leader"] == "tie"


def test_a_lone_item_is_compared_by_its_samples():
    found = compare(run_of({3: ["1" * 20]}), run_of({3: ["1" * 5 + "0" * 15]}))
    assert found["points"][0]["leader"] == "first"


def test_an_unfinished_run_does_not_lose():
    found = compare(solving(30, name="a"), run_of({3: ["1"] * 5 + ["-"] * 35}))
    assert (found["overall"]["leader"], found["regimes"]) == ("undetermined", [])


def test_an_equal_budget_buys_the_cheaper_model_more_samples():
    dear, cheap = spending(run_of({3: ["1100"] * 4}), 900), spending(run_of({3: ["1000"] * 4}), 290)
    budget = compare(dear, cheap)["points"][0]["equal_budget"]
    assert budget == {
        "output_tokens": 900,
        "first_k": 1,
        "first": 0.5,
        "second_k": 3,
        "second": 0.75,
    }


def test_the_paired_interval_covers_the_true_difference():
    rng, covered = random.Random(1), 0
    for _ in range(200):
        ease = {level: [rng.random() for _ in range(10)] for level in (3, 4, 5)}
        a, b = (
            run_of(
                {
                    n: ["".join("01"[rng.random() < e * skill] for _ in "ab") for e in items]
                    for n, items in ease.items()
                }
            )
            for skill in (1, 0.6)
        )
        overall = compare(a, b)["overall"]
        covered += overall["low"] <= 0.2 <= overall["high"]
    assert 185 <= covered <= 198


def test_ranks_tie_where_the_data_cannot_tell():
    runs = [solving(10, 4, name="weak"), solving(35, 29, name="b"), solving(35, 30, name="a")]
    found = rank(iter(runs))
    places = [
        (e["model"], e["rank"], e["rank_low"], e["rank_high"], e["tied_with"])
        for e in found["entries"]
    ]
    assert places == [("a", 1, 1, 2, ["b"]), ("b", 1, 1, 2, ["a"]), ("weak", 3, 3, 3, [])]
    assert found["entries"][2]["behind_leader"]["value"] == 51 / 80
    assert rank(reversed(runs)) == found
    assert _wire.to_dict(_wire.to_message(Ranking, found)) == found


def test_a_rank_weighs_cells_equally_and_leaves_out_the_unrankable():
    filler = Cell("filler", "fresh", 3, rankable=False)
    (entry,) = rank([run_of({3: ["1"] * 30, 4: ["0", "-"], filler: ["1"] * 5})])["entries"]
    assert (entry["accuracy"], entry["gaps"], entry["by_puzzle"]) == (0.5, 1, {"toy": 0.5})
    assert rank([run_of({filler: ["1"]})]) == rank([]) == {"entries": []}


def test_only_runs_on_the_same_items_are_ranked():
    with pytest.raises(InputError, match="same items"):
        rank([run_of({3: ["1"]}), run_of({4: ["1"]})])


def test_imported_items_pair_whatever_parameters_made_them():
    whole = solving(30, name="a")
    (cell,) = whole.cells
    halves = replace(
        solving(10, name="b"),
        cells=[cell._replace(parameters=f'{{"length":{length}}}') for length in (5, 6)],
        items=[item._replace(cell=index % 2) for index, item in enumerate(whole.items)],
    )
    with pytest.raises(InputError, match="no item in common"):
        compare(whole, halves)
    imported = replace(whole, imported=True)
    one, other = compare(imported, halves), compare(halves, imported)
    assert (one["overall"]["difference"], other["overall"]["difference"]) == (0.5, -0.5)
    assert one["unpaired_items"] == other["unpaired_items"] == 0


@pytest.mark.parametrize(
    ("mark", "outcome"), [("t", "truncated"), ("e", "error"), ("r", "refused"), ("-", "missing")]
)
def test_no_fault_of_the_setup_passes_for_a_loss(mark, outcome):
    sound = solving(40, 30, 2, name="a")
    stopped = run_of({3: ["1"] * 40, 4: [mark] * 40, 5: [mark] * 40}, name="b")
    found = compare(sound, stopped)
    assert [point["leader"] for point in found["points"]] == ["tie", *["undetermined"] * 2]
    assert found["overall"]["leader"] == found["collapse"][0]["leader"] == "undetermined"
    assert (found["first"]["unanswered"], found["second"]["unanswered"]) == ({}, {outcome: 80})
    assert [entry["undetermined"] for entry in rank([sound, stopped])["entries"]] == [False, True]


def test_cut_offs_too_few_to_explain_a_lead_leave_it_standing():
    runs = solving(38, name="a"), run_of({3: ["1"] * 5 + ["t"] * 3 + ["0"] * 32}, name="b")
    assert compare(*runs)["overall"]["leader"] == "first"
    assert not rank(runs)["entries"][1]["undetermined"]


@pytest.mark.parametrize("items", [5, 20, 200])
def test_agreeing_items_show_no_closer_a_margin_than_the_exact_bound(items):
    run = solving(items, name="a", items=items)
    exact = 1 - 0.05 ** (1 / items)
    assert 0.95 * exact < compare(run, run)["overall"]["equal_within"] < 1.3 * exact


def test_collapse_levels_differ_by_what_their_summaries_say():
    a, b = solving(40, 38, 30, 10, 0, name="a"), solving(39, 28, 8, 0, 0, name="b")
    (found,) = compare(a, b)["collapse"]
    assert [found["first"], found["second"]] == [summarize(run)["collapse"][0] for run in (a, b)]
    assert (found["first"]["zero_level"], found["second"]["zero_level"]) == (7, 6)
    assert 0 < found["low"] < found["difference"] < found["high"]
    assert found["difference"] == pytest.approx(5.5 - 4.4)
    (same,) = compare(a, a)["collapse"]
    assert same["low"] < same["difference"] == 0 < same["high"]


def test_a_model_that_never_collapses_bounds_the_difference_on_one_side():
    (found,) = compare(solving(40, 40, 39, name="a"), solving(38, 2, 0, name="b"))["collapse"]
    assert (found["difference"], found["high"], found["leader"]) == (None, None, "first")
    assert 1.3 < found["low"] < 1.5


def test_the_interval_of_a_collapse_difference_covers_the_truth():
    rng, covered = random.Random(2), 0
    chances = (0.95, 0.85, 0.65, 0.35, 0.15, 0.05, 0.02)
    for _ in range(100):
        # The second model is the first, one level sooner. Half the luck is the item's.
        ease = [[rng.random() for _ in range(25)] for _ in chances[1:]]
        a, b = (
            run_of(
                {
                    3 + level: ["01"[rng.choice([e, rng.random()]) < chance] for e in items]
                    for level, (items, chance) in enumerate(zip(ease, own, strict=False))
                }
            )
            for own in (chances, chances[1:])
        )
        (found,) = compare(a, b)["collapse"]
        covered += found["low"] <= 1 <= (found["high"] or 9)
    assert 90 <= covered <= 99
