"""`unseen serve` as a process, and how the server shares itself among callers."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
import urllib.request

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

import unseen
from tests.support.server import Server, free_port, self_signed
from tests.support.service import WRONG, cli, hanoi, refused
from unseen.client import ServiceError
from unseen.server import startup
from unseen.supply import new_items
from unseen.v1 import evaluation_pb2

ENDLESS = {"cells": [{"puzzle": "hanoi", "level": 20, "items": 100_000}]}


def test_tls_keys_health_reflection_metrics_and_logs(tmp_path, monkeypatch):
    db, metrics = tmp_path / "unseen.db", f"127.0.0.1:{free_port()}"
    token = cli("keys", "create", "alice", "--db", db).stdout.strip()
    certificate, key = self_signed(tmp_path)
    monkeypatch.delenv("GRPC_VERBOSITY", raising=False)
    with Server(db, "--tls-cert", certificate, "--tls-key", key, "--metrics", metrics) as server:
        # gRPC's core would report this failed handshake by itself, on both sides.
        listing = [sys.executable, "-m", "unseen", "list", "--server", server.address, "--tls"]
        (line,) = subprocess.run(listing, capture_output=True, text=True).stderr.splitlines()
        assert "self signed certificate" in line.replace("-", " ")
        with unseen.Client(server.address, token, ca_file=certificate) as client:
            hanoi(client)
        with (
            unseen.Client(server.address, ca_file=certificate) as client,
            refused("UNAUTHENTICATED", "KEY_REQUIRED"),
        ):
            hanoi(client)
        trust = grpc.ssl_channel_credentials(certificate.read_bytes())
        with grpc.secure_channel(server.address, trust) as channel:
            for name in ("", "unseen.v1.UnseenService"):
                request = health_pb2.HealthCheckRequest(service=name)
                assert health_pb2_grpc.HealthStub(channel).Check(request).status == 1
            assert (
                "unseen.v1.UnseenService"
                in ProtoReflectionDescriptorDatabase(channel).get_services()
            )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{metrics}/metrics") as page:
            assert b'unseen_calls_total{code="OK",method="CreateEvaluation"} 1.0' in page.read()
        assert server.stop() == 0
        events = [json.loads(line) for line in server.log.splitlines()]
        assert [event["event"] for event in events] == ["listening", "call", "call", "stopping"]
        assert events[1]["entrant"] == "alice"
        assert token not in server.log


@pytest.mark.parametrize("listen", ["0.0.0.0:0", "[::]:0", ":0"])
def test_an_open_address_needs_a_key_or_to_be_told(tmp_path, monkeypatch, listen):
    admitted = []

    async def instead_of_listening(dispatcher, *_):
        admitted.append(dispatcher.access)

    monkeypatch.setattr(startup, "_serve", instead_of_listening)
    monkeypatch.setattr(startup.Address, "require_free", lambda _: None)
    serve = ["serve", "--db", tmp_path / "unseen.db", "--listen", listen]
    assert "unseen keys create" in cli(*serve, status=1).output
    cli(*serve, "--allow-anonymous")
    cli("keys", "create", "alice", "--db", tmp_path / "unseen.db")
    assert "in the clear" in cli(*serve).output
    assert [(a.anonymous, a.open_until_first_key) for a in admitted] == [
        (True, True),
        (False, False),
    ]


def test_each_mistake_at_the_start_gets_one_line(tmp_path):
    (junk := tmp_path / "junk").write_text("junk")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        used = f"127.0.0.1:{taken.getsockname()[1]}"
        for flags, cause in (
            (["--listen", used], "already in use"),
            (["--listen", "127.0.0.1:0", "--metrics", used], "already in use"),
            (["--listen", "50051"], "HOST:PORT"),
            (["--listen", "127.0.0.1:65536"], "HOST:PORT"),
            (["--tls-cert", junk], "go together"),
            (["--tls-cert", junk, "--tls-key", junk], "PEM"),
        ):
            (line,) = cli("serve", "--db", tmp_path / "db", *flags, status=1).output.splitlines()
            assert cause in line


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="it limits another process")
def test_a_full_disk_loses_nothing_acknowledged(tmp_path):
    import resource

    with Server(tmp_path / "unseen.db") as server, unseen.Client(server.address) as client:
        run, stored = hanoi(client, samples=100), 0
        item = next(iter(run.items()))
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1 << 20, -1))
        with refused("RESOURCE_EXHAUSTED", "DATABASE_FULL", "disk is full"):
            for stored in range(100):
                run.submit(item.id, stored, "x" * 100_000)
        assert 0 < stored == len(list(run.attempts()))
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (-1, -1))
        run.submit(item.id, stored, WRONG)
        server.kill()
        server.start()
        assert len(list(run.attempts())) == stored + 1


@pytest.fixture
def stalled(monkeypatch):
    """Holds up every request for Hanoi level 20 until `go` is set, as if it were costly."""
    real = new_items.generate

    class Gate:
        go, entered, left = threading.Event(), threading.Semaphore(0), threading.Semaphore(0)

    def generate(call, spec, *arguments, **options):
        if spec.cells[0].level != 20:
            return real(call, spec, *arguments, **options)
        Gate.entered.release()
        try:
            while not (Gate.go.is_set() or call.abandoned.is_set()):
                time.sleep(0.01)
            return real(call, spec, *arguments, **options)
        finally:
            Gate.left.release()

    monkeypatch.setattr(new_items, "generate", generate)
    yield Gate
    Gate.go.set()


def test_one_caller_s_costly_requests_stall_no_other(service, stalled):
    token, bob = service.operator.create_key("alice").token, service.entrant("bob")
    request = evaluation_pb2.CreateEvaluationRequest(model="m", spec=ENDLESS)
    metadata = [("authorization", f"Bearer {token}")]
    flood = [service.stub.CreateEvaluation.future(request, metadata=metadata) for _ in range(200)]
    stalled.entered.acquire()
    run = hanoi(bob)
    assert run.submit(next(iter(run.items())).id, 0, WRONG).outcome == "illegal"
    assert service.client(token).server_info().entrant == "alice"
    assert not any(call.done() for call in flood)
    for call in flood:
        call.cancel()


def test_work_stops_and_stores_nothing_when_its_client_vanishes(service, stalled):
    request = evaluation_pb2.CreateEvaluationRequest(model="m", spec=ENDLESS)
    call = service.stub.CreateEvaluation.future(request)
    stalled.entered.acquire()
    service.channel.close()
    stalled.left.acquire()
    assert call.code() == grpc.StatusCode.CANCELLED
    assert not list(service.operator.list_evaluations())
    assert '"code": "CANCELLED"' in service.log


def test_shutdown_lets_a_call_in_flight_finish(service, stalled):
    spec = {"cells": [{"puzzle": "hanoi", "level": 20, "items": 1}]}
    call = service.stub.CreateEvaluation.future(
        evaluation_pb2.CreateEvaluationRequest(model="m", spec=spec)
    )
    stalled.entered.acquire()
    service.begin_shutdown()
    with pytest.raises(ServiceError):  # noqa: PT012
        while True:
            service.operator.server_info()
    stalled.go.set()
    assert call.result().slot_count == 1
