"""However a run stops, what was paid for is kept, and is not paid for again."""

import json
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.evaluating import outcomes
from tests.support.scripted_model import HANG, ScriptedModel, chat, failure
from unseen import _core
from unseen.client import AsyncEvaluation, Attempt, UnavailableError
from unseen.runner.driver import FAILURES_IN_A_ROW
from unseen.runner.journal import Journal
from unseen.runner.service import Service

KEY = "sk-very-secret-key"


def twelve(model):
    return f"--model m --base-url {model.url} --puzzle hanoi:6-7 --items 6 --concurrency 2"


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_a_signal_loses_no_finished_sample(local, sign):
    with ScriptedModel(lambda call: HANG if call.number in (6, 7) else "no") as model:
        process = subprocess.Popen(
            [sys.executable, "-m", "unseen", *local.arguments(twelve(model))],
            stderr=subprocess.PIPE,
            text=True,
            # A shell that starts the tests in the background has them ignore SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        model.wait_for_calls(7)  # Both workers hang, so each has finished all its earlier calls.
        process.send_signal(sign)
        _, errors = process.communicate()
        summary = local.summary("--resume")
    if sign == signal.SIGINT:
        assert process.returncode == 130
        assert f"unseen eval --resume {summary['evaluation']}" in errors
        assert "Traceback" not in errors
    answered = [call.prompt for call in model.calls if call.number not in (6, 7)]
    assert len(answered) == len(set(answered)) == 12
    assert outcomes(summary) == {"no_answer": 12}


def test_replies_outlive_a_failing_service(local, monkeypatch, tmp_path):
    async def down(*arguments, **options):
        raise UnavailableError("the service is down")

    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with ScriptedModel(lambda call: "no") as model:
        with monkeypatch.context() as patch:
            patch.setattr(AsyncEvaluation, "submit_many", down)
            assert "the service is down" in local.run(twelve(model), status=1).stderr
        (journal,) = (tmp_path / "unseen").iterdir()
        kept = len(journal.read_text().split("\n")) - 1
        before = len(model.calls)
        assert outcomes(local.summary("--resume")) == {"no_answer": 12}
    assert kept >= before - 2
    assert len(model.calls) - before == 12 - kept
    assert not journal.exists()


def test_half_a_line_in_the_journal_costs_only_itself(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    journal, attempts = Journal("id", print), [Attempt("a", 0, "x\ud800\n"), Attempt("b", 0, "y")]
    journal.append(attempts[0])
    with (tmp_path / "unseen" / "id.jsonl").open("a") as file:
        file.write('\n{"item_id": "c", "sam')
    journal.append(attempts[1])
    assert journal.read() == attempts


def test_the_token_budget_stops_cleanly_and_resumes(evals):
    with ScriptedModel(lambda call: "no") as model:
        stopped = evals.summary(f"{twelve(model)} --concurrency 1 --max-total-tokens 100")
        assert (stopped["complete"], outcomes(stopped)) == (False, {"no_answer": 4, "missing": 8})
        resume = f"--resume {stopped['evaluation']}"
        assert evals.summary(f"{resume} --dry-run")["calls"] == 8
        assert "--temperature can't change" in evals.run(f"{resume} --temperature 1", 1).stderr
        assert evals.summary(f"{twelve(model)} {resume}")["complete"]
        assert evals.summary(resume)["complete"]
    assert len(model.calls) == 12


def test_a_resumed_run_is_the_named_entrants(local):
    with ScriptedModel(lambda call: "no") as model, ScriptedModel(lambda call: "no") as other:
        start = f"{twelve(model)} --max-total-tokens 1 --entrant"
        bob, carol = (local.summary(f"{start} {name}")["evaluation"] for name in ("bob", "carol"))
        assert "--entrant can't change" in local.run(f"--resume {carol} --entrant bob", 1).stderr
        resumed = local.run("--resume --entrant bob --json")
        moved = local.run(f"--resume --base-url {other.url}")
    assert json.loads(resumed.stdout)["evaluation"] == bob
    assert "began at" not in resumed.stderr
    assert f"began at {model.url!r}, and goes on at {other.url!r}" in moved.stderr


def test_replies_that_come_after_the_close_are_kept_in_a_file(local, monkeypatch, tmp_path):
    def close_first(call):
        with Service(local.service[1]).client() as client:
            next(iter(client.list_evaluations())).finalize()
        return "too late"

    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with ScriptedModel(close_first) as model:
        flags = f"--model m --base-url {model.url} --puzzle hanoi:3 --items 1"
        told = local.run(flags, status=1).stderr
    (journal,) = (tmp_path / "unseen").iterdir()
    assert str(journal) in told
    assert "--resume" not in told
    assert "too late" in journal.read_text()


def test_errors_count_and_only_they_are_tried_again(evals):
    with ScriptedModel(lambda call: failure(500, "oops") if call.number < 4 else "no") as model:
        result = evals.run(f"{twelve(model)} --retries 0 --json")
        first = json.loads(result.stdout)
        assert outcomes(first) == {"error": 3, "no_answer": 9}
        assert "answered 500: oops" in result.stderr
        assert outcomes(evals.summary(f"--resume {first['evaluation']}")) == {"no_answer": 12}
    assert len(model.calls) == 15


def test_a_run_can_be_closed_with_its_errors(evals, client):
    with ScriptedModel(lambda call: failure(400, "too long")) as model:
        failed = evals.summary(twelve(model), status=1)
        closed = evals.summary(f"--resume {failed['evaluation']} --finalize")
    assert (outcomes(closed), len(model.calls)) == ({"error": 12}, 12)
    assert client.get_evaluation(closed["evaluation"]).receipt


def test_an_endpoint_that_only_sends_rubbish_stops_the_run(evals):
    with ScriptedModel(lambda call: [1]) as model:
        result = evals.run(f"{twelve(model)} --items 99 --concurrency 1 --retries 0", status=1)
    assert len(model.calls) == FAILURES_IN_A_ROW
    assert "not a JSON object" in result.stderr.splitlines()[-1]


def test_a_reply_past_the_size_limit_is_an_error_and_spoils_no_other(evals):
    huge = "x" * (_core.MAX_REPLY_BYTES + 1)
    with ScriptedModel(lambda call: huge if call.number == 1 else "no") as model:
        assert outcomes(evals.summary(twelve(model))) == {"error": 1, "no_answer": 11}


def test_a_revoked_key_stops_the_run_and_is_written_nowhere(local, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    script = ["no", failure(400, f"bad request from {KEY}"), failure(401, f"who is {KEY}?")]
    with ScriptedModel(lambda call: script[call.number - 1]) as model:
        url = f"{model.url}?key={KEY}"
        result = local.run(f"{twelve(model)} --concurrency 1 --base-url {url}", status=1)
    assert len(model.calls) == 3
    assert "OPENAI_API_KEY" in result.stderr.splitlines()[-1]
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert all(KEY.encode() not in written for written in [result.output.encode(), *files])
    closed = local.summary("--resume --finalize")
    assert outcomes(closed) == {"no_answer": 1, "error": 1, "missing": 10}


def test_a_bad_key_does_not_wait_for_calls_in_flight(evals):
    second = threading.Event()

    def script(call):
        if call.number == 1:
            second.wait()
            return failure(401, "no")
        second.set()
        return HANG

    with ScriptedModel(script) as model:
        evals.run(twelve(model), status=1)
    assert len(model.calls) == 2


def test_a_key_is_not_sent_to_an_address_that_someone_else_stored(evals, client):
    settings = {"model": "m", "base_url": "none://elsewhere/v1"}
    planted = client.create_evaluation("m", puzzles="hanoi", levels=3, items=1, settings=settings)
    assert "give --base-url again" in evals.run(f"--resume {planted.id}", status=1).stderr


def test_the_calls_of_a_failed_sample_stay_counted_once_it_is_replaced(local):
    def script(call):
        return failure(400, "too long") if call.number in (2, 5) else chat("no", usage=(7, 3))

    with ScriptedModel(script) as model:
        flags = "--puzzle hanoi:3 --items 1 --strategy cot-sc --chains 3"
        local.run(f"--model m --base-url {model.url} {flags}", status=1)
        local.run("--resume", status=1)
        usage = local.summary("--resume")["usage"]
    assert usage["calls"] == len(model.calls) == 9
    assert (usage["input_tokens"], usage["output_tokens"], usage["errors"]) == (7 * 7, 7 * 3, 2)
