import asyncio
import json
import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

import unseen
from tests.support.following import follow
from tests.support.server import Server
from tests.support.service import solution
from unseen.client import (
    Attempt,
    ConflictError,
    InvalidRequestError,
    NotFoundError,
    StateError,
    UnavailableError,
)
from unseen.v1 import attempt_pb2, service_pb2

GAME = {"numbers": [4, 9, 10, 13], "target": 24}


def start(client, **arguments):
    return client.create_evaluation("m", **{"puzzles": ["hanoi"], "levels": [5]} | arguments)


def test_an_evaluation_from_start_to_summary(client):
    run = start(client, items=10, samples=2, label="first", settings={"temperature": 1})
    items = list(run.items())
    assert [item.level for item in items] == [5] * 10
    assert items[0].fingerprint == unseen.load("hanoi", items[0].instance).fingerprint
    verdict = run.submit(items[0].id, 0, solution(items[0]), output_tokens=7)
    assert (verdict.solved, verdict.outcome, verdict.first_error) == (True, "solved", None)
    run.submit_many((item.id, 1, solution(item)) for item in items[:3])
    assert run.finalize_time is None
    receipt = run.finalize()

    (point,) = json.loads(json.dumps(run.summary().to_dict()))["points"]
    assert (point["accuracy"], point["outcomes"]) == (0.2, {"solved": 4, "missing": 16})
    again = client.get_evaluation(run.id)
    assert (again.receipt, again.label, again.settings) == (receipt, "first", {"temperature": 1})
    assert again.finalize_time >= again.create_time > datetime(2020, 1, 1, tzinfo=UTC)
    assert datetime.fromisoformat(again.to_dict()["create_time"]) == again.create_time
    assert pickle.loads(pickle.dumps(items[0])) == items[0]


def test_a_sealed_evaluation_gives_no_verdict(client):
    run = start(client, items=2, sealed=True)
    first, second = run.items()
    assert run.submit(first.id, 0, solution(first)) is None
    assert run.submit_many([(second.id, 0, "no")]) == [None]
    with pytest.raises(StateError):
        run.summary()


def test_shared_sets_comparisons_and_the_leaderboard(client):
    expiry = datetime.now(UTC).replace(microsecond=0) + timedelta(days=1)
    cells = [{"puzzle": "hanoi", "level": 8}, {"puzzle": "game24", "level": 4, "items": 2}]
    shared = client.create_item_set(spec=cells, items=3, expire_time=expiry)
    assert (shared.item_count, shared.expire_time, shared.seed) == (5, expiry, None)
    assert client.get_item_set(shared.id) == shared
    assert shared in list(client.list_item_sets())
    good, bad = (client.create_evaluation(model, item_set=shared) for model in ("good", "bad"))
    good.submit_many((item.id, 0, solution(item)) for item in good.items())
    assert [fetch.evaluation_id for fetch in client.list_fetches(shared)] == [good.id]
    assert client.retire_item_set(shared).seed

    assert [run.model for run in client.list_evaluations(item_set=shared)] == ["bad", "good"]
    assert client.compare(good.id, bad.id).overall.difference == 1
    (board,) = client.leaderboard(shared).boards
    assert [entry.model for entry in board.ranking.entries] == ["good", "bad"]


def test_other_sources_of_items(client):
    first = start(client, levels="3-4", items=2, seed=42)
    prompts = [item.prompt for item in first.items()]
    assert [
        item.prompt for item in start(client, levels=[3, 4], items=2, seed="42").items()
    ] == prompts
    second = client.create_evaluation("n", same_items_as=first.id)
    assert [item.prompt for item in second.items()] == prompts
    own = client.create_evaluation("n", imported=[{"puzzle": "game24", "instance": GAME}])
    assert [item.instance for item in own.items()] == [GAME]


def test_stateless_calls(client):
    assert client.server_info().version == unseen.__version__
    assert [p.name for p in client.catalog()] == [p.name for p in unseen.catalog()]
    graded = client.verify("game24", GAME, "\ud83d\nAnswer: (13 - 9) * (10 - 4)")
    assert graded.verdict.solved
    instance = '{"start": [[1], [], []], "goal": [[], [], [1]]}'
    assert client.simulate("hanoi", instance, [[1, 0, 1], "[1, 1, 2]"]).is_goal
    assert client.simulate("hanoi", instance, "[1, 0, 1]\n\n[1, 1, 2]").is_goal
    assert client.simulate("hanoi", instance, np.array([[1, 0, 2]])).is_goal


def test_arguments_are_taken_and_refused_as_the_library_does(client):
    run = start(client, items=1, seed=np.int64(7), parameters={"length": np.int64(9)})
    (expected,) = unseen.generate("hanoi", 5, seed=7, length=9)
    assert [item.instance for item in run.items()] == [expected.instance]
    for bad in ({"seed": 1.5}, {"puzzles": 5}, {"parameters": [1]}):
        with pytest.raises(unseen.InputError, match=next(iter(bad))):
            start(client, **bad)
    for instance in (None, expected):
        with pytest.raises(unseen.InputError, match="instance"):
            client.verify("hanoi", instance, "")


def test_a_listing_follows_its_pages(client, relay):
    count = client.server_info().limits.page_size + 5
    run = start(client, puzzles="game24", levels=4, items=count)
    assert len({item.id for item in run.items()}) == count
    assert len(relay.sent("ListItems")) > 1


def test_batches_are_split_by_count_and_by_bytes(client, relay):
    relay.limits = {"batch_attempts": 4, "request_bytes": 3000}
    run = start(client, items=14)
    items = list(run.items())
    replies = ["moves = [[9, 0, 1]]" if i % 3 else "é" for i, item in enumerate(items[:9])]
    replies += ["é" * 700] * 5
    results = run.submit_many(zip((item.id for item in items), [0] * 14, replies, strict=True))
    assert [v.outcome != "no_answer" for v in results] == [False, True, True] * 3 + [False] * 5
    sent = relay.sent("SubmitAttempts")
    sizes = [len(attempt_pb2.SubmitAttemptsRequest.FromString(raw).attempts) for raw in sent]
    assert sizes == [4, 4, 3, 2, 1]
    assert max(map(len, sent)) <= 3000
    assert run.submit_many([]) == []


def test_a_reply_above_grpcs_default_limit_goes_both_ways(client):
    run = start(client, items=1)
    (item,) = run.items()
    reply = "hmm " * 1_500_000 + "\n" + solution(item)
    assert run.submit(item.id, 0, reply).solved
    assert [stored.attempt.reply == reply for stored in run.attempts()] == [True]


def test_odd_text_is_graded_and_kept(client):
    run = start(client, items=1)
    (item,) = run.items()
    for _ in range(2):
        reply = f"\0\udc00\ud83d\ude00\n{solution(item)}"
        assert run.submit(item.id, 0, reply, thinking="\ud800\0").solved
    (stored,) = run.attempts()
    assert stored.attempt.reply.startswith("\0\ufffd😀\n")
    assert stored.attempt.thinking == "\ufffd\0"


def test_a_refused_attempt_spoils_no_other(client, relay):
    relay.limits = {"batch_attempts": 2, "request_bytes": 3000}
    run = start(client, items=3)
    a, b, c = (item.id for item in run.items())
    run.submit(a, 0, "first")
    with pytest.raises(ConflictError):
        run.submit(a, 0, "second")
    batch = [(a, 0, "second"), (b, 0, "x" * 3000), (b, 0, b"bytes"), (b,), (b, 0, None)]
    batch.append(Attempt(c, 0, error="overloaded"))
    with pytest.raises(ConflictError, match=r"4 of 6 attempts refused.*index 0"):
        run.submit_many(batch)
    assert client.get_evaluation(run.id).attempt_count == 3
    results = run.submit_many(batch, return_errors=True)
    assert [type(result) for result in results[:4]] == [ConflictError, *[InvalidRequestError] * 3]
    assert [verdict.outcome for verdict in results[4:]] == ["no_answer", "error"]


def test_a_lost_answer_is_retried_and_nothing_is_done_twice(client, relay, tmp_path):
    methods = ["CreateEvaluation", "ListItems", "SubmitAttempts", "FinalizeEvaluation"]
    relay.lose = dict.fromkeys([*methods, "CreateItemSet", "ExportEvaluation"], 2)
    model = tmp_path.name
    run = client.create_evaluation(model, puzzles="hanoi", levels=5, items=1)
    (item,) = run.items()
    assert run.submit(item.id, 0, solution(item)).solved
    run.finalize()
    run.export(tmp_path / "retried")
    run.export(tmp_path / "direct")
    client.create_item_set(title=model, puzzles="hanoi", levels=8, items=1)
    assert not any(relay.lose.values())
    assert [each.attempt_count for each in client.list_evaluations(model=model)] == [1]
    assert [each.title for each in client.list_item_sets()].count(model) == 1
    assert (tmp_path / "retried").read_bytes() == (tmp_path / "direct").read_bytes() != b""


def test_a_key_is_never_requested_twice(client, relay):
    relay.lose = {"CreateKey": 1}
    with pytest.raises(UnavailableError):
        client.create_key("lab")
    assert len(relay.sent("CreateKey")) == 1


def test_a_refused_export_leaves_the_file_alone(client, tmp_path):
    path = tmp_path / "bundle.jsonl"
    path.write_text("earlier")
    with pytest.raises(StateError):
        start(client, items=1).export(path)
    assert path.read_text() == "earlier"


def test_a_failed_call_is_typed_and_not_retried(client, relay):
    with pytest.raises(NotFoundError) as failure:
        client.get_evaluation("nothing")
    assert failure.value.code == "NOT_FOUND"
    assert pickle.loads(pickle.dumps(failure.value)).reason == failure.value.reason != ""
    assert len(relay.sent("GetEvaluation")) == 1


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"puzzles": ["chess"]}, "chess"),
        ({"levels": [99]}, "level"),
        ({"levels": [2**40]}, "level"),
        ({"levels": ["three"]}, "level"),
        ({"levels": None}, "levels"),
        ({"items": 0}, "items"),
        ({"samples": 0}, "samples"),
        ({"label": 3}, "label"),
        ({"method": {"speed": 1}}, "speed"),
        ({"parameters": {"colour": 1}}, "colour"),
        ({"item_set": "x"}, "one source"),
    ],
)
def test_a_bad_argument_is_named(client, arguments, named):
    with pytest.raises(unseen.UnseenError, match=named) as failure:
        start(client, **arguments)
    assert isinstance(failure.value, ValueError)


def test_every_call_and_every_field_of_an_attempt_is_covered():
    source = "".join(path.read_text() for path in Path(unseen.client.__file__).parent.glob("*.py"))
    methods = service_pb2.DESCRIPTOR.services_by_name["UnseenService"].methods_by_name
    assert set(methods) <= set(re.findall(r'"(\w+)"', source))
    assert set(Attempt._fields) == set(attempt_pb2.Attempt.DESCRIPTOR.fields_by_name)


def test_threads_share_a_client_even_inside_an_event_loop(service):
    async def in_a_notebook():
        with unseen.Client(service.address, service.token) as client, ThreadPoolExecutor() as pool:
            runs = pool.map(lambda _: start(client, items=2), range(8))
            return [len(list(run.items())) for run in runs]

    assert asyncio.run(in_a_notebook()) == [2] * 8


def test_the_manual(tmp_path):
    with Server(tmp_path / "unseen.db") as server:
        assert all(follow("client.md", tmp_path, {"127.0.0.1:50051": server.address}))
