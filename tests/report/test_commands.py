import csv
import json
import os
import re

import pytest
from click.testing import CliRunner

import unseen
from tests.support.corpus import corpus
from unseen.cli import main
from unseen.report import wording


def test_the_summary_has_a_bar_for_each_level(world):
    lines = world.command("show", world.thinker.id).stdout.splitlines()
    rows = [line.split()[:4] for line in lines if re.match(r" +\d", line)]
    assert rows == [
        ["4*", "8", "█" * 16, "100%"],
        ["5*", "8", "█" * 16, "100%"],
        ["6*", "8", "░" * 16, "0%"],
    ]
    assert any("16 illegal" in line for line in lines)


def test_json_is_what_the_service_returns(world):
    first, second, client = world.thinker, world.plain, world.client
    for arguments, record in [
        (("show", first.id), first.summary()),
        (("compare", first.id, second.id), client.compare(first, second)),
        (("leaderboard", world.shared.id), client.leaderboard(world.shared)),
    ]:
        assert json.loads(world.command(*arguments, "--json").stdout) == record.to_dict()


def test_compare_and_leaderboard_print_tables(world):
    compared = world.command("compare", world.plain.id, world.thinker.id).stdout
    assert re.search(r"5 +8 +0% +100% +-100 .* thinker leads", compared)
    ranked = world.command("leaderboard", world.shared.id).stdout
    assert re.search(r"1 +1 +alpha .* 100%", ranked)
    assert len(re.findall(r"2 +2-3 +(beta|gamma)", ranked)) == 2


def test_list_leads_to_an_attempt_whose_text_stays_text(world):
    assert world.plain.id in world.command("list").stdout
    assert world.plain.id not in world.command("list", "--model", "thinker").stdout
    rows = world.command("list", world.plain.id, "--unsolved").stdout.splitlines()[1:]
    assert len(rows) == 32
    shown = world.command("show", world.plain.id, *rows[0].split()[:2]).stdout
    assert f"{world.markup}\\x1b[2J\\x00\\u202e" in shown
    assert "Before move 1" in shown
    assert "[bold]" in world.command("show", world.plain.id).stdout


def test_a_sealed_evaluation_gives_no_verdict_away(world, tmp_path):
    listed = world.command("list", world.sealed.id).stdout
    shown = world.command("show", world.sealed.id, listed.splitlines()[-1].split()[0]).stdout
    world.command("export", world.sealed.id, "-o", tmp_path / "a.csv")
    assert "withheld" in listed
    assert "withheld" in shown
    assert "illegal" not in listed + (tmp_path / "a.csv").read_text(encoding="utf-8")


def test_no_reply_becomes_a_formula(world, tmp_path):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " \n=1", "\u200b=1", "＝1", "\r=1"]
    replies = [*formulas, 'fine, "quoted";=1\nsecond line']
    run = world.client.create_evaluation(
        "=cmd", puzzles=["hanoi"], levels=[9], items=1, samples=len(replies)
    )
    (item,) = run.items()
    run.submit_many([(item.id, sample, reply) for sample, reply in enumerate(replies)])
    world.command("export", run.id, "-o", tmp_path / "attempts.CSV")
    with open(tmp_path / "attempts.CSV", encoding="utf-8-sig", newline="") as file:
        *guarded, last = csv.DictReader(file)
    assert [row["response"][0] for row in guarded[:-1]] == ["'"] * 8
    assert guarded[-1]["response"] == "\\r=1"
    assert (last["response"], last["model"], last["outcome"]) == (replies[-1], "'=cmd", "no_answer")


def test_an_export_imports_to_the_same_scores(world, tmp_path):
    world.command("export", world.thinker.id, "-o", tmp_path / "out", "--format", "csv")
    imported = json.loads(world.command("import", tmp_path / "out", "--json").stdout)
    assert (imported["model"], imported["imported"]) == ("thinker", True)
    for ours, theirs in zip(
        imported["points"], world.thinker.summary().to_dict()["points"], strict=True
    ):
        for key in ("level", "items", "pass_at_k", "outcomes", "output_tokens"):
            assert ours[key] == theirs[key]


def test_an_export_keeps_missing_samples_and_the_replies_own_first_signs(world, tmp_path):
    run = world.client.create_evaluation(
        "-m", puzzles=["hanoi"], levels=[2, 3], variant="classic", samples=5
    )
    item = next(iter(run.items()))
    replies = ["- 1,0,1\n- 2,0,2\n- 1,1,2", "'=1", "'tis"]
    run.submit_many([(item.id, sample, reply) for sample, reply in enumerate(replies)])
    run.finalize(skipped_cells=[1])
    world.command("export", run.id, "-o", tmp_path / "a.csv")
    imported = json.loads(world.command("import", tmp_path / "a.csv", "--json").stdout)
    (point,) = imported["points"]
    assert point["outcomes"] == {"solved": 1, "no_answer": 2, "missing": 2}
    assert (imported["model"], imported["complete"]) == ("-m", False)
    attempts = world.client.get_evaluation(imported["evaluation"]).attempts()
    assert [graded.attempt.reply for graded in attempts] == replies


def row(response="no", **fields):
    (item,) = unseen.generate("hanoi", 3, variant="classic")
    response = unseen.solve(item).text if response == "right" else response
    return json.dumps({"puzzle": "hanoi", "instance": item.instance, "response": response} | fields)


def test_import_makes_an_evaluation_of_each_model(world):
    rows = "\n".join(
        [
            row("right", model="a", output_tokens="1,200"),
            row(model="b"),
            row(model="a", output_tokens=300.0, input_tokens="1.234E+03"),
        ]
    )
    a, b = map(json.loads, world.command("import", "-", "--json", stdin=rows).stdout.splitlines())
    (point,) = a["points"]
    assert (point["variant"], point["samples"], point["accuracy"]) == ("classic", 2, 0.5)
    assert (a["usage"]["output_tokens"], b["model"], b["complete"]) == (1500, "b", True)
    assert a["usage"]["input_tokens"] == 1234
    merged = json.loads(world.command("import", "-", "--model", "m", "--json", stdin=rows).stdout)
    assert merged["points"][0]["samples"] == 3


@pytest.mark.parametrize(
    "bad",
    [
        "{",
        row(output_tokens="1.200"),
        row(input_tokens="1.23E+03"),
        row(variant="old"),
        row(puzzle="chess"),
    ],
)
def test_a_bad_row_stops_an_import_unless_it_is_skipped(world, bad):
    rows, before = f"{row()}\n{bad}\n", len(list(world.client.list_evaluations()))
    assert "line 2: " in world.command("import", "-", "--model", "m", stdin=rows, status=1).stderr
    assert len(list(world.client.list_evaluations())) == before
    result = world.command("import", "-", "--model", "m", "--skip-bad-rows", "--json", stdin=rows)
    assert json.loads(result.stdout)["points"][0]["outcomes"] == {"no_answer": 1}


@pytest.mark.parametrize("field", ["model", "finish_reason", "thinking"])
def test_what_the_service_would_refuse_leaves_no_evaluation_behind(world, field):
    size = world.client.server_info().limits.reply_bytes if field == "thinking" else 200
    rows = f"{row(model='a')}\n{row(**{'model': 'b', field: 'x' * (size + 1)})}"
    before = len(list(world.client.list_evaluations()))
    assert f"line 2: {field} has" in world.command("import", "-", stdin=rows, status=1).stderr
    assert len(list(world.client.list_evaluations())) == before


def test_verify_and_import_both_heed_a_row_that_starts_in_thinking(world):
    draft = row("right", starts_in_thinking="TRUE", finish_reason="length", model="m")
    imported = json.loads(world.command("import", "-", "--json", stdin=draft).stdout)
    verified = json.loads(CliRunner().invoke(main, ["verify"], input=draft).stdout)
    assert [verified["outcome"]] == list(imported["points"][0]["outcomes"]) == ["truncated"]


def test_real_replies_import_to_their_labels(world):
    solved = sum(entry["expect"]["solved"] for entry in corpus("hanoi"))
    path = os.path.join(os.environ["UNSEEN_CORPUS"], "hanoi.jsonl")
    summary = json.loads(world.command("import", path, "--model", "all", "--json").stdout)
    assert sum(point["outcomes"].get("solved", 0) for point in summary["points"]) == solved


@pytest.mark.parametrize("command", [["report"], ["export", "any"]])
def test_the_database_is_never_the_output(command, tmp_path):
    (database := tmp_path / "unseen.db").write_text("kept")
    result = CliRunner().invoke(main, [*command, "--db", str(database), "-o", str(database)])
    assert "is the database" in result.stderr
    assert database.read_text() == "kept"


def test_a_share_is_never_rounded_to_all_or_nothing():
    shares = [0, 0.0004, 0.0096, 0.5, 0.996, 1]
    assert list(map(wording.percent, shares)) == ["0%", "0.04%", "1%", "50%", ">99%", "100%"]
