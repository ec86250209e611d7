"""How replies to the Game of 24 are read: every form is forgiven, and no fragment is accepted."""

import pytest

import unseen
from unseen import _core

ITEM = unseen.load("game24", {"numbers": [4, 7, 8, 8], "target": 24})
RIGHT = "(7 - 8 / 8) * 4"
WRONG = "4 + 7 + 8 + 8"


def verdict(reply, item=ITEM, **options):
    return unseen.verify(item, reply.replace("RIGHT", RIGHT).replace("WRONG", WRONG), **options)


SPELLINGS = [
    "(7-8/8)*4",
    "4*(7-8/8)",
    "(7 \u2212 8 ÷ 8) \u00d7 4",
    "\uff08\uff17\uff0d\uff18\uff0f\uff18\uff09\uff0a\uff14",
    "(7 \u2013 8/8) · 4",
    "(7 - 8/8) • 4",
    "(7 - 8/8) x 4",
    "(7-8/8)x4",
    "4X(7-8/8)",
    "4(7 - 8/8)",
    "(7 - 8/8)4",
    "(7 - 8/8)(4)",
    "(4) * (7 - 8/8)",
    "[7 - (8/8)] * 4",
    "{7 - [8/8]} * [4]",
    "(7 - 8 : 8) * 4",
    "-(8/8 - 7) * 4",
    "-4 * (8/8 - 7)",
    "(8/8 - 7) * -4",
    "(7 + -8/8) * (+4)",
    "(7 minus 8 divided by 8) times 4",
    "((((7) - ((8) / 8)) * 4))",
    r"(7 - 8/8) \* 4",
    r"\left(7 - \frac{8}{8}\right) \times 4",
    r"\Bigl(7-\dfrac88\Bigr)\cdot4",
    r"4\,\left[7 - \tfrac {8} {8}\right]",
    r"\left\{7 - {8 \over 8}\right\} \! \times \; 4",
    r"4(7-\frac{8}8)",
    r"\underbrace{(7 - 8/8)}_{=6} \times 4",
    r"\mathbf{(7 - 8 \div 8)} \times \text{4}",
    r"\textcolor{red}{4} \text{ times } (7 - 8/8)",
    r"\\left(7 - \\frac{8}{8}\\right) \\times 4",
    r"(7 \u2212 8 \u00f7 8) \u00d7 4",
    "(7 - 8/8) *\n4",
    "(**7** - **8** / **8**) * **4**",
]

SETTINGS = [
    "RIGHT",
    "RIGHT.",
    "RIGHT = 24",
    "RIGHT = 25",
    "RIGHT = 24!",
    "RIGHT == 24.0",
    "RIGHT = ?",
    "24 = RIGHT",
    "24 (RIGHT)",
    "**24** (RIGHT)",
    "~~WRONG~~ RIGHT",
    "RIGHT ~~WRONG~~",
    "24 = 6 * 4 = RIGHT",
    "RIGHT = (7 - 1) * 4 = 6*4 = 24",
    "RIGHT\n= 6 * 4\n= 24",
    "RIGHT → 24",
    "RIGHT equals 24",
    "*RIGHT*",
    "**RIGHT**",
    "**RIGHT**!",
    "**RIGHT** = 24",
    "**RIGHT** (which is 24)",
    "***RIGHT = 24***",
    "__RIGHT__",
    "`RIGHT`",
    "“RIGHT”",
    "<RIGHT>",
    "<b>RIGHT</b>",
    "$RIGHT$",
    "$$RIGHT = 24$$",
    r"\( RIGHT \)",
    "\\[\nRIGHT\n\\]",
    r"\boxed{RIGHT}",
    "\\boxed{\nRIGHT = 24\n}",
    r"RIGHT = \boxed{24}",
    r"\boxed{\text{RIGHT}}",
    "\\begin{align*}\nRIGHT &= 6 \\times 4 \\\\\n&= 24\n\\end{align*}",
    "```\nRIGHT\n```",
    "```python\nresult = RIGHT  # 24\n```",
    "RIGHT // gives 24",
    "RIGHT ✓",
    "RIGHT [1]",
    "RIGHT[1][2]",
    "RIGHT...",
    "RIGHT - this uses every number",
    "RIGHT — done",
    "RIGHT (it works)!",
    "RIGHT *(each used once)*",
    "RIGHT - a neat one",
    "RIGHT /* checked */",
    "RIGHT % checked",
    "RIGHT (4 7 8 8)",
    "RIGHT (4 numbers, each used once)",
    "RIGHT (8/8 = 1, 7 - 1 = 6)",
    "RIGHT = 24 (left: 24)",
    "RIGHT, since 8/8 = 1 and 7 - 1 = 6",
    "RIGHT<|im_end|>",
    "The expression RIGHT makes 24.",
    "One way (there are others) is RIGHT, I think.",
    "It can be done (try RIGHT).",
    "It can be done (RIGHT works).",
    "Using 4, 7, 8, 8: RIGHT",
    "Using 4,7,8,8: RIGHT",
    "Since 8/8 = 1 and 7 - 1 = 6, we get RIGHT = 24.",
    "Solution - RIGHT",
    "Option 1 - RIGHT",
    "x = RIGHT",
    "答案是RIGHT。",
    "\n- RIGHT",
    "\n* RIGHT",
    "\n+ **RIGHT**",
    "\n1. RIGHT",
    "\n2) RIGHT",
    "\n(1) RIGHT",
    "\na) RIGHT",
    "\n> RIGHT",
    "\n---\nRIGHT\n---",
    "\n| expression | value |\n|---|---|\n| RIGHT | 24 |",
    "RIGHT\n\nCheck:\n- 8 / 8 = 1\n- 7 - 1 = 6\n- (7 - 1) * 4 = 24",
    "RIGHT\n\nNumbers used:\n- 4\n- 7\n- 8\n- 8",
    "RIGHT\n8/8 = 1 (left: 1 4 7)\n7 - 1 = 6 (left: 4 6)\n4 * 6 = 24 (left: 24)",
    "8/8 = 1\n7 - 1 = 6\n6 * 4 = 24\nSo RIGHT = 24",
    "RIGHT\nAnswer: <expression>",
    "RIGHT\nAnswer: (a + b) * (c - d) = 24",
    "RIGHT\nAnswer: 24",
]

MARKERS = [
    "%s",
    "Answer: %s",
    "ANSWER:%s",
    "**Answer:** %s",
    "**Final answer**:\n\n%s",
    "### Answer\r\n%s\r\n",
    "<answer>%s</answer>",
    "WRONG = 27 fails.\nAnswer: %s\n\nHope this helps!",
    "<think>Answer: WRONG</think>%s",
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_passes_in_every_setting(spelling):
    replies = [marker % setting for marker in MARKERS for setting in SETTINGS]
    replies = [reply.replace("RIGHT", spelling) for reply in replies]
    assert [reply for reply in replies if not verdict(reply).solved] == []


FRAGMENTS = [
    *(f"{name}(RIGHT)" for name in ["sqrt", "abs", "f", "math.floor", "√", r"\sqrt", "sqrt "]),
    *(f"({RIGHT}){tail}" for tail in ["^2", "**2", " ** 2", " **2", "²", "!", "^{1}", ".sqrt()"]),
    *(f"RIGHT{tail}" for tail in ["!", ".5", ",000", ",5", "e1", "y", "(y)", "0", "°", "½"]),
    *(f"RIGHT {op} 5" for op in ["%", "//", "mod", "<<", "&", "|", "±", ":", r"\bmod", "plus"]),
    *(f"RIGHT {op} {term}" for op in "+-*/x" for term in ["y", "pi", "one", "π", "f(2)", "0"]),
    *(f"{term} {op} RIGHT" for op in "+-*/x" for term in ["y", "pi", "two", "2.5", "1,000"]),
    *(f"{term}RIGHT" for term in ["2.5*", "y*", "y-", "y**", "2^", "2", "y", "-", ".5", "(", "π"]),
    *(f"RIGHT {denial} 24" for denial in ["≠", "!=", r"\neq", "<", "is not", "doesn't equal"]),
    "24 ≠ RIGHT",
    "24(RIGHT)",
    "25 (RIGHT)",
    "24 (RIGHT) / 24",
    "24 RIGHT",
    "2 * 24 (RIGHT)",
    "RIGHT)",
    "(RIGHT = 24",
    "(RIGHT]",
    "RIGHT +",
    "RIGHT + ...",
    "RIGHT + foo",
    "RIGHT**y",
    "RIGHT // y",
    "y // RIGHT",
    "RIGHT % y",
    "RIGHT + a",
    "RIGHT./2",
    "RIGHT squared",
    "RIGHT plus one",
    "RIGHT to the power of 2",
    "RIGHT<sup>2</sup>",
    "RIGHT 5",
    "RIGHT\n+ 5",
    "RIGHT +\n5",
    "the square root of RIGHT",
    "half of RIGHT",
    "|RIGHT|",
    "⌊RIGHT⌋",
    r"\lfloor RIGHT \rfloor",
    r"\sqrt{RIGHT}",
    r"\sqrt[3]{RIGHT}",
    r"\frac{RIGHT}{y}",
    r"\frac{y}{RIGHT}",
    r"\boxed{RIGHT}^2",
    r"\boxed{RIGHT = 24} + 1",
    "2^{RIGHT}",
    "max(RIGHT, 1)",
    "max(1, RIGHT)",
    "max(1, RIGHT, 2)",
    "2 * (so RIGHT)",
    "`RIGHT` + 1",
    "$RIGHT$^2",
    "**RIGHT** * 2",
    "print(RIGHT)",
]


@pytest.mark.parametrize("marker", ["So %s", *MARKERS[1:]])
def test_no_fragment_of_a_longer_expression_passes(marker):
    assert [reply for reply in FRAGMENTS if verdict(marker % reply).solved] == []


def test_the_standard_form_of_a_fragment_fails_too():
    replies = [f"Answer: {reply}".replace("RIGHT", RIGHT) for reply in FRAGMENTS]
    written = filter(None, (_core.canonical_answer(ITEM, reply) for reply in replies))
    assert [reply for reply in written if verdict(reply).solved] == []


@pytest.mark.parametrize(
    "reply",
    [
        '{"answer": "RIGHT"}',
        '{"answer":"RIGHT = 24","rejected":"WRONG"}',
        '{\n  "notes": "WRONG fails :(",\n\n  "answer": "RIGHT"\n}',
        '{"answer": {"expression": "RIGHT", "value": 24}}',
        '{"answer": ["RIGHT"]}',
        r'{"text": "Let me see.\nAnswer: RIGHT\n"}',
        r"\text{Answer: } RIGHT",
        "**Answer: RIGHT**",
        "Answer:- RIGHT",
        "Answer: (7 - 8/8)\n* 4 = 24",
        "Answer: the expression is:\nRIGHT\nNot WRONG.",
        "Answer: RIGHT\nWRONG",
        "Answer: RIGHT. WRONG is too large.",
        "Answer: RIGHT, whereas WRONG is too large",
        "Answer: RIGHT or 4 * (7 - 8/8)",
        "Answer: WRONG\nAnswer: RIGHT",
        "Answer: RIGHT\nAnswer: (7 - ...) * 4",
        "Answer: RIGHT\nAnswer: (4 + 7 + ",
        r"\boxed{WRONG} \boxed{RIGHT}",
        "<answer>RIGHT\n6 * 4 = 24</answer> not WRONG",
        "I tried WRONG, but RIGHT works.",
        "RIGHT\nWritten on 2031-01-02.",
        "(" * 100_000 + "RIGHT" + ")" * 100_000,
    ],
    ids=lambda reply: reply[:60],
)
def test_the_right_candidate_is_graded(reply):
    assert verdict(reply).solved


@pytest.mark.parametrize(
    ("reply", "outcome", "reason"),
    [
        ("RIGHT\nWRONG", "wrong", "wrong_value"),
        ("RIGHT\nNo: 1 * 2 * 3 * 4", "illegal", "number_not_dealt"),
        ("Answer: WRONG\nRIGHT", "wrong", "wrong_value"),
        ("Answer: WRONG = RIGHT", "wrong", "wrong_value"),
        ("Answer:\n1. RIGHT\n2. WRONG", "wrong", "wrong_value"),
        ("<answer>RIGHT\nWRONG</answer>", "wrong", "wrong_value"),
        ("Answer: RIGHT ≠ 24", "wrong", "answer_denied"),
        ("Answer: impossible, even with RIGHT", "wrong", "not_impossible"),
        ("RIGHT\nAnswer: 4 * 7", "illegal", "number_unused"),
        ("Answer: 4 * 4 + 8 * 8", "illegal", "number_reused"),
        ("Answer: 4 * 7 / (8 - 8)", "illegal", "division_by_zero"),
        ("Answer: 4^7 + 8 + 8", "illegal", "forbidden_operation"),
        ("Answer: 4.7 + 8 + 8", "illegal", "decimal_number"),
        ("Answer: (7 - 8/8) * 04", "illegal", "number_not_dealt"),
        (f"Answer: (7 - 8/8) * {2**32 + 4}", "illegal", "number_not_dealt"),
        (f"Answer: (7 - 8/8) * {2**128 + 4}", "illegal", "number_not_dealt"),
        ("Answer: RIGHT" + " * 1" * 100_000, "illegal", "number_not_dealt"),
        ("Answer: RIGHT or WRONG", "malformed", "several_answers"),
        ("Answer: WRONG, RIGHT", "malformed", "several_answers"),
        (r"\boxed{WRONG; RIGHT}", "malformed", "several_answers"),
        ("Answer: RIGHT\nAnswer: 4 + / 7", "malformed", "bad_expression"),
        ("Answer: (RIGHT\nDone.", "malformed", "bad_expression"),
        ("Answer: (7 - 8 / ...) * 4", "abbreviated", "steps_left_out"),
        ("Answer: (RIGHT", "truncated", "answer_not_closed"),
        ("Answer: (7 - 8 / 8) *", "truncated", "answer_not_closed"),
        (r"\boxed{RIGHT", "truncated", "answer_not_closed"),
        ("<think>RIGHT</think>", "no_answer", "no_answer"),
        ("Answer: 24", "no_answer", "no_answer"),
        ("4 * 6 = 24", "illegal", "number_not_dealt"),
        ("8 / 8 = 1\n7 - 1 = 6\n6 * 4 = 24", "no_answer", "no_answer"),
        ("8 + 8 = 16\n16 + 7 = 23\nAnswer: no solution found", "no_answer", "no_answer"),
        ("Answer: There is no solution, not even RIGHT", "wrong", "not_impossible"),
        ("WRONG = 27\nAnswer: Not possible.", "wrong", "not_impossible"),
        ("I only know the game with cards 1-13.", "no_answer", "no_answer"),
        ("for i in range(4):\n    total += cards[i + 1] ** 2 - 1", "no_answer", "program"),
    ],
    ids=lambda value: value[:60],
)
def test_failures_are_named(reply, outcome, reason):
    result = verdict(reply)
    assert (result.outcome, result.reason) == (outcome, reason)


def test_a_check_in_fractions_displaces_nothing():
    item = unseen.load("game24", {"numbers": [3, 3, 8, 8], "target": 24})
    assert verdict("8 / (3 - 8/3)\nAs 9/3 - 8/3 = 1/3 and 8 / (1/3) = 24.", item).solved


def test_thousands_may_have_commas():
    item = unseen.load("game24", {"numbers": [1000, 2, 3], "target": 2003})
    assert verdict("Answer: 1,000 * 2 + 3 = 2,003", item).solved


def test_the_first_error_counts_operations():
    result = verdict("Answer: (4 + 7) / (8 - 8)")
    assert (result.first_error, result.valid_steps) == (3, 2)
    assert verdict("Answer: 4 + 7").message == "the expression leaves out 8, 8"
    assert verdict("Answer: 4 * 7 / 8 + 8").message == "the expression equals 23/2, not 24"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("8 / 8 = 1 (left: 1 4 7)\n4 * 7 = 28 (left: 1 28)", 2),
        ("1. 8 / 8 = 1\n2. 7 - 1 = 6\n3. 6 + 4 = 10", 3),
        ("First 8 * 8 = 64, then 64 + 7 = 71.", 1),
        ("8 / 8 = 1\n7 - 1 = 6\n6 * 4 = 24", None),
        ("9 * 9 = 81\n8 * 8 = 64", None),
    ],
)
def test_the_step_that_lost_the_target_is_found(steps, expected):
    result = verdict(f"{steps}\nAnswer: WRONG")
    assert result.metrics.get("out_of_reach_step") == expected
    assert (f"after step {expected}, " in result.message) == (expected is not None)


def test_no_step_loses_a_target_that_was_never_in_reach():
    item = unseen.load("game24", {"numbers": [1, 1, 1, 1], "target": 24})
    assert "out_of_reach_step" not in verdict("1 + 1 = 2\n2 + 1 = 3", item).metrics


def test_a_trace_gives_each_distinct_try_once():
    trace = (
        "Try 4 + 7 + 8 + 8 = 27, no. 8 * 8 = 64 is large. And 8 + 8 + 7 + 4 ≠ 24. "
        "What about 8 * 4 - 8? That leaves 7. (8 - 4) * 7 - 8 = 20. "
        "Aha: (7 - 8/8) * 4 = 24! Again, 4 * (7 - 8/8) = 24. Or 3 * 8 * (8 - 7)."
    )
    found = unseen.analyze_trace(ITEM, trace)
    assert [it.verdict.outcome for it in found] == ["wrong", "wrong", "solved", "illegal"]
    assert [it.position for it in found] == sorted(it.position for it in found)


def test_the_last_of_very_many_candidates_is_graded():
    assert verdict("WRONG\n" * 120_000 + "RIGHT").solved
    assert not verdict("RIGHT\n" * 120_000 + "WRONG").solved


def test_not_before_an_expression_denies_it():
    assert verdict("Answer: not RIGHT").reason == "answer_denied"
    assert verdict("Answer: it isn't **RIGHT**").reason == "answer_denied"
    assert verdict("Answer: why not RIGHT").solved
    assert verdict("Believe it or not RIGHT = 24").solved
    assert verdict("Isn't RIGHT = 24? Yes it is.").solved


def test_a_repeat_that_is_cut_off_displaces_nothing():
    assert verdict("Answer: RIGHT\nAnswer: 4 * (7 - 8 / 8").solved
