"""For every move puzzle: presentation changes no verdict, and a fragment never passes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unseen

LOW_LEVELS = {puzzle.name: max(3, puzzle.levels[0]) for puzzle in unseen.catalog()}
MOVE_PUZZLES = [
    name
    for name, level in LOW_LEVELS.items()
    if "moves = [" in unseen.generate(name, level, seed=0)[0].prompt
]
FULL_WIDTH = {code: code + 0xFEE0 for code in b"0123456789[](),="}
FRAMES = [
    "{}",
    "moves = {}",
    "**Moves** = {}",
    '{{"moves": {}}}',
    "<answer>\n{}\n</answer>",
    "Final answer: {}",
    "$$\\boxed{{{}}}$$",
    "```python\nmoves = {}\n```",
    "So the plan is {}, as required.",
]
BEFORE = ["", "Let me see (carefully).\n\n", "<think>moves = [[1, 1, 1]]</think>", "hmm</think>\n"]
AFTER = ["", "\n\nHope this helps [1][2]!", "\n\nmoves = []", "\n\nFormat: [[name, from, to], ...]"]


@st.composite
def dressed(draw, moves):
    quotes = draw(st.sampled_from(["  ", '""', "''", "“”", "‘’"]))
    comma = draw(st.sampled_from([",", ", ", " ,\u00a0"]))
    rows = [
        comma.join(str(it) if isinstance(it, int) else it.join(quotes) for it in move)
        for move in moves
    ]
    if draw(st.booleans()):
        row = draw(st.sampled_from(["[{}]", "({})", "[ {}, ]"]))
        between = draw(st.sampled_from([",", ", ", ",\n    ", ",  # next\n", ", /* ok */ "]))
        listed = between.join(map(row.format, rows)) + draw(st.sampled_from(["", ",", ",\n"]))
        text = draw(st.sampled_from(FRAMES)).format(f"[{listed}]")
    else:
        line = draw(st.sampled_from(["{1}", "{0}. [{1}]", "- ({1})", "Step {0}: {1}"]))
        lines = "\n".join(line.format(*numbered) for numbered in enumerate(rows, 1))
        text = draw(st.sampled_from(["{}", "```\n{}\n```", "<answer>{}</answer>"])).format(lines)
    if draw(st.booleans()):
        text = text.translate(FULL_WIDTH)
    text = draw(st.sampled_from(BEFORE)) + text + draw(st.sampled_from(AFTER))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


def solved_item(puzzle, seed):
    item = unseen.generate(puzzle, LOW_LEVELS[puzzle], seed=seed)[0]
    return item, json.loads(unseen.solve(item).text.removeprefix("moves = "))


@pytest.mark.parametrize("puzzle", MOVE_PUZZLES)
@given(seed=st.integers(0, 99), data=st.data())
def test_a_dressed_solution_stays_solved(puzzle, seed, data):
    item, moves = solved_item(puzzle, seed)
    assert unseen.verify(item, data.draw(dressed(moves))).solved


@pytest.mark.parametrize("puzzle", MOVE_PUZZLES)
@given(seed=st.integers(0, 99), data=st.data())
def test_a_damaged_plan_fails_alike_however_it_is_dressed(puzzle, seed, data):
    item, moves = solved_item(puzzle, seed)
    moves.insert(data.draw(st.integers(0, len(moves))), data.draw(st.sampled_from(moves)))
    plain = unseen.verify(item, json.dumps({"moves": moves}))
    assert unseen.verify(item, data.draw(dressed(moves))) == plain


@pytest.mark.parametrize("puzzle", MOVE_PUZZLES)
@given(seed=st.integers(0, 99), data=st.data())
def test_a_solution_with_an_unreadable_move_anywhere_fails(puzzle, seed, data):
    item, moves = solved_item(puzzle, seed)
    # In operators, a row of numbers alone shows the numbers that are left. In any puzzle, the
    # bare line "7, P" is a numbered remark.
    unreadable = ["P", 7] if puzzle == "operators" else [7, 7]
    moves.insert(data.draw(st.integers(0, len(moves))), unreadable)
    assert not unseen.verify(item, data.draw(dressed(moves))).solved
