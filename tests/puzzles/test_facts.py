"""What each puzzle declares in the catalogue is true of its items."""

import pytest

import unseen
from unseen import _core
from unseen._catalog import facts

pytestmark = pytest.mark.parametrize("puzzle", unseen.catalog(), ids=lambda puzzle: puzzle.name)


def test_declared_facts_match_an_item(puzzle):
    declared = facts(puzzle.name)
    (item,) = unseen.generate(puzzle.name, 5, seed=0)
    reply = unseen.solve(item).text
    (top,) = unseen.generate(puzzle.name, puzzle.levels[-1], seed=0)
    assert declared.planted == (_core.planted(top) is not None)
    assert declared.has_move_limit == (_core.move_limit(item) is not None)
    if declared.progress_metric:
        assert unseen.verify(item, reply).metrics[declared.progress_metric] == 1
    if declared.length_parameter:
        (pinned,) = unseen.generate(puzzle.name, 5, **{declared.length_parameter: 7})
        assert pinned.optimal_length == 7
    tables = [it.name for it in puzzle.parameters if it.kind == "table"]
    assert tables == [declared.private_table] * bool(declared.private_table)


def test_an_item_may_be_impossible_exactly_when_its_prompt_says_so(puzzle):
    shares = [{it.name: 0.5} for it in puzzle.parameters if it.kind == "share"]
    for parameters in [{}, *shares]:
        (item,) = unseen.generate(puzzle.name, 5, seed=0, **parameters)
        assert _core.may_be_impossible(item) == ("may have no solution" in item.prompt)
        assert _core.reveals_part(item) == ("pattern" in item.instance)
