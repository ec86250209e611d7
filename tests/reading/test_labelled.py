"""Labelled replies: our own model-labelled cases, and real replies that others labelled."""

import pytest

import unseen
from tests.support.corpus import CASES, corpus


def graded(row):
    """What the verdict says about each thing that the row expects."""
    item = unseen.load(row["puzzle"], row["instance"])
    verdict = unseen.verify(item, row["response"], row.get("finish_reason")).to_dict()
    wanted = row["expect"].get("metrics", {})
    verdict["metrics"] = {name: round(verdict["metrics"][name], 4) for name in wanted}
    return {name: verdict[name] for name in row["expect"]}


@pytest.mark.parametrize("row", CASES, ids=lambda row: f"{row['puzzle']}: {row['name']}")
def test_case(row):
    assert graded(row) == row["expect"]


@pytest.mark.parametrize("name", ["hanoi", "game24", "countdown", "crossword"])
def test_real_replies_grade_as_labelled(name):
    rows = corpus(name)
    assert rows
    assert [line for line, row in enumerate(rows, 1) if graded(row) != row["expect"]] == []


def test_real_thinking_holds_candidates_in_order():
    traces = [
        unseen.analyze_trace(unseen.load("hanoi", row["instance"]), row["thinking"])
        for row in corpus("hanoi")
        if row.get("thinking")
    ]
    for trace in traces:
        positions = [candidate.position for candidate in trace]
        assert positions == sorted(positions)
        assert all(0 <= position <= 1 for position in positions)
    assert {candidate.verdict.solved for trace in traces for candidate in trace} == {True, False}
