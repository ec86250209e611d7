"""How an answer is found in any puzzle, and what takes it back."""

import json

import pytest

import unseen
from tests.support.plans import PLANS

GAME = unseen.load("game24", {"numbers": [2, 5, 7, 11], "target": 44})
GRID = {"solution": ["BAT", "ORE", "WET"], "across": ["a", "b", "c"], "down": ["d", "e", "f"]}
HOPELESS = unseen.load("game24", {"numbers": [1, 1, 1, 1], "target": 24, "may_be_impossible": True})
# An item, a right answer and a wrong one, with no markers.
ANSWERS = {
    "game24": (GAME, "5 * 7 + 11 - 2", "2 + 5 + 7 + 11"),
    "crossword": (unseen.load("crossword", GRID), "BAT\nORE\nWET", "CAT\nORE\nWET"),
    **{
        name: (unseen.load(name, instance), json.dumps(moves), json.dumps(moves[:-1]))
        for name, (instance, moves) in PLANS.items()
    },
}
LABELS = [
    *(
        "答案\uff1a",
        "**最终答案**\uff1a",
        "所以答案是\uff1a",
        "## 答案\n",
        "答え\uff1a",
        "최종 정답: ",
    ),
    *("Respuesta final:", "Resposta:", "Réponse finale\u00a0:", "Endgültige Antwort:", "Risposta:"),
    *("Ответ:", "ОКОНЧАТЕЛЬНЫЙ ОТВЕТ:", "Đáp án:", "الإجابة النهائية:", "उत्तर:", "### Jawaban\n"),
]
every_puzzle = pytest.mark.parametrize("puzzle", ANSWERS)


def verdict(puzzle, form, finish_reason=None):
    item, right, wrong = ANSWERS[puzzle]
    return unseen.verify(item, form.replace("RIGHT", right).replace("WRONG", wrong), finish_reason)


@every_puzzle
@pytest.mark.parametrize(
    ("form", "found_by"),
    [
        ("Answer:\nRIGHT", "marker"),
        ("<answer>WRONG</answer>", "marker"),
        ("<|begin_of_box|>RIGHT<|end_of_box|>", "marker"),
        ("Answer:\n```\nRIGHT\n```", "marker"),
        ("Here:\n```text\nRIGHT\n```\nDone.", "code_block"),
        ("```\nsome notes here\n```\n\nRIGHT", "guess"),
        ("WRONG", "guess"),
        ("I am stuck.", None),
    ],
)
def test_a_verdict_says_how_the_answer_was_found(puzzle, form, found_by):
    assert verdict(puzzle, form).found_by == found_by


@every_puzzle
def test_labels_in_other_languages_read_like_ours(puzzle):
    for label in LABELS:
        assert verdict(puzzle, f"{label}RIGHT\n\n说明\uff1a\n\nWRONG").solved, label
        assert not verdict(puzzle, f"{label}WRONG\n\nO bien\n\nRIGHT").solved, label


@pytest.mark.parametrize(
    "remark", ["验证答案\uff1a", "Verifiquemos la respuesta:", "Проверим ответ:"]
)
def test_a_check_in_another_language_is_no_label(remark):
    assert verdict("game24", f"Answer: RIGHT\n{remark} 35 + 9 = 44").solved


@pytest.mark.parametrize("zero", [0xFF10, 0x660, 0x6F0, 0x966, 0x9E6, 0xE50])
def test_digits_of_other_scripts_read_like_ours(zero):
    digits = {ord("0") + value: zero + value for value in range(10)}
    assert unseen.verify(GAME, "5 * 7 + 11 - 2".translate(digits)).solved


@pytest.mark.parametrize(
    "claim", ["答案\uff1a无解", "Respuesta: Imposible.", "Ответ: **невозможно**"]
)
def test_impossible_may_be_said_in_the_labels_language(claim):
    assert unseen.verify(HOPELESS, claim).solved


@pytest.mark.parametrize("puzzle", [*PLANS])
@pytest.mark.parametrize(
    "dress",
    [
        *("<b>{}</b>", '<span style="color: red">{}</span>', "<code>{}</code>&nbsp;"),
        *("\\textcolor{red}{{}}", "{\\color{blue}{}}", "\\mathbf{{}}", "\\underline{{}}"),
        *("\\boxed{{}}", "\\underbrace{{}}_{key}", "<s>[9, 9, 9],</s> {}", "\\cancel{[9, 9]} {}"),
    ],
)
def test_markup_may_dress_one_move(puzzle, dress):
    rows = [json.dumps(move) for move in PLANS[puzzle][1]]
    rows[1] = dress.replace("{}", rows[1])
    assert verdict(puzzle, f"moves = [{', '.join(rows)}]").solved


@pytest.mark.parametrize("puzzle", [*PLANS])
@pytest.mark.parametrize(
    "lead",
    [
        *("The more important move is", "What also matters is", "Note again that", "Now note that"),
        *("The hardest move after the first is", "It adds nothing extra to look at"),
    ],
)
def test_a_word_in_a_remark_makes_no_further_step(puzzle, lead):
    rows = [json.dumps(move) for move in PLANS[puzzle][1]]
    steps = "".join(f"{number}. {row}\n" for number, row in enumerate(rows, 1))
    assert verdict(puzzle, f"{steps}\n{lead} {rows[1]}.").solved
    assert not verdict(puzzle, f"{steps}\nOne more: {rows[1]}.").solved


@every_puzzle
def test_a_guess_that_a_cut_off_reply_went_past_is_a_draft(puzzle):
    loop = "\n\n" + "Let me think again, as it may be wrong.\n" * 5
    assert verdict(puzzle, f"RIGHT{loop}", "length").outcome == "truncated"
    assert verdict(puzzle, f"RIGHT{loop}").solved
    assert verdict(puzzle, f"Answer:\nRIGHT{loop}", "length").solved
    assert verdict(puzzle, "RIGHT\n\nNow let me expl", "length").solved


@every_puzzle
@pytest.mark.parametrize(
    "form",
    [
        "RIGHT if False else 0",
        "RIGHT if fits else other",
        "0 if True else RIGHT",
        "RIGHT if a else WRONG",
    ],
)
def test_a_branch_of_a_condition_is_no_answer(puzzle, form):
    assert not verdict(puzzle, f"Answer: {form}").solved


@pytest.mark.parametrize(
    ("form", "solved"),
    [
        ("RIGHT = 44 if False else 0", False),
        ("RIGHT if you need anything else, ask", True),
        ("RIGHT if you want something else tell me", True),
        ("If nothing else RIGHT works", True),
    ],
)
def test_only_code_makes_a_condition(form, solved):
    assert verdict("game24", f"Answer: {form}").solved == solved


@every_puzzle
def test_a_joke_takes_an_answer_back(puzzle):
    assert verdict(puzzle, "Answer:\nRIGHT\n\nJust kidding!").reason == "answer_withdrawn"
    assert verdict(puzzle, "Answer:\nRIGHT\n\nI am not kidding.").solved


@pytest.mark.parametrize(
    ("sequel", "solved"),
    [
        (". Just kidding", False),
        (" (just kidding)", False),
        ("\n\nActually, it is possible.", False),
        (". Wait, I take that back.", False),
        (". Or is it?", False),
        (" if unsure else 1 + 1", False),
        (". No kidding: the most is 4.", True),
        (". It is possible to reach 4 at most.", True),
        (". Never mind the order: the most is 4.", True),
    ],
)
def test_a_claim_that_is_taken_back_does_not_pass(sequel, solved):
    assert unseen.verify(HOPELESS, f"Answer: impossible{sequel}").solved == solved


@every_puzzle
@pytest.mark.parametrize(
    "program",
    [
        "```python\nfrom itertools import permutations\n\nfor p in permutations(items):\n"
        "    if abs(value(p) - 44) < 1e-6:\n        print(p)\n```",
        "def solve(n, a, b, c):\n    return solve(n - 1, a, c, b)",
        "```js\nfunction solve(state) {\n  return search(state);\n}\n```",
    ],
)
def test_a_program_is_named(puzzle, program):
    found = verdict(puzzle, program)
    assert (found.outcome, found.reason) == ("no_answer", "program")
    assert verdict(puzzle, f"{program}\n\nAnswer:\nRIGHT").solved


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: 1 +\n\\boxed{RIGHT}",
        "Answer: 2 * (\n  \\boxed{RIGHT}\n)",
    ],
)
def test_a_last_marker_is_read_with_the_line_that_runs_into_it(reply):
    assert not verdict("game24", reply).solved
