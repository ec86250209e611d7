"""A key's limits on calls and stored bytes, which replicas share."""

import pytest

import unseen
from tests.support.service import Service, hanoi, refused
from unseen.client import LimitError, _transport
from unseen.supply import rates


def test_the_call_rate_holds_across_replicas_and_refills(service, db, clock):
    token = service.operator.create_key("alice", calls_per_minute=2).token
    with Service(db) as replica:
        clients = [service.client(token), replica.client(token)]
        for client in clients:
            client.server_info()
        for client in clients:
            with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED", "try again in"):
                client.server_info()
        assert service.entrant("bob").server_info().entrant == "bob"
        clock.days += 30 / 86_400
        assert clients[1].server_info().entrant == "alice"


def test_calls_that_are_written_down_in_batches_all_count(service, monkeypatch):
    monkeypatch.setattr(rates, "_WRITES_A_BUCKET", 2)
    monkeypatch.setattr(rates, "now", lambda: 10**15)
    client, made = service.entrant("alice", calls_per_minute=6), 0
    with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED"):
        while made < 20:
            client.server_info()
            made += 1
    # A batch can count twice, or not at all, for the moment in which it is written.
    assert 3 <= made <= 9


def test_stored_bytes_hold_across_replicas_and_a_refusal_stores_nothing(service, db, clock):
    token = service.operator.create_key("alice", daily_bytes=25_000).token
    run = hanoi(service.client(token), samples=9)
    item, reply = next(iter(run.items())).id, "x" * 10_000
    with Service(db) as replica:
        there = replica.client(token).get_evaluation(run.id)
        # The same attempt again is stored once, and charged once.
        run.submit(item, 0, reply)
        run.submit(item, 0, reply)
        there.submit(item, 1, reply)
        with pytest.raises(LimitError, match="25,000 a day") as caught:
            run.submit(item, 2, reply)
        assert len(list(run.attempts())) == 2
        clock.days += caught.value.retry_after / 86_400
        there.submit(item, 2, reply)
        with pytest.raises(LimitError) as caught:
            run.submit(item, 3, reply * 3)
        assert caught.value.retry_after is None


def test_the_client_waits_as_told_but_not_for_hours(service, clock, monkeypatch):
    waits = []

    async def sleep(_, seconds):
        waits.append(seconds)
        clock.days += seconds / 86_400

    monkeypatch.setattr(_transport.Blocking, "_sleep", sleep)
    token = service.operator.create_key("alice", calls_per_minute=1, daily_items=4).token
    with unseen.Client(service.address, token) as client:
        client.server_info()
        hanoi(client)
        assert len(waits) == 1
        with pytest.raises(LimitError) as caught:
            hanoi(client)
    assert max(waits) < 61
    assert (caught.value.reason, round(caught.value.retry_after / 3600)) == ("QUOTA_EXCEEDED", 24)


def test_entrants_have_limits_by_default_and_operators_none(operator):
    keys = [operator.create_key("a", role=role).key for role in ("entrant", "operator")]
    assert [(k.calls_per_minute, k.daily_bytes) for k in keys] == [(12_000, 10**10), (None, None)]
    with refused("INVALID_ARGUMENT", "BAD_INPUT", "at least 1"):
        operator.create_key("a", calls_per_minute=0)
