"""A closing bracket too many is a slip, unless it closes a longer list."""

import json

import pytest

import unseen
from tests.support.plans import PLANS


def verdict(puzzle, form):
    instance, moves = PLANS[puzzle][:2]
    plan = json.dumps(moves)
    reply = form.replace("ALL", plan).replace("ROWS", plan[1:-1])
    reply = reply.replace("ONE", json.dumps(moves[0]))
    return unseen.verify(unseen.load(puzzle, instance), reply)


@pytest.mark.parametrize("puzzle", PLANS)
@pytest.mark.parametrize(
    "form",
    [
        "moves = ALL]",
        "moves = ALL]]]",
        "moves = ALL ]",
        "```python\nmoves = ALL\n]\n```\nThat is all [1].",
        "moves = ALL\r\n]\r\n",
        "**moves = ALL]**",
        "moves = ALL].",
        "moves = ALL\uff3d",
        "ALL]",
        "As [1] shows, this works:\n\nALL]",
        "<answer>ALL]</answer>",
        '{"moves": ALL]}',
        "moves = ROWS]",
        "moves = [ONE, ONE]]\nNo:\nmoves = ALL]",
        "moves = [ONE, ONE,\n\nLet me restart.\nmoves = ALL]",
    ],
)
def test_brackets_that_close_nothing_are_passed_over(puzzle, form):
    assert verdict(puzzle, form) == verdict(puzzle, "moves = ALL")


@pytest.mark.parametrize("puzzle", PLANS)
@pytest.mark.parametrize(
    "form",
    [
        "moves = [ALL]",
        "moves = [ALL]]",
        "moves = ALL], ONE]",
        "moves = ALL]\n],\nONE]",
        "moves = ALL] + [ONE]",
        "moves = ALL] * 2",
        "moves = ALL][::-1]",
        "moves = ALL], ...",
        "moves = ALL]; moves.pop()",
        "moves = [ONE] + ALL]",
        "moves = ROWS], ONE]",
        "[oops, ALL]",
        "[oops\n\nALL]",
        "[ONE,\n\nand then\n\nALL]",
        "[ONE,\n\nand then\n\nROWS]",
        "[ONE], ROWS]",
        "ONE, ALL]",
    ],
)
def test_part_of_a_longer_list_never_passes(puzzle, form):
    assert not verdict(puzzle, form).solved


@pytest.mark.parametrize("puzzle", PLANS)
def test_a_wrong_plan_fails_for_its_own_reason(puzzle):
    slipped, clean = (verdict(puzzle, "moves = [ONE]" + end) for end in ("]", ""))
    assert (slipped.outcome, slipped.to_dict()) == ("wrong", clean.to_dict())
