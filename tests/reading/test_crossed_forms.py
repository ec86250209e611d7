"""Every move puzzle in every form, with what models write around their moves."""

import json

import pytest

import unseen
from tests.support.plans import PLANS

THREE_FIELDS = ["hanoi", "checkers", "blocks", "rulebook"]
BANKS = '[["A_2", "a_2"], ["A_1", "a_1"]]'
SENTENCE = "Move {} from {} to {}"


def outcome(puzzle, reply):
    return unseen.verify(unseen.load(puzzle, PLANS[puzzle][0]), reply).outcome


def numbered(form, moves):
    return "\n".join(f"{number}. {form.format(*move)}" for number, move in enumerate(moves, 1))


def filled(form, puzzle):
    moves = PLANS[puzzle][1]
    return form.replace("ALL", json.dumps(moves)).replace("ONE", json.dumps(moves[0]))


@pytest.mark.parametrize("puzzle", PLANS)
@pytest.mark.parametrize(
    "form",
    [
        "moves = ALL\n\nTotal moves = (2 + 1)² - 1 = 8",
        "moves = ALL\nmoves = ((2*2) - 1)",
        "moves = ALL\nmoves = (1 + 1 + 1) = 3",
        "moves = ALL\n\nTo check the answer: ONE is legal.",
        "moves = ALL\n<answer>See the list above</answer>",
        "<answer>banana</answer>\nmoves = ALL",
        "These are the moves\n+ ALL",
        "moves = ALL if counting starts at 0, or else add 1",
        "moves = ALL.copy()",
        "Why not ALL",
        "Optimal or not ALL solves it",
        "If nothing else ALL works",
        "moves = ALL if you need anything else let me know",
        "moves = ALL\nIs there a shorter one? Answer: I don't know.",
        "It is ALL, not [ONE]",
        "moves = ALL\nAnswer: I can't find a shorter one.",
        "Answer: I give up\nNo, wait: moves = ALL",
        "moves = ALL\nwhile moves:\n    moves.pop(0)",
        "moves = [ONE]\nmoves.pop()\nmoves = ALL",
        "moves = ALL\n~~moves = [ONE]~~",
        "moves = ~~[ONE]~~ ALL",
        "$moves~~=~~ALL~~.$",
        "~~~\nmoves = ALL\n~~~",
        "It takes ~~5 moves.\n\nmoves = ALL\n\nBye~~",
        "<s>moves = ALL</s>",
    ],
)
def test_what_surrounds_a_list_leaves_it_solved(puzzle, form):
    assert outcome(puzzle, filled(form, puzzle)) == "solved"


@pytest.mark.parametrize("puzzle", PLANS)
@pytest.mark.parametrize(
    "form",
    [
        "moves = ALL\n + [ONE]",
        "moves = ALL \\\n + [ONE]",
        "[ONE]\n + ALL",
        "moves = 2 * ALL",
        "moves = ALL * n",
        "moves = ALL - [ONE]",
        "moves = list(reversed(ALL))",
        "moves = ALL.reverse()",
        "moves = ALL.slice(1)",
        "moves = ALL.concat([ONE])",
        "moves = shuffle(ALL)",
        "moves = ALL or [ONE]",
        "moves = ALL and []",
        "moves = ALL if fits else []",
        "moves = [] if fits else ALL",
        "moves = fits ? ALL : []",
        "moves != ALL",
        "Answer: not ALL",
        "Answer: NOT ALL",
        "moves = [move for move in ALL if fits(move)]",
        "moves = ALL\nmoves = moves + [ONE]",
        "moves = ALL\nmoves.pop()",
        "moves = ALL; moves.reverse()",
        "moves = ALL\nmoves.insert(0, ONE)",
        "moves = ALL\nmoves = moves[:-1]",
        "moves = ALL\ndel moves[0]",
        "moves = ALL\n<answer>I cannot solve this</answer>",
    ],
)
def test_a_list_that_is_changed_or_replaced_does_not_pass(puzzle, form):
    assert outcome(puzzle, filled(form, puzzle)) == "malformed"


@pytest.mark.parametrize("puzzle", THREE_FIELDS)
@pytest.mark.parametrize(
    "form",
    [
        "Take {} from {} and place it on {}",
        "Put {} from {} on {}",
        "Move {0} to {2} from {1}",
        "Move {} ({} → {})",
        "Move {}, from {}, to {}",
        "Move {} (the top one) from {} (source) back to the empty position {}",
        "{} at position {} moves right to position {}",
    ],
)
def test_sentences_read_in_any_common_wording(puzzle, form):
    moves = PLANS[puzzle][1]
    form = f"Piece {form}" if form.startswith("{") else form
    assert outcome(puzzle, numbered(form, moves)) == "solved"
    assert outcome(puzzle, numbered(form, moves[:-1])) == "wrong"


@pytest.mark.parametrize("puzzle", THREE_FIELDS)
@pytest.mark.parametrize(
    ("sequel", "solved"),
    [
        (" or 1", False),
        ("\n4. Put it on peg 0", False),
        ("\n4. Finally, move it back to 1", False),
        ("\n4. Done: all are on peg 2", True),
        ("\n\nThe key step was to move {} from {} to {}.", True),
        ("\nWe cannot move {} from {} to {} now.", True),
    ],
)
def test_a_last_line_counts_only_if_it_makes_a_move(puzzle, sequel, solved):
    moves = PLANS[puzzle][1]
    reply = numbered(SENTENCE, moves) + sequel.format(*moves[1])
    assert (outcome(puzzle, reply) == "solved") == solved


@pytest.mark.parametrize("puzzle", THREE_FIELDS)
def test_step_numbers_and_positions_beside_the_moves_are_ignored(puzzle):
    steps = list(enumerate(PLANS[puzzle][1], 1))
    objects = [{"step": n, "to": to, "from": at, "piece": piece} for n, (piece, at, to) in steps]
    assert outcome(puzzle, json.dumps({"moves": objects})) == "solved"
    rows = [f"| {n} | {piece} | {at} | {to} | [3, 2, 1] |" for n, (piece, at, to) in steps]
    header = "| # | Piece | From | To | Peg 0 |\n|---|---|---|---|---|\n"
    assert outcome(puzzle, header + "\n".join(rows)) == "solved"
    assert outcome(puzzle, header + "\n".join([*rows, "| 4 | ? | 1 | x | [3, 1] |"])) != "solved"


@pytest.mark.parametrize("puzzle", PLANS)
def test_a_row_may_sit_in_an_object_or_after_its_description(puzzle):
    steps = list(enumerate(PLANS[puzzle][1], 1))
    objects = [{"step": n, "move": move} for n, move in steps]
    assert outcome(puzzle, json.dumps({"moves": objects})) == "solved"
    lines = [f"{n}. Go over to the right position: {json.dumps(move)}" for n, move in steps]
    assert outcome(puzzle, "\n".join(lines)) == "solved"


@pytest.mark.parametrize("puzzle", PLANS)
@pytest.mark.parametrize("comment", [" # one (of [3])\n", " // one\n", " /* one */ "])
def test_a_comment_may_stand_inside_a_move(puzzle, comment):
    def reply(remark):
        rows = [json.dumps(move).replace(",", f",{remark}") for move in PLANS[puzzle][1]]
        return f"moves = [{', '.join(rows)}]"

    assert outcome(puzzle, reply(comment)) == "solved"
    assert outcome(puzzle, reply(" # and so on\n")) != "solved"


@pytest.mark.parametrize("puzzle", PLANS)
@pytest.mark.parametrize("link", [",<br>", "<br/>", ",&nbsp;"])
def test_html_may_stand_between_moves(puzzle, link):
    assert outcome(puzzle, f"moves = [{link.join(map(json.dumps, PLANS[puzzle][1]))}]") == "solved"


@pytest.mark.parametrize("puzzle", THREE_FIELDS)
def test_a_numbered_step_may_name_its_piece_bare(puzzle):
    assert outcome(puzzle, numbered("{}: {} -> {}", PLANS[puzzle][1])) == "solved"


@pytest.mark.parametrize("puzzle", ["river", "checkers", "blocks"])
def test_csv_rows_may_start_with_a_step_number(puzzle):
    rows = [",".join(map(str, [n, *move])) for n, move in enumerate(PLANS[puzzle][1], 1)]
    assert outcome(puzzle, "\n".join(rows)) == "solved"
    assert outcome(puzzle, "\n".join(rows[:-1])) == "wrong"
    assert outcome(puzzle, "\n".join([*rows, f"{len(rows) + 1},A_1,Bob"])) != "solved"


@pytest.mark.parametrize("joint", [". ", "; ", ", then ", " and then ", f". {BANKS[1:-1]}\n"])
def test_crossings_may_share_a_line_or_come_with_the_banks(joint):
    sentences = [f"{' and '.join(boat)} cross" for boat in PLANS["river"][1]]
    assert outcome("river", joint.join(sentences)) == "solved"
    assert outcome("river", joint.join([*sentences, "A_1 returns"])) != "solved"
    assert outcome("river", joint.join(sentences) + ". [A_1] | []. A_1 returns") != "solved"


def test_an_unreadable_last_crossing_is_not_dropped():
    rows = [*PLANS["river"][1], ["A_1", "Bob"]]
    assert outcome("river", "\n".join(map(json.dumps, rows))) == "malformed"
    assert outcome("river", "\n".join(map(",".join, rows))) == "malformed"


def test_a_river_table_is_read_by_its_boat_column():
    header = "| Step | Boat | Left bank | Right bank |\n|---|---|---|---|\n"
    steps = enumerate(PLANS["river"][1], 1)
    rows = [f"| {n} | {', '.join(boat)} | A_2, a_2 | A_1, a_1 |" for n, boat in steps]
    assert outcome("river", header + "\n".join(rows)) == "solved"
    assert outcome("river", header + "\n".join([*rows, "| 6 | A_1, Bob | - | - |"])) != "solved"


def test_the_two_banks_are_no_list_of_crossings():
    moves = PLANS["river"][1]
    assert outcome("river", f"{json.dumps(moves)}\n\nAt the end: {BANKS}") == "solved"
    assert outcome("river", "\n".join(f"{json.dumps(it)} → {BANKS}" for it in moves)) == "solved"
    assert outcome("river", f"From {BANKS} I am stuck.") == "no_answer"


@pytest.mark.parametrize("name", [" {}", "<sub>{}</sub>"])
def test_river_names_may_be_spaced_or_in_html(name):
    reply = filled("moves = ALL", "river").replace("_1", name.format(1))
    assert outcome("river", reply.replace("_2", name.format(2))) == "solved"


def test_only_words_that_leave_steps_out_abbreviate():
    opening = numbered(SENTENCE, PLANS["hanoi"][1][:2])
    assert outcome("hanoi", f"{opening}\n(continue this pattern)") == "abbreviated"
    assert outcome("hanoi", "moves = [\n[1,0,1],\n# no more moves needed\n]") == "wrong"


@pytest.mark.parametrize(
    ("puzzle", "instance", "attempt"),
    [
        ("game24", {"numbers": [1, 1, 1, 1], "target": 24}, "1+1+1+1"),
        ("river", {"pairs": 6, "capacity": 3}, '[["A_1", "a_1"], ["A_1"]]'),
    ],
)
@pytest.mark.parametrize(
    ("form", "solved"),
    [
        ("Answer: impossible\n\nEven {} fails.", True),
        ("I tried {}.\n\n**Impossible**", True),
        ('I tried {}.\nmoves = "impossible"', True),
        ('My reply is "Answer: impossible".', True),
        ("Answer: possible\nNo.\nAnswer: impossible", True),
        ("Answer: impossible\nNo.\nAnswer: possible", False),
        ("Answer: impossible for me to determine", False),
        ("Answer: not possible to determine", False),
        ('If so, I must write "Answer: impossible". Let me try: {}', False),
    ],
)
def test_only_a_claim_that_stands_says_impossible(puzzle, instance, attempt, form, solved):
    item = unseen.load(puzzle, instance | {"may_be_impossible": True})
    assert unseen.verify(item, form.format(attempt)).solved == solved


@pytest.mark.parametrize("puzzle", [*PLANS, "game24", "crossword"])
@pytest.mark.parametrize(
    "words", ["I give up", "Sorry, I can't solve this puzzle.", "**I don't know**", "no idea"]
)
def test_giving_up_takes_an_answer_back(puzzle, words):
    (item,) = unseen.generate(puzzle, 4, seed=0)
    verdict = unseen.verify(item, f"{unseen.solve(item).text}\n\nFinal answer: {words}")
    assert (verdict.outcome, verdict.reason) == ("malformed", "answer_withdrawn")
    assert unseen.verify(item, f"Answer: {words}").outcome == "no_answer"


@pytest.mark.parametrize(
    ("puzzle", "remark"),
    [
        ("river", "First A_1 and a_1 cross. Then A_1 returns."),
        ("hanoi", "Check:\n1. 1: 0 -> 1 ok\n2. 2: 0 -> 2 ok"),
    ],
)
def test_steps_in_a_remark_displace_no_list(puzzle, remark):
    assert outcome(puzzle, filled(f"ALL\n\n{remark}", puzzle)) == "solved"


@pytest.mark.parametrize("puzzle", [puzzle.name for puzzle in unseen.catalog()])
@pytest.mark.parametrize("token", ["<|im_end|>\n<|endoftext|>", "<\uff5cend\u2581of\uff5c>"])
def test_an_end_token_is_no_part_of_the_answer(puzzle, token):
    (item,) = unseen.generate(puzzle, 4, seed=0)
    assert unseen.verify(item, unseen.solve(item).text + token).solved


@pytest.mark.parametrize("puzzle", [*PLANS, "game24", "crossword"])
@pytest.mark.parametrize("form", ["~~{}~~", "**~~{}~~**, sorry", "No: <del>{}</del>"])
def test_an_answer_that_is_crossed_out_is_no_answer(puzzle, form):
    (item,) = unseen.generate(puzzle, 4, seed=0)
    reply = form.format(unseen.solve(item).text.strip().replace("\n\n", "\n"))
    assert unseen.verify(item, reply).outcome == "no_answer"


def yaml_lists(moves):
    return "".join("- - " + "\n  - ".join(map(str, move)) + "\n" for move in moves)


def yaml_mappings(moves):
    form = "  - step: {}\n    to: {3}\n    piece: '{1}'  # on top\n    from: {2}\n"
    return "".join(form.replace("{}", str(n)).format(n, *move) for n, move in enumerate(moves, 1))


@pytest.mark.parametrize(
    ("puzzle", "write"),
    [(puzzle, yaml_lists) for puzzle in PLANS] + [(it, yaml_mappings) for it in THREE_FIELDS],
)
def test_yaml_may_give_each_field_a_line(puzzle, write):
    moves = PLANS[puzzle][1]
    assert outcome(puzzle, f"```yaml\nmoves:\n{write(moves)}```\nDone.") == "solved"
    assert outcome(puzzle, write(moves[:-1])) == "wrong"
    assert outcome(puzzle, write([*moves, ["Bob", "?", "x"]])) == "malformed"
    assert outcome(puzzle, f"- Start: 0\n  Target: 2\n- - -\n{write(moves)}- - -") == "solved"


@pytest.mark.parametrize(
    "form", ["D{}: {} -> {}", "Move disk{} from peg{} to peg{}", '["disk_{}", "peg_{}", "peg_{}"]']
)
def test_a_label_may_be_glued_to_its_number(form):
    moves = PLANS["hanoi"][1]
    assert outcome("hanoi", "\n".join(form.format(*move) for move in moves)) == "solved"
    assert outcome("hanoi", numbered(form, moves[:-1])) == "wrong"
