"""System messages, templates and examples, and what else a run records of its calls."""

import csv
import json

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import unseen
from tests.support.scripted_model import ScriptedModel, chat, message
from tests.support.service import cli
from unseen import _core, strategies
from unseen.cli import main
from unseen.runner.framing import Framing
from unseen.strategies.base import Options


def export(evals, summary, path):
    cli("export", summary["evaluation"], "-o", path, *evals.service)
    return path


def audited(evals, summary, folder):
    bundle = export(evals, summary, folder / "bundle.jsonl")
    cli("audit", bundle)
    return [json.loads(line) for line in bundle.read_text().splitlines()]


def test_what_is_sent_is_in_the_bundle(evals, client, tmp_path):
    template = tmp_path / "template.txt"
    template.write_bytes("\ufeff{examples}\r\nQ {0.__class__} \\1: {{ prompt }}\r\n".encode())
    with ScriptedModel(lambda call: "no") as model:
        summary = evals.summary(
            f"--model m --base-url {model.url} --puzzle game24:4 --items 1 --system 'Be brief.' "
            f"--template {template} --shots 2"
        )
    (call,) = model.calls
    (item,) = client.get_evaluation(summary["evaluation"]).items()
    assert call.body["messages"][0] == {"role": "system", "content": "Be brief."}
    assert call.prompt.endswith("\nQ {0.__class__} \\1: " + item.prompt)
    assert call.prompt.count("A right answer:") == 2
    header, _, attempt, _ = audited(evals, summary, tmp_path)
    assert attempt["prompt"] == call.prompt
    settings = header["evaluation"]["settings"]
    assert (settings["system"], settings["shots"]) == ("Be brief.", 2)
    assert settings["template"] == "{examples}\nQ {0.__class__} \\1: {{ prompt }}"


def test_anthropic_gets_the_system_message_in_its_own_field(evals, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    with ScriptedModel(lambda call: message("no")) as model:
        url = model.url.removesuffix("/v1")
        evals.run(f"--model anthropic:m --base-url {url} --puzzle hanoi:3 --items 1 --system Hi")
    body = model.calls[0].body
    assert (body["system"], [turn["role"] for turn in body["messages"]]) == ("Hi", ["user"])


@pytest.mark.parametrize("puzzle", unseen.catalog(), ids=lambda puzzle: puzzle.name)
def test_an_example_is_right_and_gives_way_to_a_test_item(puzzle):
    strategy = strategies.build(Options(shots=1))
    level = next(level for level, size in puzzle.sizes.items() if size.count >= 500)
    drawn = unseen.generate(puzzle.name, level, 3, seed="worked examples")
    text = Framing(strategy).examples(puzzle.name)
    item = next(item for item in drawn if item.prompt in text)
    assert unseen.verify(item, text.partition("A right answer:")[2]).solved
    apart = Framing(strategy, [_core.public_view(item).fingerprint]).examples(puzzle.name)
    assert item.prompt not in apart


def test_only_runs_with_the_same_additions_are_ranked_together(evals, client):
    shared = client.create_item_set(puzzles="hanoi", levels=[4], items=2)
    for flags in ("", "--system A", "--system B", "--shots 1"):
        evals.run(f"--model simulated:0 --model simulated:1 --item-set {shared.id} {flags}")
    boards = client.leaderboard(shared).boards
    assert [len(board.ranking.entries) for board in boards] == [2] * 4
    assert (boards[0].division.framing, boards[3].division.framing) == ("", "1-shot")


def test_a_template_must_have_a_place_for_the_puzzle(local, tmp_path):
    (tmp_path / "t.txt").write_text("Solve {puzzle}")
    flags = f"--model simulated:0 --puzzle hanoi:3 --template {tmp_path / 't.txt'}"
    assert "must hold {prompt}" in local.run(flags, 1).stderr


def test_a_change_of_version_is_seen_across_a_resume(evals, tmp_path):
    with ScriptedModel(lambda call: chat("no") | {"model": f"m-{call.number}"}) as model:
        flags = f"--model m --base-url {model.url} --concurrency 1"
        first = evals.run(f"{flags} --puzzle hanoi:4 --items 2 --max-total-tokens 1")
        second = evals.run(f"{flags} --resume --json")
    assert "changed" not in first.stderr
    assert "'m-1' and 'm-2' replied" in second.stderr
    lines = audited(evals, json.loads(second.stdout), tmp_path)
    assert [line["model_version"] for line in lines if line["type"] == "attempt"] == ["m-1", "m-2"]


def test_judge_calls_are_stored(evals, tmp_path):
    with ScriptedModel(lambda call: "Flows well.\nRating: 7") as judge:
        summary = evals.summary(
            f"--model simulated:0 --puzzle writing:2 --items 1 --judge j --base-url {judge.url}"
        )
    judging = json.loads(audited(evals, summary, tmp_path)[2]["judging_json"])
    assert judging["prompt"] == judge.calls[0].prompt
    calls = [(call["reply"], call["rating"], call["output_tokens"]) for call in judging["calls"]]
    assert calls == [("Flows well.\nRating: 7", 7, 20)] * 5


def test_csv_and_parquet(evals, tmp_path, monkeypatch):
    summary = evals.summary("--model simulated:0 --puzzle hanoi:3 --variant classic --samples 2")
    rows = pq.read_table(export(evals, summary, tmp_path / "x.Parquet")).to_pylist()
    with export(evals, summary, tmp_path / "x.csv").open(encoding="utf-8-sig", newline="") as file:
        written = list(csv.DictReader(file))
    prompt = unseen.generate("hanoi", 3, variant="classic")[0].prompt
    assert [(r["prompt"], r["optimal_length"], r["solved"]) for r in rows] == [
        (prompt, 7, True)
    ] * 2
    assert (written[0]["prompt"], written[0]["optimal_length"]) == (prompt, "7")
    assert list(written[0]) == list(rows[0])
    assert isinstance(json.loads(written[0]["parameters"]), dict)

    monkeypatch.setattr("unseen._extras.find_spec", lambda module: None)
    words = ["export", summary["evaluation"], "-o", str(tmp_path / "y.parquet"), *evals.service]
    assert "parquet extra" in CliRunner().invoke(main, words).stderr
    assert not (tmp_path / "y.parquet").exists()
