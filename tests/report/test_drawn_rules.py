"""Past replies to a puzzle with drawn rules, from import to the page."""

import html
import json
import re

import pytest

import unseen
from unseen import _core

BOOK = {
    "start": [[1, 2], [3], []],
    "goal": [[], [2], [1, 3]],
    "red": [1, 3],
    "max_moves": 3,
    "rules": [
        {"if": {"to": [1]}, "then": "sink"},
        {"if": {"piece": "blue", "onto": "nothing"}, "then": "forbid"},
    ],
}


def imported(world, rows, *flags, status=0):
    lines = "\n".join(json.dumps({"puzzle": "rulebook", "model": "past"} | row) for row in rows)
    return world.command("import", "-", *flags, stdin=lines, status=status)


def page(world, tmp_path, *evaluation):
    world.command("report", *evaluation, "-o", tmp_path / "r.html")
    return html.unescape((tmp_path / "r.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("move", "marked"), [([2, 0, 2], [1]), ([1, 0, 2], []), ([2, 0, 1], [])])
def test_the_rules_stand_beside_the_board_and_only_a_broken_one_is_marked(
    world, tmp_path, move, marked
):
    imported(world, [{"instance": BOOK, "response": f"moves = [{move}]"}])
    (beside,) = re.findall(r'<figure class="rules">.*?</figure>', page(world, tmp_path), re.S)
    rules = _core.drawn_rules(unseen.load("rulebook", BOOK))
    assert [rule in beside for rule in rules] == [True, True]
    assert re.findall(r"Broken:</b> (.*?)</li>", beside, re.S) == [rules[it] for it in marked]


def test_planted_levels_go_by_their_move_limit_and_say_so(world, tmp_path):
    levels = {"puzzles": ["rulebook"], "levels": [4, 30], "items": 1, "seed": 1}
    run = world.client.create_evaluation("m", method={"token_cap": 120}, **levels)
    limits = [item.instance["max_moves"] for item in run.items()]
    run.finalize()
    summary = run.summary().to_dict()
    assert [it["shortest"] for it in summary["curves"][0]["by_length"]] == limits
    assert ["move_limit" in point["metrics"] for point in summary["points"]] == [False, True]
    text = page(world, tmp_path, run.id)
    assert "Accuracy by optimal length or move limit" in text
    assert "Whether a shorter one exists is not known" in text


def test_there_is_no_classic_variant_to_import(world):
    result = imported(world, [{"instance": BOOK, "response": "no"}], "--variant=classic", status=1)
    assert "line 1: rulebook has no classic variant" in result.stderr
