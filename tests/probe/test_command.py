"""`unseen probe`, against models that see nothing but prompts."""

import json
import re
import shlex
from dataclasses import replace

import pytest

import unseen
from tests.support.scripted_model import ScriptedModel, failure
from tests.support.service import cli
from unseen import _core
from unseen._catalog import find_puzzle
from unseen.runner.service import Service


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, status=0):
    return cli(*shlex.split(command), status=status)


def probe(flags):
    return {it["name"]: it for it in json.loads(run(f"probe {flags} --json").stdout)["tests"]}


def flagged(tests):
    return [name for name, test in tests.items() if test["flagged"]]


def hanoi_in(prompt):
    pegs = [json.loads(peg) for peg in re.findall(r"^\w+ \d: (\[.*\])$", prompt, re.MULTILINE)]
    return unseen.load("hanoi", {"start": pegs[:3], "goal": pegs[3:]})


def solving(when):
    def script(call):
        return unseen.solve(hanoi_in(call.prompt)).text if when(call.prompt) else "No idea."

    return ScriptedModel(script)


def at(model):
    return f"--model m --base-url {model.url} --puzzle hanoi:4 --items 10"


def test_a_reworded_leak_is_sent_as_it_stands(tmp_path):
    rows = [json.loads(line) for line in run("generate hanoi:4 --count 10").stdout.splitlines()]
    rows = [row | {"prompt": f"Exercise.\n{row['prompt']}"} for row in rows]
    (tmp_path / "leaked.json").write_text(json.dumps(rows, indent=1), encoding="utf-8-sig")
    with solving({row["prompt"] for row in rows}.__contains__) as model:
        tests = probe(f"{at(model)} --leaked leaked.json")
    assert flagged(tests) == ["leak"]
    with Service("unseen.db").client() as client:
        (leaked,) = (it for it in client.list_evaluations() if it.method.prompt_style == "custom")
        assert {it.attempt.prompt for it in leaked.attempts()} == {row["prompt"] for row in rows}
    assert tests["leak"]["gap"] == 1
    assert "wording isn't ours in 10 of 10" in tests["leak"]["notes"][0]
    assert [tests["wording"][key] for key in ("gap", "low", "high")] == [None] * 3
    assert tests["wording"]["why"].endswith("0%. Try easier levels: --puzzle hanoi:1,2,3")
    assert "--baseline" in tests["transfer"]["why"]


def test_knowing_only_the_famous_item():
    famous = unseen.generate("hanoi", 4, variant="classic")[0].prompt
    with solving(famous.__eq__) as model:
        assert flagged(probe(at(model))) == ["famous"]


def test_leaning_on_the_name():
    with solving(lambda prompt: "Hanoi" in prompt) as model:
        tests = probe(at(model))
    assert flagged(tests) == ["wording"]
    assert tests["famous"]["why"].endswith("100%. Try harder levels: --puzzle hanoi:5,6,7")


@pytest.mark.parametrize(
    ("model", "expected"), [("0.01", []), ("0.08,transfer=0.002", ["transfer"])]
)
def test_transfer_flags_the_family_and_not_a_better_player(model, expected):
    flags = f"--model simulated:{model} --baseline simulated:0.08 --puzzle hanoi:5 --items 20"
    assert flagged(probe(f"{flags} --seed 1")) == expected


def test_running_it_again_pays_only_for_what_is_missing(tmp_path):
    def calls(model):
        return json.loads(run(f"probe {at(model)} --dry-run --json").stdout)["calls"]

    with ScriptedModel(lambda c: failure(401, "bad key") if c.number > 30 else "No.") as broken:
        planned = calls(broken)
        assert not broken.calls
        assert not list(tmp_path.iterdir())
        assert "same command" in run(f"probe {at(broken)}", status=1).output
    with solving(lambda prompt: True) as moved:
        left = calls(moved)
        assert planned - 30 <= left < planned
        probe(at(moved))
        assert len(moved.calls) == left


def test_a_probe_outlives_a_release_but_not_its_grader(monkeypatch):
    with solving(lambda prompt: True) as model:
        first, paid = probe(at(model)), len(model.calls)
        monkeypatch.setattr(_core, "__version__", "99.0.0")
        assert probe(at(model)) == first
        assert len(model.calls) == paid
        monkeypatch.setattr(
            "unseen.runner.probing.find_puzzle",
            lambda name: replace(find_puzzle(name), grader_version=99),
        )
        assert json.loads(run(f"probe {at(model)} --dry-run --json").stdout)["calls"] == paid


def test_a_finished_probe_holds_for_its_address_alone():
    with solving(lambda prompt: "Hanoi" in prompt) as model, solving(bool) as other:
        first, paid = probe(at(model)), len(model.calls)
        assert probe(at(model)) == first
        assert len(model.calls) == paid
        assert flagged(probe(at(other))) == [] != flagged(first)


def test_errors_are_no_evidence():
    def script(call):
        if "Hanoi" in call.prompt:
            return unseen.solve(hanoi_in(call.prompt)).text
        return failure(500, "overloaded")

    with ScriptedModel(script) as model:
        tests = probe(f"{at(model)} --retries 0")
    assert not flagged(tests)
    assert "no reply" in tests["wording"]["why"]


def test_a_probe_is_reported_and_audited(tmp_path):
    (tmp_path / "leaked.jsonl").write_text(run("generate hanoi:6 --count 20 --seed 1").stdout)
    flags = "--model simulated:0.04,leak=0 --puzzle hanoi:6 --items 20 --leaked leaked.jsonl"
    found = json.loads(run(f"probe {flags} --seed 1 --json").stdout)
    run(f"export {found['evaluations']['hanoi leaked']} -o bundle.jsonl")
    run("audit bundle.jsonl")
    run("report")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "it learnt those items" in page
    assert page.count("<figure") == 1
    run(f"report {found['evaluations']['hanoi disguised']} --failures 1")
    assert "it learnt those items" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "give --puzzle"),
        ("--puzzle hanoi:99", "99"),
        ("--puzzle hanoi --leaked ''", "--leaked is empty"),
        ("--puzzle hanoi --leaked empty.jsonl", "holds no items"),
        ("--puzzle hanoi --baseline simulated:0.1,fame=0", "may have leak, famous"),
    ],
)
def test_bad_input_spends_nothing(tmp_path, flags, message):
    (tmp_path / "empty.jsonl").touch()
    with ScriptedModel(lambda call: "No.") as model:
        assert message in run(f"probe --model m --base-url {model.url} {flags}", status=1).output
    assert not model.calls
