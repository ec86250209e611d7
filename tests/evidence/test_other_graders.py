"""The audit of bundles that another release scored."""

from typing import NotRequired

import pytest

import unseen
from tests.support import bundles
from tests.support.service import Service, hanoi, solution
from tests.support.upgrades import ONLY_LATER, RELEASED, later_grader
from unseen.evidence import records


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """Today's bundle: two replies fail, and one passes, whose thinking holds a candidate."""
    folder = tmp_path_factory.mktemp("bundle")
    with Service(str(folder / "unseen.db")) as service:
        run = hanoi(service.operator, items=3)
        right, for_later, wrong = run.items()
        run.submit(right.id, 0, solution(right), thinking=solution(right), output_tokens=99)
        run.submit_many([(for_later.id, 0, ONLY_LATER + solution(for_later)), (wrong.id, 0, "")])
        run.finalize()
        run.export(folder / "bundle.jsonl")
    return folder / "bundle.jsonl"


@pytest.fixture
def lines(exported):
    return bundles.lines_of(exported)


def released(name):
    return bundles.lines_of(RELEASED / f"{name}.jsonl")


def verdicts(lines):
    return [line["verdict"] for line in lines if line["type"] == "attempt"]


def claim(lines, version):
    """State another grader in the header and the summary."""
    lines[0]["evaluation"]["graders"]["hanoi"] = version
    lines[-1]["summary"]["versions"] |= {"grader": version, "hanoi.grader": version}


@pytest.mark.parametrize("name", ["surplus", "retired-surplus"])
def test_surplus_brackets_are_listed_with_both_scores(audit, name):
    lines = released(name)
    output = audit(lines, 3, "--receipt", lines[0]["receipt"])
    assert output.count("stored malformed (part_of_expression), today solved") == len(
        verdicts(lines)
    )
    assert "Mean accuracy: 0% stored, 100% today" in output
    assert "Audit passed" not in output


@pytest.mark.parametrize("name", ["finished", "retired"])
def test_another_grader_that_agrees_passes(audit, name):
    assert "Grader version 1 scored hanoi" in audit(released(name), 0)


def test_a_message_may_be_reworded_but_not_a_reason(audit, lines):
    verdicts(lines)[2]["message"] = "in other words"
    audit(lines, 0)
    verdicts(lines)[2]["reason"] = "another"
    assert "under the same grader version" in audit(lines, 1)


def test_only_the_grader_of_its_own_puzzle_excuses_a_verdict(audit, lines):
    with later_grader("hanoi"):
        assert "Mean accuracy: 33% stored, 67% today" in audit(lines, 3)
    with later_grader("river"):
        assert "under the same grader version" in audit(lines, 1)


def test_format_1_s_one_version_stands_for_every_puzzle(audit):
    lines = bundles.lines_of(bundles.FIXTURES / "shared.jsonl")
    puzzles = [cell["puzzle"] for cell in lines[0]["item_set"]["cells"]]
    cell_of = {line["position"]: line["cell"] for line in lines if line["type"] == "item"}
    unchanged = {puzzle.name for puzzle in unseen.catalog() if puzzle.grader_version == 1}
    for line in lines:
        if line["type"] == "attempt" and not line["error"]:
            line["verdict"]["reason"] += "x"
            audit(lines, 1 if puzzles[cell_of[line["item"]]] in unchanged else 3)
            line["verdict"]["reason"] = line["verdict"]["reason"][:-1]


def test_the_summary_must_follow_from_another_grader_s_verdicts(audit):
    lines = released("surplus")
    lines[-1]["summary"]["overall"]["value"] = 1.0
    assert "summary.overall.value" in audit(lines, 1)
    lines = released("surplus")
    verdicts(lines)[0].update(solved=True, outcome="solved")
    assert "summary." in audit(lines, 1)
    lines = released("finished")
    verdicts(lines)[0]["solved"] ^= True
    assert "no grader gives" in audit(lines, 1)


def test_figures_from_traces_are_checked_under_another_grader_too(audit, lines):
    lines[-1]["summary"]["points"][0]["candidates"]["traces"] += 1
    with later_grader():
        assert "candidates.traces" in audit(lines, 1)


def test_format_1_can_t_confirm_figures_from_traces_that_differ_today(audit):
    lines = bundles.lines_of(bundles.FIXTURES / "shared.jsonl")
    point = next(p for p in lines[-1]["summary"]["points"] if p["puzzle"] == "hanoi")
    point["candidates"]["traces"] += 1
    assert "doesn't hold what its grader found" in audit(lines, 3)


def test_a_forger_can_t_blame_another_grader(audit, lines):
    receipt, today = lines[0]["receipt"], lines[0]["evaluation"]["graders"]["hanoi"]
    verdicts(lines)[2]["reason"] = "forged"
    claim(lines, today - 1)
    assert "older than its set" in audit(lines, 1)
    bundles.rehash(lines)
    assert "older than its set" in audit(lines, 1)
    claim(lines, today + 1)
    assert "receipt does not match" in audit(lines, 1)
    bundles.rehash(lines)
    assert "not the one given" in audit(lines, 1, "--receipt", receipt)
    # With no receipt to hold it to, this can't be told from a later release's bundle.
    assert "upgrade unseen to confirm" in audit(lines, 3)


def test_a_bundle_can_t_pass_for_the_other_format(audit, lines):
    lines[0]["version"] = 1
    assert "not one of bundle format 1" in audit(lines, 1)
    del lines[0]["evaluation"]["graders"]
    assert "receipt does not match" in audit(lines, 1)


def test_later_statistics_are_named(audit, lines):
    for holder in (lines[0]["evaluation"], lines[-1]["summary"]):
        holder["statistics_version"] = 99
    bundles.rehash(lines)
    assert "Statistics version 99" in audit(lines, 0)
    lines[-1]["summary"]["overall"]["low"] = 0.3
    assert "can't be checked, as it states statistics version 99" in audit(lines, 1)


def test_a_later_field_is_hashed_only_where_it_has_a_value():
    class Later(records.SentFields):
        prompt: NotRequired[str]

    old = records.pick(records.SentFields, released("surplus")[-2])
    assert records.pick(Later, old, prompt="") == old
    assert records.pick(Later, old, prompt="seen") == old | {"prompt": "seen"}
