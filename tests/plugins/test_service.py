"""Plug-ins through the service, the runner, the report and the audit."""

import json
import subprocess
import sys

import pytest

from tests.support.evaluating import Evals, outcomes
from tests.support.plugins import SECRET, Sums, installed, raising, right_reply
from tests.support.scripted_model import ScriptedModel
from tests.support.service import cli, refused, solution
from tests.support.upgrades import ONLY_LATER, later_grader

CELL = {"puzzles": "sums", "levels": 3, "items": 4}


def _fussy(instance, answer):
    if not answer.isdigit():
        raise ValueError(instance)
    return Sums().check(instance, answer)


def test_the_instance_waits_until_solutions_are_due(sums, service, operator):
    item_set = operator.create_item_set(**CELL)
    runs = [
        client.create_evaluation("m", item_set=item_set.id)
        for client in (operator, service.entrant("lab"))
    ]
    for run in runs:
        items = list(run.items())
        run.submit_many((item.id, 0, right_reply(item.prompt)) for item in items)
        run.finalize()
        seen = [*run.items(), *run.attempts(), run.summary()]
        assert SECRET not in json.dumps([each.to_dict() for each in seen]) + service.log
        assert items[0].instance == {"_unseen": {"level": 3, "prompt": items[0].prompt}}
        assert outcomes(run.summary().to_dict()) == {"solved": 4}
    operator.retire_item_set(item_set.id)
    assert all(item.answer_key.instance["note"] == SECRET for item in runs[1].items())


def test_entrants_get_no_oracle(sums, service, operator):
    entrant, guess = service.entrant("lab"), {"numbers": [1, 2], "total": 3}
    imported = [{"puzzle": "sums", "instance_json": json.dumps(guess)}]
    for call in (
        lambda: entrant.verify("sums", guess, "Answer: 3"),
        lambda: entrant.simulate("sums", guess, []),
        lambda: entrant.create_evaluation("m", imported=imported),
    ):
        with refused("PERMISSION_DENIED", "OPERATOR_ONLY"):
            call()
    assert operator.verify("sums", guess, "Answer: 3").verdict.solved
    (item,) = operator.create_evaluation("m", **CELL | {"items": 1}).items()
    with refused("INVALID_ARGUMENT", "BAD_INPUT", "only its prompt"):
        operator.verify("sums", item.instance, right_reply(item.prompt))


def test_the_ledger(operator):
    def small(_, rng):
        return {"numbers": [number := rng.randrange(60)], "total": number}

    with installed(sums=Sums(generate=small)):
        runs = [operator.create_evaluation("m", **CELL | {"items": 10}) for _ in range(3)]
        assert len({item.prompt for run in runs for item in run.items()}) == 30


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"solve": lambda _: "0"}, "fails its own solution"),
        ({"check": raising(SystemExit(SECRET))}, "raised SystemExit in check$"),
    ],
)
def test_no_item_goes_out_unsolved(operator, changes, message):
    with installed(sums=Sums(**changes)), refused("FAILED_PRECONDITION", "PLUGIN_FAILED", message):
        operator.create_evaluation("m", **CELL)


def test_a_set_cant_be_joined_without_its_plug_in(operator):
    with installed(sums=Sums()):
        item_set = operator.create_item_set(**CELL)
    with refused("FAILED_PRECONDITION", "PLUGIN_FAILED", "isn't installed"):
        operator.create_evaluation("m", item_set=item_set.id)


def test_a_failing_check_refuses_only_its_reply(operator):
    with installed(sums=Sums(check=_fussy)):
        run = operator.create_evaluation("m", puzzles=["sums", "hanoi"], levels=3, items=2)
        a, b, c, _ = sorted(run.items(), key=lambda item: item.puzzle, reverse=True)
        replies = [(a.id, 0, "Answer: x"), (b.id, 0, right_reply(b.prompt)), (c.id, 0, solution(c))]
        fault, *others = run.submit_many(replies, return_errors=True)
    assert (fault.reason, str(fault)) == (
        "PLUGIN_FAILED",
        "plug-in sums raised ValueError in check",
    )
    assert all(verdict.solved for verdict in others)
    assert outcomes(run.summary().to_dict()) == {"solved": 2, "missing": 2}


def test_paid_replies_wait_for_a_mended_check(db):
    def script(call):
        return "Answer: many" if call.number == 2 else right_reply(call.prompt)

    evals = Evals("--db", db)
    with ScriptedModel(script) as model:
        with installed(sums=Sums(check=_fussy)):
            flags = f"--model m --base-url {model.url} --puzzle sums:3 --items 4"
            assert "Replies not yet scored: 1" in evals.run(flags, status=1).output
            (run,) = json.loads(cli("list", "--json", "--db", db).stdout)
            assert "Replies not yet scored: 1" in evals.run(f"--resume {run['id']}", 1).output
        with installed(sums=Sums()):
            summary = evals.summary(f"--resume {run['id']}")
        assert (outcomes(summary), len(model.calls)) == ({"solved": 3, "wrong": 1}, 4)


@pytest.mark.parametrize("strategy", ["plain", "cot-sc", "refine", "tot"])
def test_the_simulated_player(sums, db, strategy):
    flags = f"--model simulated:0 --puzzle sums:3 --items 3 --strategy {strategy}"
    assert outcomes(Evals("--db", db).summary(flags)) == {"solved": 3}


def test_the_simulated_player_on_a_server(sums, evals):
    flags = "--model simulated:0 --puzzle sums:3 --items 3"
    assert outcomes(evals.summary(f"{flags} --seed 1")) == {"solved": 3}
    assert "gives up on sums" in evals.run(flags).stderr


def test_a_client_needs_no_plug_in(sums, server):
    with ScriptedModel(lambda call: right_reply(call.prompt)) as model:
        flags = f"eval --model m --base-url {model.url} --puzzle sums:2-3 --items 2 --json"
        access = ["--server", server.address, f"--token={server.token}"]
        command = [sys.executable, "-m", "unseen", *flags.split(), *access]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    assert outcomes(json.loads(printed)) == {"solved": 4}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A database with a run of a plug-in that is gone, the run's summary, and its bundle."""
    folder = tmp_path_factory.mktemp("finished")
    db, bundle = folder / "runs.db", folder / "bundle.jsonl"
    with installed(sums=Sums()):
        flags = "--model simulated:0.3 --puzzle sums:2-3 --puzzle hanoi:3 --items 12"
        summary = Evals("--db", db).summary(flags)
    cli("export", summary["evaluation"], "--db", db, "-o", bundle)
    return db, summary, bundle


def test_a_database_outlives_its_plug_in(finished, tmp_path):
    db, summary, _ = finished
    run = summary["evaluation"]
    assert "sums" in cli("list", "--db", db).stdout
    assert json.loads(cli("show", run, "--json", "--db", db).stdout) == summary
    cli("report", run, "--db", db, "-o", tmp_path / "report.html")
    assert "sums" in (tmp_path / "report.html").read_text("utf-8")


def test_audit_with_the_plug_in(sums, finished):
    output = cli("audit", finished[2]).stdout
    assert "Audit passed" in output
    assert "36 attempts regraded" in output


def test_a_grader_that_differs_is_told_before_a_plug_in_that_is_missing(operator, tmp_path):
    with installed(sums=Sums()):
        run = operator.create_evaluation("m", puzzles=["hanoi", "sums"], levels=3, items=1)
        hanoi, _ = run.items()
        run.submit(hanoi.id, 0, ONLY_LATER + solution(hanoi))
        run.finalize()
        run.export(bundle := tmp_path / "bundle.jsonl")
    with later_grader():
        output = cli("audit", bundle, status=3).stdout
    assert "Could not check sums" in output


def test_a_whole_set_is_not_confirmed_without_its_plug_in(operator, tmp_path):
    with installed(sums=Sums()):
        item_set = operator.create_item_set(**CELL)
        run = operator.create_evaluation("m", item_set=item_set)
        run.submit_many((item.id, 0, right_reply(item.prompt)) for item in run.items())
        run.finalize()
        operator.retire_item_set(item_set)
        operator.export_item_set(item_set, bundle := tmp_path / "set.jsonl")
        cli("audit", bundle)
    assert cli("audit", bundle, status=4).stdout.startswith("Not confirmed")


def test_audit_regrades(finished):
    with installed(sums=Sums(check=lambda *_: False)):
        assert "under the same grader version" in cli("audit", finished[2], status=1).output


@pytest.mark.parametrize(
    ("puzzles", "why"),
    [
        ({}, "isn't installed"),
        ({"sums": Sums(version=2)}, "2 is installed"),
        ({"sums": Sums(levels=None)}, "can't be used"),
        ({"sums": Sums(generate=raising(OSError))}, "OSError in generate"),
        ({"sums": Sums(check=raising(OSError))}, "OSError in check"),
    ],
)
def test_audit_says_what_it_could_not_check(finished, puzzles, why):
    with installed(**puzzles):
        output = cli("audit", finished[2], status=4).stdout
    for words in ("Not confirmed", "Could not check sums", why, "12 items"):
        assert words in output


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Add up", "Sum up", "commitment"),
        (SECRET, "x", "line"),
        ("I could", "I did", "receipt"),
    ],
)
def test_audit_without_the_plug_in_finds_changes(finished, tmp_path, old, new, message):
    (altered := tmp_path / "altered.jsonl").write_text(finished[2].read_text().replace(old, new))
    assert message in cli("audit", altered, status=1).output
