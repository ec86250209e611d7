"""Prose under a list of moves may add a step, quote one, or show a position."""

import json

import pytest

import unseen
from tests.support.plans import PLANS, moves_of

LINES = ["{row}", "{number}. {row}", "- {row}"]


def lines(form, moves):
    rows = enumerate(map(json.dumps, moves), 1)
    return "\n".join(form.format(number=number, row=row) for number, row in rows)


@pytest.mark.parametrize("puzzle", PLANS)
@pytest.mark.parametrize("form", LINES)
@pytest.mark.parametrize(
    "remark",
    [
        "The key move is {1}, which opens things up.",
        "For example, {0} is the first move, and then {1} follows.",
        "Note that {0} must come early.\nThis is why {1} is legal.",
        "The last move, {last}, reaches the goal.",
    ],
)
def test_a_remark_that_quotes_a_step_adds_none(puzzle, form, remark):
    def verdicts(moves):
        quotes = remark.format(*map(json.dumps, moves), last=json.dumps(moves[-1]))
        item = unseen.load(puzzle, PLANS[puzzle][0])
        return [unseen.verify(item, lines(form, moves) + it) for it in ("", f"\n\n{quotes}")]

    plain, remarked = verdicts(PLANS[puzzle][1])
    assert plain.solved
    assert remarked == plain
    plain, remarked = verdicts(PLANS[puzzle][1][:-1])
    assert not plain.solved
    assert remarked == plain


def test_a_remark_may_quote_a_sentence():
    instance, moves = PLANS["hanoi"]
    steps = "".join("{}. Move {} from {} to {}\n".format(n, *it) for n, it in enumerate(moves, 1))
    reply = f"{steps}The trick is to move disk 1 from 0 to 1 first."
    assert unseen.verify(unseen.load("hanoi", instance), reply).solved


@pytest.mark.parametrize("form", LINES)
@pytest.mark.parametrize(
    "lead", ["To finish, do", "The last move is", "That leaves only", "With the peg free we play"]
)
def test_prose_that_goes_on_adds_its_step_even_if_that_came_before(form, lead):
    (item,) = unseen.generate("hanoi", 3, variant="classic")
    *moves, last = moves_of(item)
    assert last in moves
    assert unseen.verify(item, f"{lines(form, moves)}\n\n{lead} {last}.").solved
    extra = unseen.verify(item, f"{lines(form, [*moves, last])}\n\n{lead} {moves[1]}.")
    assert extra.first_error == 8


def test_a_step_in_prose_counts_where_the_list_goes_on_after_it():
    (item,) = unseen.generate("hanoi", 3, variant="classic")
    moves = moves_of(item)
    again = f"{lines('{row}', moves)}\n\nConsider {moves[0]}\n[1, 2, 0]\n[1, 0, 2]"
    assert unseen.verify(item, again).first_error == 8
    apart = "\n\n".join(map(str, moves[:-1]))
    assert unseen.verify(item, f"{apart}\n\nWith the tower almost built, {moves[-1]}.").solved


@pytest.mark.parametrize("lead", ["Peg 2:", "Peg 2 now holds", "So the pegs are [], [],"])
def test_a_position_under_a_list_is_no_step(lead):
    (item,) = unseen.generate("hanoi", 3, variant="classic")
    assert unseen.verify(item, f"{lines('{row}', moves_of(item))}\n\n{lead} [3, 2, 1]").solved
