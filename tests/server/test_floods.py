"""What one caller can make the server hold or wait for. benchmarks/floods.py has the figures."""

import json
import threading
import time

import grpc
import pytest

import unseen
from tests.support.service import WRONG, Service, hanoi, refused
from unseen.evaluations import submitting
from unseen.evidence import grading
from unseen.evidence.refusals import Refusal
from unseen.server import front, places, request_shape
from unseen.v1 import attempt_pb2, evaluation_pb2, grading_pb2

SUBMIT = "/unseen.v1.UnseenService/SubmitAttempts"


@pytest.fixture
def service(tmp_path):
    with Service(str(tmp_path / "unseen.db")) as running:
        yield running


def bearer(token):
    return [("authorization", f"Bearer {token}")]


@pytest.fixture
def stall(service):
    """Starts a call whose request never comes."""
    done = threading.Event()
    yield lambda token, method=SUBMIT: service.channel.stream_unary(method).future(
        iter(done.wait, True), metadata=bearer(token)
    )
    done.set()


def until(condition):
    while not condition():
        time.sleep(0.01)


def test_the_key_and_its_role_are_checked_before_the_request_is_read(service, stall):
    token = service.operator.create_key("alice").token
    assert stall("made-up").code() == grpc.StatusCode.UNAUTHENTICATED
    denied = stall(token, "/unseen.v1.UnseenService/CreateKey")
    assert denied.code() == grpc.StatusCode.PERMISSION_DENIED


def test_stalled_senders_give_way_to_others(service, stall):
    bob = service.entrant("bob")
    calls = [stall(service.operator.create_key(f"e{n}").token) for n in range(6)]
    until(lambda: any(call.done() for call in calls))
    assert bob.server_info().entrant == "bob"
    assert {call.code() for call in calls if call.done()} == {grpc.StatusCode.UNAVAILABLE}
    assert not all(call.done() for call in calls)


def test_a_stalled_sender_does_not_block_its_own_key_for_good(service, stall, monkeypatch):
    monkeypatch.setattr(places, "PATIENCE_SECONDS", 0.1)
    token = service.operator.create_key("alice").token
    calls = [stall(token), stall(token)]
    until(lambda: any(call.done() for call in calls))
    assert '"SERVER_BUSY"' in service.log


def test_a_caller_can_queue_only_so_many_calls(service, stall, monkeypatch):
    monkeypatch.setattr(front, "CALLS_OF_A_CALLER", 3)
    token, bob = service.operator.create_key("alice").token, service.entrant("bob")
    calls = [stall(token) for _ in range(4)]
    until(lambda: any(call.done() for call in calls))
    assert "too many calls" in next(call for call in calls if call.done()).details()
    assert bob.server_info().entrant == "bob"


@pytest.mark.parametrize(
    "message",
    [
        attempt_pb2.SubmitAttemptsRequest(attempts=[{}] * 40_000),
        evaluation_pb2.CreateEvaluationRequest(spec={"cells": [{}] * 40_000}),
        evaluation_pb2.FinalizeEvaluationRequest(skipped_cells=bytes(2_000_001)),
    ],
    ids=["attempts", "nested", "packed"],
)
def test_too_many_entries_are_refused_as_bytes(message):
    with pytest.raises(Refusal, match="more than the limit"):
        request_shape.check(message.DESCRIPTOR, message.SerializeToString())


def test_requests_at_the_limits_pass_and_broken_ones_get_a_clear_error(service):
    full = attempt_pb2.SubmitAttemptsRequest(attempts=[{"reply": "x" * 200, "rating": 1}] * 1000)
    for message in (full, grading_pb2.SimulateRequest(steps=["[1, 0, 2]"] * 20_000)):
        request_shape.check(message.DESCRIPTOR, message.SerializeToString())
    send = service.channel.unary_unary(SUBMIT)
    assert "limit of 1,000 attempts" in send.future(b"\x12\x00" * 100_000).details()
    for broken in (b"\xff" * 100_000, b"\x0b" * 100_000, full.SerializeToString()[:-1]):
        assert "not a valid SubmitAttemptsRequest" in send.future(broken).details()


@pytest.fixture
def held_grading(monkeypatch):
    """Each trip to the core is noted, and waits for `go`."""
    real, trips, go = grading.verify, [], threading.Event()

    def verify(items, *others):
        trips.append(len(items))
        go.wait()
        return real(items, *others)

    monkeypatch.setattr(grading, "verify", verify)
    yield trips, go
    go.set()


def batch(run, samples):
    item = next(iter(run.items())).id
    sent = [{"item_id": item, "sample": sample, "reply": "x" * 2000} for sample in samples]
    return attempt_pb2.SubmitAttemptsRequest(evaluation_id=run.id, attempts=sent)


def test_large_requests_are_worked_on_in_turn(service, held_grading, monkeypatch):
    monkeypatch.setattr(front, "LARGE_BYTES", 1000)
    trips, go = held_grading
    run, bob = hanoi(service.entrant("alice"), samples=4), service.entrant("bob")
    sent = [(batch(run, [n]), service.operator.create_key("alice").token) for n in range(4)]
    calls = [service.stub.SubmitAttempts.future(r, metadata=bearer(token)) for r, token in sent]
    until(lambda: trips and any(call.done() for call in calls))
    assert bob.server_info().entrant == "bob"
    assert trips == [1]
    go.set()
    assert sorted(call.code().name for call in calls) == ["OK", "OK", "OK", "UNAVAILABLE"]


def test_grading_stops_when_the_caller_hangs_up(service, held_grading, monkeypatch):
    monkeypatch.setattr(submitting, "_PART_CHARACTERS", 1000)
    trips, go = held_grading
    seen, real = [], submitting._grade
    monkeypatch.setattr(submitting, "_grade", lambda *all: seen.append(all[0]) or real(*all))
    run = hanoi(service.operator, samples=10)
    call = service.stub.SubmitAttempts.future(batch(run, range(10)))
    until(lambda: trips)
    call.cancel()
    seen[0].abandoned.wait()
    go.set()
    until(lambda: '"CANCELLED"' in service.log)
    assert trips == [1]
    assert not list(run.attempts())


def test_stalled_exports_of_a_large_attempt_hold_up_no_other_call(service, tmp_path):
    run, reply = hanoi(service.operator), "é" * 2_000_000 + WRONG
    run.submit(next(iter(run.items())).id, 0, reply)
    run.finalize()
    request = evaluation_pb2.ExportEvaluationRequest(evaluation_id=run.id)
    stalled = [service.stub.ExportEvaluation(request) for _ in range(6)]
    begun = [next(stream).text for stream in stalled]
    assert [each.attempt.reply for each in run.attempts()] == [reply]
    run.export(tmp_path / "bundle")
    whole = begun[0] + "".join(piece.text for piece in stalled[0])
    assert whole == (tmp_path / "bundle").read_text()
    assert json.loads(whole.splitlines()[-2])["reply"] == reply
    for stream in stalled:
        stream.cancel()


def test_json_of_countless_values_is_refused_unparsed(service):
    countless = '{"a": [' + "0," * 2_000_000 + "0]}"
    run = hanoi(service.operator)
    with refused("INVALID_ARGUMENT", "BAD_INPUT", "JSON values"):
        run.submit(next(iter(run.items())).id, 0, WRONG, search_trace_json=countless)
    spec = {"cells": [{"puzzle": "hanoi", "level": 3, "items": 1, "parameters_json": countless}]}
    request = evaluation_pb2.CreateEvaluationRequest(model="m", spec=spec)
    assert "JSON values" in service.stub.CreateEvaluation.future(request).details()


@pytest.mark.parametrize("loop", ["B A T\n", "h1. BAT\n", "| a | b |\n"])
def test_the_parts_of_a_looping_trace_move_on_to_its_end(loop):
    # The reader reports only the first of these repeats, so a part can't start after its last.
    (item,) = unseen.generate("crossword", 4, seed=0)
    trace = loop * (4_500_000 // len(loop)) + "\n" + unseen.solve(item).text
    assert unseen.analyze_trace(item, trace)[-1].verdict.solved


def test_a_trace_that_is_read_in_parts_loses_no_candidate():
    item = unseen.load("hanoi", {"start": [[1], [], []], "goal": [[], [], [1]]})
    prose, long = "Hmm, é.\n" * 15_000, ", ".join(["[1, 0, 1], [1, 1, 0]"] * 200_000)
    drafts = [f"moves = [[1, 0, 1], [{n}, 1, 2]]\n" for n in range(2, 42)]
    trace = prose.join([*drafts, f"moves = [{long}, [1, 0, 2]]\n", "moves = [[1, 0, 2]]\n"])
    found = unseen.analyze_trace(item, trace)
    assert [each.verdict.valid_steps for each in found] == [1] * 40 + [400_001, 1]
    assert [each.position for each in found] == sorted(each.position for each in found)
