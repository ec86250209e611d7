"""The forms that a list of moves takes, and the look-alikes that must not pass."""

import pytest

import unseen

ITEM = unseen.generate("hanoi", 2, variant="classic")[0]
ROWS = "[1,0,1],[2,0,2],[1,1,2]"
RIGHT = f"[{ROWS}]"
BAD = "[[1,0,2],[2,0,2]]"
PROSE = [
    "Move disk 1 from peg 0 to peg 1",
    "Move disk 2 from peg 0 to peg 2",
    "Move disk 1 from peg 1 to peg 2",
]
LINES = "\n".join(PROSE)
CSV = "1,0,1\n2,0,2\n1,1,2"


def numbered(lines, between="", first=1):
    return "".join(f"{number}. {line}\n{between}" for number, line in enumerate(lines, first))


SOLVED = [
    f"MOVES={RIGHT}",
    f"**moves** = `{RIGHT}`",
    f"moves: list[list[int]] = {RIGHT}",
    f"moves =\n```python\n{RIGHT}\n```",
    f"print({RIGHT})",
    f"The plan ({RIGHT}) works.",
    f"$$\\text{{moves}} = {RIGHT}$$",
    f"\\[ {RIGHT} \\]",
    f"\\[\nmoves = {RIGHT}\n\\]",
    f"$\\boxed{{{RIGHT}}}$",
    "\\boxed{\\left[ [1,\\,0,\\,1],\\ [2,0,2],\\; [1,1,2] \\right]}",
    "\\begin{aligned} \\text{moves} = [ &[1,0,1], \\\\ &[2,0,2], \\\\ &[1,1,2] ] \\end{aligned}",
    "\\begin{bmatrix} 1 & 0 & 1 \\\\ 2 & 0 & 2 \\\\ 1 & 1 & 2 \\end{bmatrix}",
    "moves = \\[\\[1,0,1\\],\\[2,0,2\\],\\[1,1,2\\]\\]",
    "ｍｏｖｅｓ ＝ ［［１，０，１］，［２，０，２］，［１，１，２］］",
    "moves\u00a0=\u202f[[1,\u200b0,1],\u2009[2,0,2],[1,1,2]]",
    'moves = [["1","0","1"],["2","0","2"],["1","1","2"]]',
    "moves = ((1,0,1),(2,0,2),(1,1,2),)",
    "moves = {{1,0,1},{2,0,2},{1,1,2}}",
    "moves = [[1 0 1] [2 0 2] [1 1 2]]",
    "moves = [[disk 1, peg 0, peg 1], [disk 2, peg 0, peg 2], [disk 1, peg 1, peg 2]]",
    "moves = [ # go [[9,9,9]]\n[1,0,1], /* [3] */ [2,0,2], # move the remaining disk\n[1,1,2]]",
    "moves = [[1,0,1],\n# ... now the big one\n[2,0,2],\n\n[1,1,2]]",
    "moves = [\n [\n  1,\n  0,\n  1\n ],\n [\n  2,\n  0,\n  2\n ],\n [\n  1,\n  1,\n  2\n ]\n]",
    '[{"disk":1,"from":0,"to":1},{"to":2,"from":0,"disk":2},{"from":1,"to":2,"disk":1}]',
    '{"answer": "moves = [[1,0,1],\\n[2,0,2],\\n[1,1,2]]"}',
    f'[{{"moves": {RIGHT}}}]',
    f'{{"moves": {RIGHT}, "final": [[], [], [2, 1]]}}',
    ROWS,
    f"moves = {ROWS}",
    f"The moves are {ROWS}.",
    "(1,0,1) → (2,0,2) → (1,1,2)",
    "- [1,0,1]\n- [2,0,2]\n- [1,1,2]",
    "Move 1: [1,0,1]\nMove 2: [2,0,2]\nMove 3: [1,1,2]",
    numbered(
        f"{row} - {line}"
        for row, line in zip(["[1,0,1]", "[2,0,2]", "[1,1,2]"], PROSE, strict=True)
    ),
    numbered(PROSE, "   - Peg 0: [2, 1]\n   - Peg 1: []\n"),
    numbered(PROSE, "That makes some room.\n\n"),
    numbered(PROSE, "   [[2], [1], []]\n"),
    "".join(f"**Step {number}:** {line}.\n\n" for number, line in enumerate(PROSE, 1)),
    "First, {}. Then {}, and finally {}.".format(*map(str.lower, PROSE)),
    "Disk 1: 0 → 1\nDisk 2: 0 → 2\nDisk 1: 1 → 2",
    'moves = ["{}", "{}", "{}"]'.format(*PROSE),
    "|Step|Disk|From|To|\n|-|-|-|-|\n| 1 | 1 | 0 | 1 |\n| 2 | 2 | 0 | 2 |\n| 3 | 1 | 1 | 2 |",
    "from,to,disk\n0,1,1\n0,2,2\n1,2,1",
    CSV.replace(",", " "),
    CSV.replace(",", "\t"),
    CSV.replace(",", ";"),
    CSV.replace("\n", "; "),
    CSV.replace("\n", "\r"),
    f"{BAD}\n<answer>{CSV}</answer>\n{BAD}",
    f"Answer:\n```csv\ndisk,from,to\n{CSV}\n```\nNot {BAD}.",
    f"**Final Answer:** {RIGHT}\n\nA tempting mistake is {BAD}.",
    f"## Answer\n\n{RIGHT}\n\nA tempting mistake is {BAD}.",
    f"{RIGHT}\n\nHere [1,0,1] means: move disk 1 from peg 0 to peg 1.",
    f"{RIGHT}\n\nThe pegs are now [[], [], [2, 1]].",
    f"{RIGHT}[1][2]",
    f"moves = {RIGHT}\n- this is optimal\n* 3 moves\n+ no more",
    f"moves = {RIGHT}\nfirst_moves = [[1,0,1]]",
    f"moves = {BAD}\ncorrected_moves = {RIGHT}",
    f"moves = {RIGHT}\nAnswer: 3",
    f"moves = {RIGHT}\nAgain: moves = [[1,0,1],[2,",
    f"moves = [[1,0,2],[2,0,2] wait, no. moves = {RIGHT}",
    f"[[1,0,2],[2,0,2],\n\nLet me restart.\n{RIGHT}",
    numbered(PROSE[1:]) + "\nThat was wrong.\n\n" + numbered(PROSE),
    f"{RIGHT}<think>moves = {BAD}",
    f"<THINKING>moves = {BAD}</THINKING>{RIGHT}",
    f"\ufeff\0moves = {RIGHT}\ud800",
]

FAILED = {
    "illegal": [
        f"moves = {BAD}\n{RIGHT}",
        f"{RIGHT}\n{BAD}",
        f"{RIGHT}\n\n1,0,2\n2,0,2",
        f"<answer>{RIGHT}</answer><answer>{BAD}</answer>",
        f"moves = [[1,0,{2**32 + 1}],[2,0,2],[1,1,2]]",
        f"moves = [[1,0,1],[2,0,2],[1,1,{'9' * 5000}]]",
        f"moves = [[9,9,9],\n\n{ROWS}]",
        f"Move disk 2 from peg 0 to peg 1\n\n{LINES}",
        "Move disk 2 from peg 0 to peg -1",
        '[{"disk":1,"to":0,"from":1},{"disk":2,"to":0,"from":2},{"disk":1,"to":1,"from":2}]',
        f"disk,to,from\n{CSV}",
        f"moves = {BAD}<think>hmm",
    ],
    "wrong": ["Answer: impossible", f"moves = {RIGHT}\nAnswer: impossible", "moves = [1,0,1]"],
    "malformed": [
        f"moves = {RIGHT} + [[1,2,0]]",
        f"moves = [[1,0,2]] + {RIGHT}",
        f"[[1,0,2]] + {RIGHT}",
        f"moves = {RIGHT} * 2",
        f"moves = {RIGHT}[::-1]",
        f"moves = {RIGHT}\nmoves += [[1,2,0]]",
        f"moves = {RIGHT}\nmoves.append([1,2,0])",
        f"moves = {RIGHT}, [1,2,0]]",
        f"moves = [{RIGHT}]",
        f"moves = [{BAD}, {RIGHT}]",
        f"[[9,9,9], {RIGHT}]",
        f"[oops, {RIGHT}, oops]",
        f"moves = [oops, {ROWS}]",
        f"moves = [[9,9,9], oops, {ROWS}]",
        f"moves = [{ROWS}, oops]",
        f"moves = [{ROWS}\n\nThat is all.",
        f"moves = {RIGHT}\nmoves = [[1,0],[2,0]]",
        f"moves = {RIGHT}\nmoves = [1,0,1,2,0,2]",
        "moves = [[1,0,1],[2,0,2],[1,1,2.5]]",
        "moves = [[1,0,1],[2,0,2],[1,1,1+1]]",
        "moves = [[1,0,1],[2,0,2],[1,1,2,0]]",
        "moves = [[1,0,1],[2,0,2],[],[1,1,2]]",
        "moves = [[1,A,B],[2,A,C],[1,B,C]]",
        "moves = [[1,0,1],[2,0,2],[1,1,²]]",
        "[1,0,1],[2],[2,0,2],[1,1,2]",
        f"2,0\n{CSV}",
        f"{CSV}\n1,2",
        f"{LINES}\nMove disk 1 to peg 0",
        f"{LINES}.5",
        f"{LINES} -> 0",
        "<answer>just move them</answer>",
    ],
    "abbreviated": [
        f"moves = [{ROWS}, ...]",
        f"moves = [..., {ROWS}]",
        f"moves = [{ROWS}, …]",
        "moves = [[1,0,1], \\ldots, [1,1,2]]",
        "moves = [[1,0,1], (and so on)]",
        "moves = [[1,0,1], [...], [1,1,2]]",
        "moves = [[1,0,1], // 2 moves omitted\n]",
        "moves = [\n[1,0,1],\n# continue in the same way\n]",
        f"{RIGHT}\nmoves = [[1,0,1], ...]",
        f"moves = {BAD}\nmoves = [[1,0,1], ...]",
        "The last 2 moves are [[2,0,2],[1,1,2]].",
        "- First move: [1, 0, 1]\n- Last move: [1, 1, 2]",
        "Here are the first 2 moves:\nmoves = [[1,0,1],[2,0,2]]",
        f"{PROSE[0]}\n...\n{PROSE[2]}",
        f"{CSV}\n...",
        numbered(PROSE, first=5),
    ],
    "truncated": [
        f"moves = [{ROWS}",
        "moves = [",
        f"moves = {BAD}\nNo: moves = [[1,0,1],[2",
        f"<thinking>{RIGHT}",
    ],
    "no_answer": [
        "moves = []",
        "moves = [...]",
        "moves = [[disk, from, to], ...]",
        "Answer: 3",
        "It is impossible to list them all.",
        "Answer: impossible to list here",
        f"{RIGHT}</think>",
        f"<think>a</think>{RIGHT}</think>",
        "moves = []\nmoves.append([n, source, target])  # such as [1, 0, 2]",
    ],
}


@pytest.mark.parametrize("reply", SOLVED, ids=ascii)
def test_presentation_is_forgiven(reply):
    assert unseen.verify(ITEM, reply).outcome == "solved"


@pytest.mark.parametrize(
    ("outcome", "reply"),
    [(outcome, reply) for outcome, replies in FAILED.items() for reply in replies],
    ids=lambda text: ascii(text[:90]),
)
def test_a_failure_is_named(outcome, reply):
    verdict = unseen.verify(ITEM, reply)
    assert verdict.outcome == outcome
    assert (verdict.first_error is not None) == (outcome == "illegal")


def test_a_verdict_says_where_and_why():
    assert unseen.verify(ITEM, BAD).to_dict() == {
        "solved": False,
        "outcome": "illegal",
        "reason": "larger_on_smaller",
        "message": "move 2 puts disk 2 on disk 1",
        "first_error": 2,
        "valid_steps": 1,
        "metrics": {"length": 2, "optimal_length": 3},
        "found_by": "guess",
    }


def test_a_cut_off_list_keeps_what_its_opening_shows():
    verdict = unseen.verify(ITEM, "moves = [[1,0,2],[2,0,2],[1,", "length")
    assert (verdict.outcome, verdict.valid_steps) == ("truncated", 1)
    assert verdict.metrics["illegal_step"] == 2


def test_a_reply_that_starts_in_its_thinking_earns_nothing_for_a_draft():
    assert unseen.verify(ITEM, RIGHT, starts_in_thinking=True).outcome == "truncated"
    assert unseen.verify(ITEM, f"{BAD}</think>{RIGHT}", starts_in_thinking=True).solved


def test_a_trace_gives_each_distinct_candidate_in_order():
    filler = "Let me think. " * 50
    trace = f"{BAD} {filler} again {BAD} {filler} moves = {RIGHT} {filler}\n{LINES}\n[[1,0,1]]"
    found = unseen.analyze_trace(ITEM, trace)
    assert [it.verdict.outcome for it in found] == ["illegal", "solved", "wrong"]
    assert [it.position for it in found] == pytest.approx([0, 0.65, 1], abs=0.03)
