"""Reading a grid from a reply."""

import json
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unseen
from tests.support.crosswords import BLOCKED, OPEN, transposed, words
from unseen import _core

RIGHT, WRONG = "BAT\nORE\nWEN", "BAT\nORE\nWEB"


def each(row, between="\n", around="{}"):
    """A form in which `row(number, cells)` writes each row."""
    return lambda rows: around.replace("{}", between.join(map(row, range(1, 99), rows)))


def cells(between, form="{}"):
    return lambda _, row: form.replace("{}", between.join(row))


def latex(form):
    def row(_, row):
        return " & ".join(form.replace("{}", cell.replace("#", "\\#")) for cell in row)

    return row


def table(rows):
    top = "| | " + " | ".join(f"Col {n}" for n in range(len(rows[0]))) + " |\n|:-:|---|\n"
    return top + "\n".join(f"| **Row {n}** | {' | '.join(row)} |" for n, row in enumerate(rows))


def lettered(rows):
    top = "  " + " ".join(string.ascii_uppercase[: len(rows[0])]) + "\n"
    return top + "\n".join(f"{n} {' '.join(row)}" for n, row in enumerate(rows, 1))


FORMS = {
    "plain": each(cells("")),
    "spaced": each(cells(" ", "  {} ")),
    "double spacing": each(cells(" "), "\n\n"),
    "commas": each(cells(",")),
    "semicolons": each(cells(";")),
    "tabs": each(cells("\t")),
    "hyphens": each(cells("-")),
    "bold": each(cells(" ", "**{}**")),
    "bullets": each(cells("", "- `{}`")),
    "quoted": each(cells("", "> {}")),
    "numbered": each(lambda n, row: f"{n}. {row}"),
    "row labels": each(lambda n, row: f"**Row {n - 1}:** {' '.join(row)}"),
    "labels above": each(lambda n, row: f"Row {n}:\n{row}"),
    "remarks": each(lambda n, row: f"Row {n}: {' '.join(row)} (as in the clue)"),
    "table": each(cells(" | ", "| {} |"), "\n|---|---|\n"),
    "table with headers": table,
    "lettered columns": lettered,
    "frame": each(cells(" | ", "| {} |"), "\n+---+---+\n", "+---+---+\n{}\n+---+---+"),
    "box drawing": each(cells(" │ ", "│ {} │"), "\n├───┼───┤\n", "┌───┐\n{}\n└───┘"),
    "html": each(cells("</td>\n<td>", "<tr>\n<td>{}</td>\n</tr>"), "\n", "<table>\n{}\n</table>"),
    "breaks": each(cells(""), "<br>"),
    "slashes": each(cells(""), " / "),
    "spaced slashes": each(cells(" "), " / "),
    "json": json.dumps,
    "json object": lambda rows: json.dumps({"why": "The clues", "grid": rows, "sure": "yes"}),
    "json string": lambda rows: json.dumps({"grid": "\n".join(rows), "sure": True}),
    "nested json": lambda rows: json.dumps([list(row) for row in rows]),
    "indented json": lambda rows: json.dumps({"grid": [list(row) for row in rows]}, indent=2),
    "tuples": lambda rows: f"grid = {[tuple(row) for row in rows]}",
    "python": each(lambda n, row: f'    "{row}",  # row {n}', "\n", "grid = [\n{}\n]"),
    "array": each(latex("{}"), " \\\\\n\\hline\n", "$$\\begin{array}{|c|c|}\n{}\n\\end{array}$$"),
    "matrix": each(latex("\\text{{}}"), " \\\\ ", "\\[\\begin{bmatrix} {} \\end{bmatrix}\\]"),
}
WRAPPINGS = [
    "{}",
    "```text\n{}\n```\nDone!",
    "Sure\n\nHere it is:\n{}\n\nAll the words fit, as you can see.",
    "## Grid\n{}\nHope that helps.",
    "Answer:\n{}",
    "**Final Answer:** {}",
    "### Final answer\nThe whole grid is:\n\n```\n{}\n```",
    "<answer>{}</answer>",
    "<think>AAA\nBBB</think>{}",
]
STYLES = [
    str,
    str.lower,
    lambda row: row.replace("#", "■"),
    lambda row: "".join(chr(ord(cell) + 0xFEE0) for cell in row),
]


@st.composite
def dressings(draw):
    form, wrapping = draw(st.sampled_from(sorted(FORMS))), draw(st.sampled_from(WRAPPINGS))
    # JSON would escape what isn't ASCII.
    style = draw(st.sampled_from(STYLES[:2] if "json" in form else STYLES))
    ending = draw(st.sampled_from(["\n", "\r\n"]))
    return lambda rows: wrapping.replace("{}", FORMS[form]([*map(style, rows)])).replace(
        "\n", ending
    )


items = st.builds(
    lambda level, seed: unseen.generate("crossword", level, seed=seed)[0],
    st.integers(3, 7),
    st.integers(0, 10**6),
)


def verdict(reply, instance=OPEN, **options):
    return unseen.verify(unseen.load("crossword", instance), reply, **options)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("instance", [OPEN, BLOCKED])
def test_every_form_passes(form, instance):
    assert verdict(FORMS[form](instance["solution"]), instance).solved


@settings(max_examples=500)
@given(items, dressings())
def test_a_dressed_solution_passes(item, dress):
    reply = dress(item.instance["solution"])
    assert unseen.verify(item, reply).solved, reply


@settings(max_examples=300)
@given(items, dressings(), st.randoms())
def test_changed_letters_get_the_reference_shares(item, dress, random):
    solution = item.instance["solution"]
    rows = [
        "".join(random.choice(cell * 4 + "QE") if cell != "#" else cell for cell in row)
        for row in solution
    ]
    if len(set("".join(rows))) < 3:
        return
    pairs = [it for it in zip("".join(rows), "".join(solution), strict=True) if it[1] != "#"]
    found = unseen.verify(item, dress(rows))
    assert found.outcome == ("solved" if rows == solution else "wrong"), dress(rows)
    assert found.metrics == {
        "letters": sum(a == b for a, b in pairs) / len(pairs),
        "words": len(words(rows).items() & words(solution).items()) / len(words(solution)),
    }


@settings(max_examples=500)
@given(items, dressings(), st.booleans(), st.data())
def test_a_grid_with_a_line_more_or_less_never_passes(item, dress, is_column, data):
    turn = transposed if is_column else list
    lines = turn(item.instance["solution"])
    extra = st.text("EQZ#", min_size=item.level, max_size=item.level)
    at = data.draw(st.integers(0, item.level))
    lines[at : at + 1] = data.draw(
        extra.map(lambda line: [line, *lines[at : at + 1]]) | st.just([])
    )
    reply = dress(turn(lines))
    assert len(lines) == item.level or not unseen.verify(item, reply).solved, reply


@pytest.mark.parametrize(
    "reply",
    [
        "The grid is BAT / ORE / WEN, I think.",
        "So the rows are BAT, ORE, WEN.",
        'I would go with ["bat", "ore", "wen"] here.',
        "Answer: bat ore wen",
        "Answer: B A T, O R E, W E N",
        '["BAT", "ORE",\n "WEN"]',
        "Grid: BAT\nORE\nWEN.",
        "Bat\nOre\nWen",
        "𝐁𝐀𝐓\n𝐨𝐫𝐞\n𝚆𝙴𝙽",
        "[B][A][T]\n[O][R][E]\n[W][E][N]",
        f"{RIGHT} [1][2]",
        f"{RIGHT}\n___",
        "B&A&T\\\\[2pt]O&R&E\\\\W&E&N",
        "Across: BAT, ORE, WEN\nDown: BOW, ARE, TEN",
        "Across: 1. BAT, 2. ORE, 3. WEN",
        "_BAT_\n_ORE_\n_WEN_",
        "GRID\nBAT\nORE\nWEN\nYes",
        "First row: BAT\nSecond row: ORE\nThird row: WEN",
        "Row 2: ORE\nRow 1: BAT\nRow 3: WEN",
        "$\\boxed{\\text{BAT} \\\\ \\text{ORE} \\\\ \\text{WEN}}$",
        "\\boxed{BAT}\n\\boxed{ORE}\n\\boxed{WEN}",
        "| A | B | C |\n|---|---|---|\n| B | A | T |\n| O | R | E |\n| W | E | N |",
        "v1. BOW\nv2. ARE\nv3. TEN",
        '{"h1": "bat", "h2": "ore", "h3": "wen"}',
        '[["h1", "BAT"], ["h2", "ORE"], ["h3", "WEN"]]',
        "**Across**\n1. Cave flier: BAT\n2. ORE (rock)\n3. WEN\n\nDown\n1. BOW\n2. ARE\n3. TEN",
        "h1. BAT\nh2. ORE\nh3. WEB\nWait, that breaks v3.\nh3. WEN",
        "h1. CAT\nh2. ORE\nh3. WEN\nv1. COW\n\nAgain:\nh1. BAT\nh2. ORE\nh3. WEN",
        f"h1. CAT\nh2. ORE\nh3. WEB\n\nOutput:\n{RIGHT}\n\nNote that h3: WEN is rare.",
        f"Cave flier?\nAnswer: BAT\nMined rock?\nAnswer: ORES\nSo we have:\n{RIGHT}",
        f"{WRONG}\n\n{RIGHT}",
        f"Answer:\n{RIGHT}\n\nAt first I had:\n{WRONG}",
        f"{RIGHT}\n\nDown:\nBOW\nARE\nTEN",
        f"{RIGHT}\n\nThe columns read:\n1. BOW\n2. ARE\n3. TEN",
        f"{RIGHT}\nCheck: BOW, ARE, TEN",
        f"{RIGHT}\n\nWords used:\n- BAT\n- ORE\n- WEN\n- BOW\n- ARE\n- TEN",
        f"{RIGHT}\n\nyou can see\nall are fit\nfor the job",
        f"{RIGHT}\n\nThe format was:\nXXX\nXXX\nXXX\nor\n. . .\n. . .\n. . .",
        f'{RIGHT}\n\n["BAT", "OR',
        f"Let me write it down:\n{RIGHT}",
    ],
)
def test_right_replies(reply):
    assert verdict(reply).solved


@pytest.mark.parametrize(
    ("reply", "outcome", "reason"),
    [
        (f"{RIGHT}\n\nNo, wait:\n{WRONG}", "wrong", "wrong_letters"),
        (f"Answer:\n{WRONG}\n\nOr else:\n{RIGHT}", "wrong", "wrong_letters"),
        (f"{RIGHT}\n\nh1. BAT\nh2. ORE\nh3. WEB", "wrong", "wrong_letters"),
        ("h1. BAT\nh2. ORE\nh3. WEN\nNo:\nh3. WEB", "wrong", "wrong_letters"),
        ("BOW\nARE\nTEN", "wrong", "wrong_letters"),
        ("BAT\nORE\nWÉN", "wrong", "wrong_letters"),
        ("B A T\nO _ E\nW E ?", "wrong", "cells_left_empty"),
        ("h1. BAT\nh2. ORE", "wrong", "cells_left_empty"),
        ("BAT\nO#E\nWEN", "wrong", "wrong_blocks"),
        ("h1. BAT\nh2. ORE\nh3. WEN\nv3. TEA", "illegal", "crossing_conflict"),
        ("h1. BAT\nh2. ORE\nh3. WEN\nh4. NET", "illegal", "unknown_entry"),
        ("Answer:\nh1. CAT\nh1. BAT\nh2. ORE\nh3. WEN", "illegal", "crossing_conflict"),
        (f"{RIGHT}\n\nAnswer:\nBAT\nORE", "malformed", "wrong_shape"),
        (f"{RIGHT}\n\nNo, wait:\nBAT\nORE\nWENT", "malformed", "wrong_shape"),
        (f"ABC\n{RIGHT}", "malformed", "wrong_shape"),
        (f"{RIGHT}\nSO", "malformed", "wrong_shape"),
        ("B A T 1\nO R E 2\nW E N 3", "malformed", "wrong_shape"),
        ("Row 2: BAT\nRow 3: ORE\nRow 4: WEN", "malformed", "wrong_shape"),
        ("Answer: BATOREWEN", "malformed", "wrong_shape"),
        ("It is NET / BAT / ORE / WEN, surely.", "malformed", "wrong_shape"),
        ('["NET",\n"BAT", "ORE", "WEN"]', "malformed", "wrong_shape"),
        ('["BAT", "ORE", "WEN"', "truncated", "answer_not_closed"),
        ("```\nBAT\nOR", "truncated", "answer_not_closed"),
        (f"{RIGHT}\n...", "abbreviated", "steps_left_out"),
        ("Answer: impossible", "wrong", "not_impossible"),
        ("Sorry", "no_answer", "no_answer"),
        ("I can not see how\nyou can fit all\nthe six", "no_answer", "no_answer"),
        ("A bat, ore and a wen are in it.", "no_answer", "no_answer"),
    ],
)
def test_failing_replies(reply, outcome, reason):
    found = verdict(reply)
    assert (found.outcome, found.reason) == (outcome, reason)
    assert set(found.metrics) >= {"letters", "words"}


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("h1. #ASH\nh2. ACHE\nh3. SEEN\nh4. K###", "solved"),
        ("h1. ASH\nh2. ACHE\nh3. SEEN\nv4. ASK", "solved"),
        ("# ASH\nACHE\nSEEN\nK ###", "solved"),
        ("\\blacksquare & A & S & H \\\\ A&C&H&E \\\\ S&E&E&N \\\\ K&\\#&\\#&\\#", "solved"),
        ("#ASH\nACHE\nSEEN\nK###\nDone", "solved"),
        ("h1. ASH\nh2. ACHE\nh3. SEEN", "wrong"),
        ("CASH\nACHE\nSEEN\nK###", "wrong"),
        ("ASH\nACHE\nSEEN\nK", "malformed"),
    ],
)
def test_blocks(reply, outcome):
    assert verdict(reply, BLOCKED).outcome == outcome


@pytest.mark.parametrize("word", ["DOWN", "GRID", "ROWS", "FINAL", "ANSWER", "ACROSS", "COLUMNS"])
@pytest.mark.parametrize("at", [0, 1, -1])
def test_a_row_may_spell_a_heading(word, at):
    side = len(word)
    rows = [(string.ascii_uppercase * 2)[n * side :][:side] for n in range(side)]
    rows[at] = word
    instance = {"solution": rows, "across": ["Clue"] * side, "down": ["Clue"] * side}
    for lead in ["", "Answer:\n"]:
        assert verdict(lead + "\n".join(rows), instance).solved
        assert verdict(lead + "\n".join(rows).lower(), instance).solved
    listed = "\n".join(f"{n} across: {row}" for n, row in enumerate(rows, 1))
    assert verdict(listed, instance).solved


def test_a_grid_with_strange_cells_reads_back_from_its_standard_form():
    item = unseen.load("crossword", OPEN)
    written = _core.canonical_answer(item, "1 0 _ B\n2 O R é\n3 W E N")
    assert unseen.verify(item, written).metrics["letters"] == 5 / 9


def test_a_recap_cut_off_by_the_cap_does_not_displace_the_grid():
    reply = f"{RIGHT}\n\nOnce more:\nBAT\nOR"
    assert verdict(reply, finish_reason="length").solved
    assert verdict(reply).outcome == "malformed"


def test_a_trace_gives_whole_grids_but_not_working_drafts():
    trace = f"B A T\n. . .\n. . .\nSo:\n{WRONG}\nNo.\n\nh1. BAT\nh2. ORE\nh3. WEN\nThus:\n{RIGHT}"
    found = unseen.analyze_trace(unseen.load("crossword", OPEN), trace)
    assert [it.verdict.solved for it in found] == [False, True]
