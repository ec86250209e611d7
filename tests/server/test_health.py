import asyncio
import threading
import time
from types import SimpleNamespace

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tests.support.postgres import Cluster
from tests.support.service import Service, hanoi, refused
from unseen.server import health

STATES = health_pb2.HealthCheckResponse


@pytest.mark.timeout(120)
def test_health_turns_when_postgresql_freezes_and_turns_back():
    with Cluster() as cluster, Service(cluster.url) as service:
        check = health_pb2_grpc.HealthStub(service.channel).Check

        def wait_for(state):
            request = health_pb2.HealthCheckRequest(service="unseen.v1.UnseenService")
            while check(request).status != state:
                time.sleep(0.05)

        hanoi(service.operator)
        with cluster.frozen():
            wait_for(STATES.NOT_SERVING)
            assert check(health_pb2.HealthCheckRequest()).status == STATES.SERVING
            with refused("UNAVAILABLE", "DATABASE_UNAVAILABLE"):
                hanoi(service.operator)
        wait_for(STATES.SERVING)
        assert hanoi(service.operator).slot_count == 4


def test_a_stall_of_the_server_is_not_blamed_on_the_database(monkeypatch):
    monkeypatch.setattr(health, "ANSWER_SECONDS", 1.0)
    running = threading.Event()

    def answers():
        running.wait()
        time.sleep(0.01)
        return True

    def stall():
        time.sleep(1.1)
        running.set()

    async def first_check():
        asyncio.get_running_loop().call_soon(stall)
        return await anext(health.DatabaseWatch(SimpleNamespace(answers=answers)).checks())

    assert asyncio.run(first_check())
