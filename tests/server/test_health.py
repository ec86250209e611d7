import time

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tests.support.postgres import Cluster
from tests.support.service import Service, hanoi, refused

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
