import grpc
import pytest

from tests.support.service import WRONG, hanoi, refused, solution
from tests.support.upgrades import dump
from unseen.client import Attempt
from unseen.evidence.limits import LIMITS
from unseen.v1 import attempt_pb2
from unseen.v1.service_pb2_grpc import UnseenServiceStub


@pytest.fixture
def run(operator):
    return hanoi(operator, samples=2)


@pytest.fixture
def item(run):
    return next(iter(run.items()))


def send(service, run, *attempts):
    request = attempt_pb2.SubmitAttemptsRequest(evaluation_id=run.id, attempts=attempts)
    return service.stub.SubmitAttempts(request).results


def test_a_slot_is_written_once(service, run, item):
    wrong = {"item_id": item.id, "reply": WRONG}
    (first,) = send(service, run, wrong)
    again, better = send(service, run, wrong, wrong | {"reply": solution(item)})
    assert (first.duplicate, again.duplicate, again.verdict) == (False, True, first.verdict)
    assert (better.code, better.reason) == (grpc.StatusCode.ALREADY_EXISTS.value[0], "SLOT_TAKEN")
    assert not better.HasField("verdict")
    assert run.summary().points[0].outcomes == {"illegal": 1, "missing": 7}


def test_within_a_batch_the_first_attempt_wins(service, run, item):
    wrong = {"item_id": item.id, "reply": WRONG}
    results = send(service, run, wrong, wrong | {"reply": solution(item)}, wrong)
    assert [(r.reason, r.duplicate) for r in results] == [
        ("", False),
        ("SLOT_TAKEN", False),
        ("", True),
    ]
    assert service.operator.get_evaluation(run.id).attempt_count == 1


def test_a_bad_attempt_spoils_no_other(service, run, item):
    foreign = next(iter(hanoi(service.operator).items()))
    good = {"item_id": item.id, "reply": WRONG}
    bad = [
        {"item_id": foreign.id},
        {"item_id": f"{run.item_set.id}.4"},
        {"item_id": "\0"},
        good | {"sample": 2},
        good | {"sample": -1},
        good | {"output_tokens": -1},
        good | {"input_tokens": 2**63 - 1},
        good | {"latency_seconds": float("nan")},
        good | {"rating": 11},
        good | {"error": "so that I may try again"},
    ]
    results = send(service, run, *bad, good)
    assert [r.reason for r in results] == ["NOT_FOUND"] * 3 + ["BAD_INPUT"] * 7 + [""]
    assert [stored.attempt.reply for stored in run.attempts()] == [WRONG]


def test_only_an_error_is_replaced_and_it_stays_counted(operator, run, item):
    for error in ("503", "503", "timeout"):
        assert run.submit(item.id, 0, error=error).outcome == "error"
    run.submit_many([Attempt(item.id, 1, error="429"), Attempt(item.id, 1, error="500")])
    assert run.submit(item.id, 0, WRONG).outcome == "illegal"
    with refused("ALREADY_EXISTS", "SLOT_TAKEN"):
        run.submit(item.id, 0, error="that was the provider's fault")
    assert [stored.replaced_errors for stored in run.attempts()] == [2, 1]
    now = operator.get_evaluation(run.id)
    assert (now.attempt_count, now.error_count, run.summary().usage.errors) == (2, 4, 4)
    run.finalize()
    with refused("FAILED_PRECONDITION", "FINALIZED"):
        run.submit(item.id, 1, solution(item))
    assert run.summary().points[0].outcomes == {"illegal": 1, "error": 1, "missing": 6}


def test_after_finalising_only_a_retry_is_taken(run, item):
    run.submit(item.id, 0, WRONG)
    receipt = run.finalize()
    assert run.submit(item.id, 0, WRONG).outcome == "illegal"
    with refused("FAILED_PRECONDITION", "FINALIZED"):
        run.submit(item.id, 1, solution(item))
    assert run.finalize() == receipt
    assert len(list(run.attempts())) == 1


def test_an_attempt_comes_back_as_it_was_sent(run, item):
    details = {
        "thinking": "a\0b \U0001f600",
        "finish_reason": "st\0p",
        "input_tokens": 0,
        "output_tokens": 10**11,
        "calls": 3,
        "latency_seconds": 0.25,
        "rating": 7.5,
    }
    run.submit(item.id, 1, "\0'); DROP TABLE attempts; --%s ?", **details)
    (stored,) = run.attempts(item_id=item.id)
    assert stored.attempt.reply == "\0'); DROP TABLE attempts; --%s ?"
    assert {name: getattr(stored.attempt, name) for name in details} == details
    assert stored.attempt.thinking_tokens is None
    assert (run.summary().usage.calls, run.summary().usage.output_tokens) == (3, 10**11)


def test_thinking_is_analysed_wherever_it_comes(run):
    items = list(run.items())
    thoughts = [
        f"First {WRONG} fails. Then {solution(item)} works. Let me check." for item in items
    ]
    verdicts = run.submit_many(
        [
            Attempt(items[0].id, 0, WRONG, thinking=thoughts[0]),
            Attempt(items[1].id, 0, f"{thoughts[1]}</think>{WRONG}", starts_in_thinking=True),
            Attempt(items[2].id, 0, f"<think>{thoughts[2]}</think>{WRONG}"),
            Attempt(items[3].id, 0, thoughts[3], starts_in_thinking=True),
        ]
    )
    assert [verdict.outcome for verdict in verdicts] == ["illegal"] * 3 + ["truncated"]
    for stored in run.attempts():
        first, second = stored.grading.candidates
        assert (first.verdict.solved, second.verdict.solved) == (False, True)
        assert first.position < second.position
    assert run.summary().points[0].candidates.traces == 4


def test_attempts_can_be_filtered(operator):
    run = hanoi(operator, levels=[5, 6], items=2)
    items = list(run.items())
    run.submit_many(
        Attempt(item.id, 0, WRONG if at % 2 else solution(item), "hm", output_tokens=at)
        for at, item in enumerate(items)
    )

    def listed(**filters):
        return [stored.attempt.output_tokens for stored in run.attempts(**filters)]

    assert listed(cell=1) == [2, 3]
    assert listed(unsolved_only=True) == [1, 3]
    assert listed(item_id=items[2].id) == [2]
    brief = next(iter(run.attempts(omit_text=True)))
    assert (brief.attempt.reply, brief.attempt.thinking) == ("", "")
    assert brief.grading.verdict.solved


def test_pages_of_long_replies_fit_a_client_with_default_limits(service, run):
    sent = [(item.id, sample, "x" * 900_000) for item in run.items() for sample in range(2)]
    run.submit_many(sent)
    request, received = attempt_pb2.ListAttemptsRequest(evaluation_id=run.id), []
    with grpc.insecure_channel(service.address) as channel:
        while not received or request.page_token:
            page = UnseenServiceStub(channel).ListAttempts(request)
            received += [
                (a.attempt.item_id, a.attempt.sample, a.attempt.reply) for a in page.attempts
            ]
            request.page_token = page.next_page_token
    assert received == sent


def test_a_twenty_disk_solution_is_graded(operator):
    run = hanoi(operator, variant="classic", levels=20)
    (item,) = run.items()
    assert run.submit(item.id, 0, solution(item)).valid_steps == 2**20 - 1


def test_past_a_limit_the_refusal_says_which(service, run, item):
    huge = {"item_id": item.id, "reply": "é" * (LIMITS.reply_bytes // 2 + 1)}
    too_long, fine = send(service, run, huge, {"item_id": item.id, "sample": 1})
    assert (too_long.reason, fine.code) == ("TOO_LARGE", 0)
    assert f"{LIMITS.reply_bytes:,}" in too_long.message
    with pytest.raises(grpc.RpcError, match="the limit is 1,000"):
        send(service, run, *[{"item_id": item.id}] * (LIMITS.batch_attempts + 1))


@pytest.mark.parametrize("unsolved_only", [False, True])
def test_an_outcome_to_filter_by_is_checked(service, unsolved_only):
    request = attempt_pb2.ListAttemptsRequest(
        evaluation_id=hanoi(service.operator).id, outcome="a\0", unsolved_only=unsolved_only
    )
    assert "no control characters" in service.stub.ListAttempts.future(request).details()


@pytest.mark.parametrize("refused_one", [[], [{"calls": -1}], [{"search_trace_json": "no"}]])
def test_a_batch_of_unlike_attempts_is_stored_as_each_would_be_alone(service, refused_one):
    together = hanoi(service.operator, samples=8)
    alone = service.operator.create_evaluation("m", same_items_as=together)
    item = next(iter(together.items()))
    unlike = [
        {"error": "timed out", "input_tokens": 7},
        {"reply": solution(item), "calls": 0, "rating": 7.5},
        *refused_one,
        {"reply": WRONG, "thinking": solution(item), "latency_seconds": 0},
        {"reply": f"{WRONG}</think>{solution(item)}", "starts_in_thinking": True},
        {"finish_reason": "é" * LIMITS.name_length, "output_tokens": 10**12},
    ]
    sent = [{"item_id": item.id, "sample": at, **fields} for at, fields in enumerate(unlike)]

    def submit(run, attempts):
        request = attempt_pb2.SubmitAttemptsRequest(evaluation_id=run.id, attempts=attempts)
        return list(service.stub.SubmitAttempts(request).results)

    results = submit(together, sent)
    assert results == [result for each in sent for result in submit(alone, [each])]
    assert sum(bool(result.code) for result in results) == len(refused_one)
    rows = [row | {"evaluation": 0, "submit_time": 0} for row in dump(service.db)["attempts"]]
    assert rows[:5] == rows[5:]
    assert [row["calls"] for row in rows[:5]] == [1, 0, 1, 1, 1]
    assert [row["candidates"] is None for row in rows[:5]] == [True, True, False, False, True]
