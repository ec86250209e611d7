import random
from dataclasses import replace

import pytest

from tests.support.runs import run_of
from unseen import InputError, _wire
from unseen.report.findings import of_comparison
from unseen.stats import compare, rank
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


def test_a_regime_names_only_levels_that_were_run():
    first, second = (run_of({level: [mark] * 40 for level in (3, 6)}) for mark in "10")
    assert "a leads at levels 3 and 6" in of_comparison(compare(first, second), "a", "b")[1]
