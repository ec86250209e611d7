"""Dry runs, warnings and refusals, all before a call is made or a database is created."""

import os
import subprocess
import sys

import pytest

from tests.support.scripted_model import ScriptedModel


def test_a_dry_run_counts_the_calls_that_the_run_then_makes(local, tmp_path):
    with ScriptedModel(lambda call: "no") as model:
        flags = f"--model m --base-url {model.url} --puzzle hanoi:4-5 --gap --items 3 --samples 2"
        expected = local.summary(f"{flags} --max-tokens 500 --dry-run")
        assert (model.calls, list(tmp_path.iterdir())) == ([], [])
        local.run(flags)
    assert expected["calls"] == len(model.calls) == 16
    assert 0 < expected["least_output_tokens"] < expected["most_output_tokens"] == 16 * 500


def test_the_gap_takes_several_fresh_items_under_a_classic_preset(local):
    flags = "--model m --preset illusion --puzzle hanoi:5 --gap --dry-run"
    assert local.summary(flags)["calls"] == (1 + 10) * 25


def test_a_dry_run_counts_the_judge_and_the_longer_prompt(local):
    def expect(flags):
        return local.summary(f"--model m --items 2 --dry-run {flags}")

    assert expect("--puzzle writing:3 --judge j")["calls"] == 2 * (1 + 5)
    usual, longer = (expect(f"--puzzle hanoi:3 --prompt {it}") for it in ("standard", "algorithm"))
    assert longer["input_tokens"] > usual["input_tokens"]


def test_a_preset_keeps_to_the_levels_of_the_variant(local):
    cells = local.summary("--model m --preset quick --variant classic --dry-run")["cells"]
    assert [cell["level"] for cell in cells if cell["puzzle"] == "game24"] == [4]


def test_a_refusal_by_the_service_is_one_line_and_no_more(local):
    flags = local.arguments("--model simulated:0 --puzzle hanoi:3 --samples 100000")
    quiet = {name: value for name, value in os.environ.items() if name != "GRPC_VERBOSITY"}
    done = subprocess.run([sys.executable, "-m", "unseen", *flags], capture_output=True, env=quiet)
    assert done.stderr == b"Error: samples must be from 1 to 10,000, not 100000\n"


def test_the_illusion_preset_is_the_papers(local):
    expected = local.summary("--model m --preset illusion --dry-run")
    assert expected["calls"] == 25 * (12 + 15 + 4 + 39)
    assert expected["most_output_tokens"] == expected["calls"] * 64_000


def test_flags_override_a_preset(local):
    with ScriptedModel(lambda call: "no") as model:
        local.run(f"--model m --base-url {model.url} --preset illusion --puzzle hanoi --samples 1")
    assert len(model.calls) == 12
    assert (model.calls[0].body["temperature"], model.calls[0].body["max_tokens"]) == (1, 64_000)
    assert "Expect 95 calls" in local.run("--model m --preset quick --dry-run").stdout


def test_the_warning_and_the_summary_mark_the_same_levels_as_over_the_cap(evals):
    flags = "--model simulated:0 --puzzle hanoi:3-6 --variant classic --max-tokens 120"
    assert "hanoi levels 5, 6: the shortest answer can't fit" in evals.run(flags).stderr
    assert [p["level"] for p in evals.summary(flags)["points"] if p["over_cap"]] == [5, 6]


def test_the_warning_claims_no_shortest_answer_where_only_a_move_limit_is_known(evals):
    warning = evals.run("--model m --puzzle rulebook:24 --max-tokens 96 --dry-run").stderr
    assert "level 24: an answer as long as the move limit can't fit the cap of 96" in warning


@pytest.mark.parametrize(
    ("flags", "cap"),
    [
        ("--max-item-tokens 120", "the cap of 120 tokens (--max-item-tokens)"),
        ("--strategy tot-dfs --max-nodes 30", "a search of at most 30 steps"),
        ("--strategy tot --max-calls 15", "a search of at most 15 steps"),
    ],
)
def test_every_cap_gets_a_warning_before_and_a_caveat_after(evals, flags, cap):
    result = evals.run(f"--model simulated:0 --puzzle hanoi:3-6 --variant classic {flags}")
    assert f"hanoi levels 5, 6: the shortest answer can't fit {cap}" in result.stderr
    assert "Most failures were cut off at hanoi (classic) levels" in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--puzzle hanoi:3", "--model"),
        ("--model m", "--puzzle"),
        ("--model m --puzzle chess:3", "'chess'"),
        ("--model m --puzzle hanoi", "--levels"),
        ("--model m --puzzle hanoi:3-99", "level"),
        ("--model m --puzzle hanoi:7-3", "'7-3'"),
        ("--model m --puzzle hanoi:3 --param size=3", "'size'"),
        ("--model m --puzzle hanoi:3 --param length=99", "length"),
        ("--model m --puzzle game24:4 --gap", "--gap is for"),
        ("--model m --puzzle hanoi:3 --item-set x", "can't go with --puzzle"),
        ("--model m --puzzle hanoi:3 --base-url localhost:8000", "--base-url"),
        ("--model m --puzzle hanoi:3 --thinking-budget 2000", "anthropic:"),
        ("--model anthropic:c --puzzle hanoi:3 --thinking-budget 2000 --max-tokens 9", "exceed"),
        ("""--model m --puzzle hanoi:3 --extra-body '{"n": 4}'""", "--samples"),
        ("""--model m --puzzle hanoi:3 --extra-body '{"seed": 4}'""", "pass@k"),
        ("""--model m --puzzle hanoi:3 --extra-body '{"model": "other"}'""", "use --model"),
        ("""--model m --puzzle hanoi:3 --extra-body '{"max_tokens": 9}'""", "use --max-tokens"),
        ("""--model m --temperature 1 --extra-body '{"temperature": 0}'""", "use --temperature"),
        ("--model m --puzzle hanoi:3 --resume ''", "--resume is empty"),
        ("--model m --puzzle hanoi:3 --seed '' --dry-run", "--seed is empty"),
        ("--model m --puzzle hanoi:3 --base-url '' --dry-run", "--base-url is empty"),
        ("--model simulated:2 --puzzle hanoi:3", "from 0 to 1"),
        ("--model m --puzzle hanoi:3 --sealed --stop-after-collapse", "verdicts"),
        ("--finalize", "--resume"),
        ("--resume x", "no database"),
    ],
)
def test_bad_input_gets_one_line_and_makes_nothing(local, tmp_path, flags, cause):
    (line,) = local.run(flags, status=1).output.splitlines()
    assert cause in line
    assert list(tmp_path.iterdir()) == []
