"""Server processes that share a database, race, and die."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

import unseen
from tests.support.postgres import Cluster
from tests.support.server import Server
from tests.support.service import fingerprints, hanoi, refused, shared_set
from unseen.client import ServiceError

RACERS = 8


def race(work):
    """What `work(number)` returns or raises on each of many threads that start together."""
    barrier = threading.Barrier(RACERS)

    def run(number):
        barrier.wait()
        try:
            return work(number)
        except ServiceError as error:
            return error.reason

    with ThreadPoolExecutor(RACERS) as threads:
        return list(threads.map(run, range(RACERS)))


def stored(run):
    return [(a.attempt.item_id, a.attempt.sample, a.attempt.reply) for a in run.attempts()]


@pytest.fixture
def replicas(db):
    with Server(db) as one, Server(db) as two:
        yield one, two


@pytest.fixture
def connect(replicas):
    """A new client of one replica or the other."""
    with ExitStack() as stack:
        yield lambda number, token=None, **options: stack.enter_context(
            unseen.Client(replicas[number % 2].address, token, **options)
        )


def test_races_have_one_winner(connect):
    # 480 items are asked for, of about 450 that practice may take.
    served = race(lambda number: list(hanoi(connect(number), levels=4, items=60).items()))
    new = [item.fingerprint for items in served for item in items if not item.repeat]
    assert (
        len(new)
        == len(set(new))
        == len({item.fingerprint for items in served for item in items})
        > 400
    )

    run = hanoi(connect(0), items=20, samples=5)
    slots = [(item.id, sample) for item in run.items() for sample in range(5)]

    def fill(number):
        mine = [(*slot, f"racer {number}") for slot in slots[:: 1 if number % 2 else -1]]
        here = connect(number).get_evaluation(run.id)
        results = [
            r
            for at in range(0, 100, 10)
            for r in here.submit_many(mine[at : at + 10], return_errors=True)
        ]
        return [
            entry for entry, r in zip(mine, results, strict=True) if not isinstance(r, ServiceError)
        ]

    acknowledged = [entry for entries in race(fill) for entry in entries]
    assert sorted(acknowledged) == sorted(stored(run))
    assert connect(1).get_evaluation(run.id).attempt_count == len(acknowledged) == 100

    item_set = shared_set(connect(0), max_labels=2)
    boss = connect(0, connect(0).create_key("boss", role="operator").token)
    token = boss.create_key("alice", daily_items=30).token
    started = race(
        lambda n: connect(n, token).create_evaluation("m", item_set=item_set, label=str(n))
    )
    assert started.count("TOO_MANY_LABELS") == RACERS - 2
    assert race(lambda n: hanoi(connect(n, token), items=10)).count("QUOTA_EXCEEDED") == RACERS - 3
    race(lambda n: connect(n, boss.create_key("b").token).create_evaluation("m", item_set=item_set))
    standings = [e.standing for e in boss.leaderboard(item_set).entries if e.entrant == "b"]
    assert standings == ["open"] + ["superseded"] * (RACERS - 1)


def test_no_attempt_lands_after_the_seed_is_out(connect, tmp_path):
    item_set = shared_set(connect(0), items=RACERS, samples=10_000)
    run = connect(0).create_evaluation("m", item_set=item_set)
    items, acknowledged, under_way = list(run.items()), [], threading.Event()

    def submit_or_retire(number):
        here = connect(number).get_evaluation(run.id)
        if number == 0:
            under_way.wait()
            connect(0).retire_item_set(item_set)
            return connect(0).get_evaluation(run.id)
        for sample in range(10_000):
            here.submit(items[number].id, sample, "x")
            acknowledged.append((items[number].id, sample, "x"))
            if sample == 3:
                under_way.set()
        return None

    at_retirement, *ends = race(submit_or_retire)
    assert ends == ["FINALIZED"] * (RACERS - 1)
    assert sorted(stored(run)) == sorted(acknowledged)
    assert at_retirement.attempt_count == len(acknowledged)


def test_a_replica_killed_mid_batch_loses_and_doubles_nothing(db, replicas, connect):
    run = hanoi(connect(0, retry_seconds=0), items=40, samples=100)
    batches = [
        [(item.id, sample, f"reply {sample}") for sample in range(100)] for item in run.items()
    ]
    acknowledged = []

    def submit(number):
        for batch in batches[number::RACERS]:
            run.submit_many(batch)
            acknowledged.extend(batch)
            if len(acknowledged) >= 500:
                replicas[0].kill()

    race(submit)
    survivor = connect(1).get_evaluation(run.id)
    found = stored(survivor)
    assert set(acknowledged) <= set(found)
    assert len(found) % 100 == 0
    assert survivor.attempt_count == len(found) < 4000

    replicas[1].kill()
    replicas[0].start()
    restarted = connect(0).get_evaluation(run.id)
    # SQLite's recovery completes a commit that had reached the log, though nobody was told of it.
    recovered = stored(restarted)
    assert set(found) <= set(recovered)
    assert recovered == found or not db.startswith("postgresql")
    assert restarted.attempt_count == len(recovered) in (len(found), len(found) + 100)
    restarted.submit_many(entry for batch in batches for entry in batch)
    assert stored(restarted) == [entry for batch in batches for entry in batch]


def test_the_database_may_crash_and_come_back():
    def await_health(status):
        request = health_pb2.HealthCheckRequest(service="unseen.v1.UnseenService")
        while health.Check(request).status != status:
            time.sleep(0.1)

    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster())
        server = stack.enter_context(Server(cluster.url))
        health = health_pb2_grpc.HealthStub(
            stack.enter_context(grpc.insecure_channel(server.address))
        )
        patient = stack.enter_context(unseen.Client(server.address, retry_seconds=240))
        hasty = stack.enter_context(unseen.Client(server.address, retry_seconds=0))
        run = hanoi(patient, levels=4, items=100, samples=10)
        attempts = [(item.id, sample, "x") for item in run.items() for sample in range(10)]
        under_way = threading.Event()

        def submit():
            for at in range(0, 1000, 10):
                run.submit_many(attempts[at : at + 10])
                under_way.set()

        submitting = stack.enter_context(ThreadPoolExecutor()).submit(submit)
        under_way.wait()
        cluster.crash()
        with refused("UNAVAILABLE", "DATABASE_UNAVAILABLE", "^the database can't be reached$"):
            hasty.get_evaluation(run.id)
        await_health(health_pb2.HealthCheckResponse.NOT_SERVING)
        cluster.start()
        submitting.result()
        await_health(health_pb2.HealthCheckResponse.SERVING)
        assert stored(run) == attempts
        assert patient.get_evaluation(run.id).attempt_count == 1000
        assert not set(fingerprints(run)) & set(fingerprints(hanoi(patient, levels=4, items=200)))
