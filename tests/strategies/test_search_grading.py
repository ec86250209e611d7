import json

import pytest

import unseen
from unseen import _search_trace
from unseen._search_trace import Entry, Trace
from unseen.evidence import search_grading
from unseen.stats.records import SearchGrade

ITEM = unseen.load("game24", {"numbers": [4, 9, 10, 13], "target": 24})
ROOT = Entry(None, None, "expanded")
GOOD, ALSO_GOOD, DEAD, ALSO_DEAD = "13 - 9 = 4", "10 - 4 = 6", "10 * 13 = 130", "9 * 13 = 117"


def grade(*nodes, item=ITEM):
    marks, counts = search_grading.grade(item, Trace([ROOT, *nodes], 0).dumps())
    return json.loads(marks), counts


def test_each_fault_is_found_and_marked():
    marks, counts = grade(
        Entry(0, GOOD, "expanded", "kept"),
        Entry(0, ALSO_GOOD, "dropped", "pruned"),
        Entry(0, DEAD, "expanded", "kept"),
        Entry(0, ALSO_DEAD, "dropped", "pruned"),
        Entry(1, "4 * 4 = 16", "expanded", "moot"),
    )
    assert marks == {
        "solvable": ["yes", "yes", "yes", "no", "no", "no"],
        "pruned_solvable": [2],
        "kept_dead": [3],
        "no_good_step": [1],
        "lost_at_depth": 2,
    }
    assert counts == SearchGrade(2, 1, 3, 1, 2, 1, undecided=0, lost_at_depth=2)


@pytest.mark.parametrize(
    ("nodes", "depth"),
    [
        ([], 1),
        ([Entry(0, GOOD, "dropped", "pruned")], 1),
        ([Entry(0, GOOD, "waiting", "kept")], None),
        ([Entry(0, DEAD, "waiting", "kept")], 1),
        ([Entry(0, "7 + 7 = 14", "waiting"), Entry(1, GOOD, "waiting")], 1),
        ([Entry(0, GOOD, "expanded"), Entry(1, ALSO_GOOD, "expanded")], 3),
        (
            [
                Entry(0, GOOD, "expanded"),
                Entry(1, ALSO_GOOD, "expanded"),
                Entry(2, "4 * 6 = 24", "finished"),
            ],
            None,
        ),
    ],
)
def test_the_depth_of_the_loss(nodes, depth):
    assert grade(*nodes)[1].lost_at_depth == depth


def test_a_step_back_is_no_good_step():
    (item,) = unseen.generate("hanoi", level=3, count=1, variant="classic")
    marks, _ = grade(Entry(0, "[1, 0, 2]", "expanded"), Entry(1, "[1, 2, 0]", "merged"), item=item)
    assert (marks["solvable"], marks["no_good_step"]) == (["yes"] * 3, [1])


def test_an_unsolvable_item_has_nothing_to_lose():
    item = unseen.load("game24", {"numbers": [1, 1, 1, 1], "target": 24, "may_be_impossible": True})
    assert grade(item=item)[1] == SearchGrade()


def test_states_past_the_budget_are_counted_apart(monkeypatch):
    monkeypatch.setattr(search_grading, "_MOST_SOLVER_CALLS", 2)
    marks, counts = grade(Entry(0, DEAD, "dropped", "pruned"), Entry(0, GOOD, "expanded", "kept"))
    assert marks["solvable"] == ["yes", "no", "unknown"]
    assert counts == SearchGrade(judged_dead=1, undecided=1)


def with_node(**fields):
    node = {"parent": 0, "step": GOOD, "fate": "waiting"} | fields
    return json.dumps({"version": 1, "answer": 0, "nodes": [{"fate": "expanded"}, node]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "JSON object"),
        pytest.param("[" * 100_000, "JSON object", id="nested"),
        ("{}", "version"),
        ('{"version": 1, "nodes": []}', "nodes"),
        ('{"version": 1, "nodes": [7], "answer": 0}', "node 0"),
        ('{"version": 1, "nodes": [{"fate": "waiting"}], "answer": 1}', "answer"),
        (with_node(parent=1), "parent"),
        (with_node(parent=-1), "parent"),
        (with_node(step=None), "step"),
        (with_node(fate=[]), "fates"),
        (with_node(ruling="won"), "rulings"),
        (with_node(value=float("nan")), "finite"),
        (with_node(value="1"), "finite"),
    ],
)
def test_a_malformed_trace_is_refused_with_its_cause(text, cause):
    with pytest.raises(unseen.InputError, match=f"search_trace_json .*{cause}"):
        search_grading.grade(ITEM, text)


def test_a_trace_past_the_limits_is_refused():
    with pytest.raises(unseen.InputError, match="nodes"):
        grade(*[Entry(0, GOOD, "waiting")] * _search_trace.MAX_NODES)
    with pytest.raises(unseen.InputError, match="deep"):
        grade(*(Entry(at, GOOD, "waiting") for at in range(_search_trace.MAX_DEPTH + 1)))
