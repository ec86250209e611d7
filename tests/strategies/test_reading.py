import pytest
from hypothesis import given
from hypothesis import strategies as st

import unseen
from unseen.models.base import Completion
from unseen.strategies import reading

HANOI = unseen.generate("hanoi", level=3, count=1, variant="classic")[0]


def cut_off(text):
    return Completion(text, finish_reason="length")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sure", "sure"),
        ("Likely.", "likely"),
        ("**IMPOSSIBLE**", "impossible"),
        ("ｓｕｒｅ", "sure"),
        ("10 + 14 = 24\nsure", "sure"),
        ("1 3 3 are all too small\r\nimpossible\r\n", "impossible"),
        ("It looks impossible at first, but 6 * 4 works.\n\n**Verdict:** Sure", "sure"),
        ("### Verdict\n`likely`", "likely"),
        ("The verdict is: \\boxed{\\text{impossible}}", "impossible"),
        ('{"reason": "I am sure of it", "verdict": "impossible"}', "impossible"),
        ("Verdict: likely\n\nI am not sure, but it isn't impossible.", "likely"),
        ("Verdict: sure\nWait, no.\nVerdict: impossible", "impossible"),
        ("<think>Verdict: impossible</think>sure", "sure"),
        ("Verdict: impossible</think>\nlikely", "likely"),
        ("<answer>sure</answer>", "sure"),
        ("Sure! Let me look. The numbers are too big, so it is impossible.", "impossible"),
        ("Impossible: the numbers are too small to reach 24.", "impossible"),
        ("So it is impossible to reach 24 from here.", "impossible"),
        ("I'm not sure.", "likely"),
        ("It is not impossible.", "likely"),
        ("That is not possible", "impossible"),
        ("Verdict: unlikely", "impossible"),
        ("Verdict (sure/likely/impossible): likely", "likely"),
        ("Sure, I can help with that puzzle.", None),
        ("Let me make sure.", None),
        ("We measure the pressure", None),
        ('End with "Verdict: X", where X is sure, likely or impossible.', None),
        ("Verdict: sure, likely, or impossible", None),
        ("<think>It is impossible", None),
        ("", None),
    ],
)
def test_a_judgement(text, expected):
    assert reading.judgement(Completion(text)) == expected


def test_reasoning_that_was_cut_off_is_no_judgement():
    assert reading.judgement(cut_off("Using 3 first is impossible")) is None
    assert reading.judgement(cut_off("Verdict: impossible, because the")) == "impossible"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Best: 2", 1),
        ("Choice 1 rambles. Choice 5 is fine.\n**Best:** Choice 3.", 2),
        ("The best choice is 4.", 3),
        ("Best: 1\nOn reflection:\nBest: #5", 4),
        ("I vote for option 2", 1),
        ("Choice 3 is the most coherent.", 2),
        ("<think>Best: 1</think>\n2", 1),
        ("Best: 2\n\nSecond best: 3", 1),
        ("Best: 2 (I would not pick 1)", 1),
        ("Best: 6", None),
        ("Best: 0", None),
        ("Best: 2.5", None),
        ("Best: N", None),
        ("Choice 1 has 4 paragraphs and", None),
    ],
)
def test_a_vote(text, expected):
    assert reading.vote(Completion(text), 5) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rating: 7", 7),
        ("Its 4 paragraphs drift.\n\n**Rating:** 6.5/10", 6.5),
        ("Thus the coherency score is 8", 8),
        ("On a scale of 1 to 10, I'd give it 3 out of 10.", 3),
        ("Rating (1-10): 9", 9),
        ("10", 10),
        ("Rating: 8\nA score of 10 would need better transitions.", 8),
        ("Rating: 11", None),
        ("Rating: 0", None),
        ("Rating: 1000000", None),
        ("It has 4 paragraphs.", None),
    ],
)
def test_a_rating(text, expected):
    assert reading.rating(Completion(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("All fine.\n**Verdict: Correct.**", True),
        ("Verdict: incorrect", False),
        ("Verdict: not correct", False),
        ("The correct move differs.", False),
    ],
)
def test_an_approval(text, expected):
    assert reading.approves(Completion(text)) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[1, 0, 2] (certain)\n[1, 0, 1]", [("[1, 0, 2]", 1), ("[1, 0, 1]", 0.1)]),
        (
            "1. **[1,0,2]** - High\r\n2. `[1,0,1]` (Medium)",
            [("[1, 0, 2]", 0.5), ("[1, 0, 1]", 0.2)],
        ),
        ("Not [2, 0, 1] yet.\n[3, 0, 1]\n**Steps:**\n[1, 0, 2] (high)", [("[1, 0, 2]", 0.5)]),
        ("Steps: [1, 0, 2]", [("[1, 0, 2]", 0.1)]),
        ("Steps:\n[1, 0, 2]\nNext steps: we shall see.", [("[1, 0, 2]", 0.1)]),
        ("<think>\n[1, 0, 1]\n</think>\n[1, 0, 2]", [("[1, 0, 2]", 0.1)]),
        ("Write each move as [disk, from, to].", []),
    ],
)
def test_steps(text, expected):
    assert reading.steps(HANOI, Completion(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Steps:\n[1, 0, 2]\n[2, 0, 1]\n[1, 2",
        "moves = [[1, 0, 2], [2, 0, 1], [1, 2",
        "moves = [\n  [1, 0, 2],\n  [2, 0, 1],\n  [1, 2",
        "Move disk 1 from peg 0 to peg 2\nMove disk 2 from peg 0 to peg 1\nMove disk 1 from 2 to 1",
    ],
)
def test_a_cut_off_reply_gives_the_steps_that_were_finished(text):
    assert [step for step, _ in reading.steps(HANOI, cut_off(text))] == ["[1, 0, 2]", "[2, 0, 1]"]


PIECES = ["Verdict", "sure", "Best:", "Steps:", "[1, 0, 2]", "\n", "\r", "\0", "\ud800", "\u2028"]


@given(st.lists(st.sampled_from([*PIECES, "<think>", "9" * 50, "["]) | st.text()), st.booleans())
def test_no_text_raises(pieces, was_cut_off):
    reply = (cut_off if was_cut_off else Completion)("".join(pieces))
    assert reading.judgement(reply) in ("sure", "likely", "impossible", None)
    assert reading.vote(reply, 2) in (0, 1, None)
    assert 1 <= (reading.rating(reply) or 1) <= 10
    assert all(0 < confidence <= 1 for _, confidence in reading.steps(HANOI, reply))
