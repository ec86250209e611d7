"""No container runs here. These tests hold the files under deploy/ to the real service."""

import json
import re
import subprocess
import sys

import grpc
import yaml
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tests.support.pages import ROOT
from tests.support.server import Server, free_port
from tests.support.web import fetch

DEPLOY = ROOT / "deploy"


def read(name):
    return yaml.safe_load((DEPLOY / name).read_text())


def container(manifest):
    (only,) = read(f"kubernetes/{manifest}")["spec"]["template"]["spec"]["containers"]
    return only


def test_the_commands_run_and_the_probes_pass_without_a_key(tmp_path, monkeypatch):
    db = tmp_path / "deployed.db"
    monkeypatch.setenv("UNSEEN_DB", str(db))
    monkeypatch.chdir(tmp_path)
    unseen = [sys.executable, "-m", "unseen"]
    migrate = container("migrate.yaml")["args"]
    assert read("compose.yaml")["services"]["migrate"]["command"] == migrate
    subprocess.run([*unseen, *migrate], check=True)
    assert db.exists()
    subprocess.run([*unseen, "keys", "create", "admin", "--role", "operator"], check=True)
    assert not (tmp_path / "unseen.db").exists()

    command = re.search(r"^CMD (.*)", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE)[1]
    serve, listen, address, http, http_address, metrics, metrics_address = json.loads(command)
    assert (serve, listen) == ("serve", "--listen")
    replica = container("deployment.yaml")
    ports = {port["name"]: f"0.0.0.0:{port['containerPort']}" for port in replica["ports"]}
    assert ports == {"grpc": address, "http": http_address, "metrics": metrics_address}
    (names,) = replica["env"]
    monkeypatch.setenv(names["name"], names["value"])
    site = f"127.0.0.1:{free_port()}"

    with (
        Server(db, http, site, metrics, f"127.0.0.1:{free_port()}") as server,
        grpc.insecure_channel(server.address) as channel,
    ):
        for kind in ("startupProbe", "readinessProbe", "livenessProbe"):
            probe = replica[kind]["grpc"]
            assert address.endswith(f":{probe['port']}")
            request = HealthCheckRequest(service=probe.get("service", ""))
            answer = HealthStub(channel).Check(request, wait_for_ready=True)
            assert answer.status == HealthCheckResponse.SERVING
        host = read("kubernetes/service.yaml")["metadata"]["name"]
        assert fetch(site, "/sign-in", headers={"host": f"{host}:8080"}).status == 200
        assert server.stop() == 0
