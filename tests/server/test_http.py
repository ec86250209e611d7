import gzip
import json
import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPSConnection

import pytest

from tests.support.following import follow
from tests.support.server import Server, free_port, self_signed
from tests.support.service import WRONG, cli, hanoi, play
from tests.support.web import JSON, bearer, call, fetch, path_of, reason, with_http
from unseen.evidence.limits import LIMITS
from unseen.server import json_messages
from unseen.v1 import catalog_pb2
from unseen.v1.attempt_pb2 import SubmitAttemptsRequest
from unseen.v1.evaluation_pb2 import CreateEvaluationRequest
from unseen.v1.grading_pb2 import SimulateRequest

INFO, VERIFY, SUBMIT = map(path_of, ("GetServerInfo", "Verify", "SubmitAttempts"))
HANOI = {"puzzle": "hanoi", "instanceJson": '{"start": [[1],[],[]], "goal": [[],[],[1]]}'}
OPERATOR = JSON | bearer("operator")


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with with_http(tmp_path_factory.mktemp("web") / "web.db", names=["board.example"]) as service:
        service.operator.create_key("somebody")
        yield service


def headers_alone(web, path, size, headers):
    """A connection that has promised a body, and sent none of it."""
    connection = socket.create_connection((web.http.host, web.http.port), timeout=60)
    lines = [f"{name}: {value}" for name, value in headers.items()]
    head = [f"POST {path} HTTP/1.1", "host: localhost", f"content-length: {size}", *lines]
    connection.sendall("\r\n".join([*head, "", ""]).encode())
    return connection


@pytest.mark.skipif(not all(map(shutil.which, ("curl", "jq"))), reason="it needs curl and jq")
def test_curl_runs_an_evaluation(tmp_path):
    with with_http(tmp_path / "web.db") as service:
        follow("http.md", tmp_path, {"127.0.0.1:8080": service.http})
    assert "Audit passed" in cli("audit", tmp_path / "bundle.jsonl").output


def test_an_export_is_the_same_on_every_route(web, tmp_path):
    run = hanoi(web.operator)
    run.submit_many((item.id, 0, "é" * 400_000 + WRONG) for item in run.items())
    run.finalize()
    run.export(tmp_path / "bundle")
    pieces, error = call(web.http, "ExportEvaluation", {"evaluationId": run.id}, "operator")
    assert error is None
    assert len(pieces) > 1
    file = fetch(web.http, f"/runs/{run.id}/bundle.jsonl", headers=bearer("operator"))
    joined = "".join(piece["text"] for piece in pieces).encode()
    assert joined == file.data == (tmp_path / "bundle").read_bytes()


def test_json_keeps_its_zeros_and_takes_either_spelling(web):
    spelled = {"puzzle": "hanoi", "instance_json": HANOI["instanceJson"]}
    for fields in (HANOI, spelled):
        (response,), _ = call(web.http, "Verify", fields | {"reply": WRONG}, "operator")
        assert (response["verdict"]["solved"], response["verdict"]["validSteps"]) == (False, 0)


def test_binary_and_gzip(web):
    binary = fetch(web.http, INFO, b"", OPERATOR | {"content-type": "application/proto"})
    assert catalog_pb2.ServerInfo.FromString(binary.data).operator
    body = gzip.compress(json.dumps(HANOI | {"reply": "moves = [[1, 0, 2]]"}).encode())
    response = fetch(web.http, VERIFY, body, OPERATOR | {"content-encoding": "gzip"})
    assert json.loads(response.data)["verdict"]["solved"]


@pytest.mark.parametrize(
    ("body", "encoding", "why", "words"),
    [
        (b"", "identity", "BAD_INPUT", "JSON object"),
        (b"[]", "identity", "BAD_INPUT", "JSON object"),
        (b'{"evaluationId": ', "identity", "BAD_INPUT", "SubmitAttemptsRequest"),
        (b'{"evaluaton": "x"}', "identity", "BAD_INPUT", "evaluaton"),
        (rb'{"\ud800": "x"}', "identity", "BAD_INPUT", "not a valid"),
        (rb'{"evaluationId": "\ud800"}', "identity", "BAD_INPUT", "surrogate"),
        (b'{"evaluationId": "\xff"}', "identity", "BAD_INPUT", "utf-8"),
        (b'{"attempts": ' + b"[" * 100_000, "identity", "BAD_INPUT", "not a valid"),
        (b'{"attempts": [' + b"{}," * 1000 + b"{}]}", "identity", "TOO_LARGE", "1,000"),
        (b'{"attempts": [' + b"{}," * 300_000 + b"{}]}", "identity", "TOO_LARGE", "entries"),
        (
            rb'{"evaluationId": "\ud800' + b"x" * 2000 + b'"}',
            "identity",
            "BAD_INPUT",
            "not a valid",
        ),
        *(
            (
                ('{"x": "\\"", "attempts": [' + "{}," * 300_000).encode(each),
                "identity",
                "TOO_LARGE",
                "entries",
            )
            for each in ("utf-16", "utf-32-be")
        ),
        (b'{"attempts": [], "attempts": []}', "identity", "BAD_INPUT", "twice"),
        (b"{}", "gzip", "BAD_INPUT", "gzip"),
        (
            gzip.compress(b" " * (1 << 20)) * ((LIMITS.request_bytes >> 20) + 1),
            "gzip",
            "TOO_LARGE",
            "inflated",
        ),
    ],
    ids=lambda value: len(value) if isinstance(value, bytes) else None,
)
def test_a_bad_body_gets_its_reason(web, body, encoding, why, words):
    response = fetch(web.http, SUBMIT, body, OPERATOR | {"content-encoding": encoding})
    error = json.loads(response.data)
    assert (response.status, error["code"], reason(error)) == (400, "invalid_argument", why)
    assert words in error["message"]


def test_long_texts_arrive_whole():
    long = "é😀\n" * 1000
    for message in [
        SubmitAttemptsRequest(attempts=[{"reply": long + "1", "thinking": long}, {"reply": "x"}]),
        SimulateRequest(instance_json=long, steps=["a", long]),
        CreateEvaluationRequest(imported={"items": [{"instance_json": long}]}),
    ]:
        body = json_messages.from_message(message)
        assert json_messages.to_binary(message.DESCRIPTOR, body) == message.SerializeToString()


def test_brackets_inside_a_reply_are_no_entries(web):
    reply = '\\"{[,' * 300_000 + "\\\nmoves = [[1, 0, 2]]"
    (response,), _ = call(web.http, "Verify", HANOI | {"reply": reply}, "operator")
    assert response["verdict"]["solved"]


def test_mistakes_of_protocol_are_explained(web):
    form = fetch(web.http, INFO, b"{}", {"content-type": "text/plain"})
    assert (form.status, "application/json" in form.text) == (415, True)
    stream = fetch(web.http, path_of("ExportEvaluation"), b"{}", OPERATOR)
    assert (stream.status, "application/connect+json" in stream.text) == (415, True)
    assert fetch(web.http, INFO).status == 405
    assert "Verify" in fetch(web.http, path_of("Verfy"), b"{}", OPERATOR).text


def test_the_key_and_the_size_are_checked_before_the_body_is_read(web):
    entrant = JSON | bearer(web.operator.create_key("eve").token)
    for path, size, headers, status in [
        (SUBMIT, 1000, JSON, b"401"),
        (path_of("CreateKey"), 1000, entrant, b"403"),
        (SUBMIT, LIMITS.request_bytes + 1, entrant, b"400"),
    ]:
        with headers_alone(web, path, size, headers) as connection:
            assert connection.recv(12).split()[1] == status


def test_a_body_of_unknown_length_is_cut_off(web):
    chunks = (b" " * (1 << 20) for _ in range((LIMITS.request_bytes >> 20) + 1))
    assert reason(json.loads(fetch(web.http, SUBMIT, chunks, OPERATOR).data)) == "TOO_LARGE"


def test_callers_who_stall_or_hang_up_keep_no_place(web):
    tokens = [web.operator.create_key(f"slow-{n}").token for n in range(6)]
    stalled = [headers_alone(web, SUBMIT, 1000, JSON | bearer(token)) for token in tokens]
    assert fetch(web.http, INFO, b"{}", OPERATOR).status == 200
    for connection in stalled:
        connection.close()
    for token in tokens:
        assert reason(call(web.http, "SubmitAttempts", {}, token)[1]) == "NOT_FOUND"


def test_an_export_that_is_not_read_ends_when_its_client_leaves(web):
    run = hanoi(web.operator, items=12)
    run.submit_many((item.id, 0, "x" * 1_500_000) for item in run.items())
    run.finalize()
    body = json.dumps({"evaluationId": run.id}).encode()
    headers = OPERATOR | {"content-type": "application/connect+json"}
    with headers_alone(web, path_of("ExportEvaluation"), len(body) + 5, headers) as connection:
        connection.sendall(len(body).to_bytes(5, "big") + body)
        assert connection.recv(12).endswith(b"200")
    deadline = time.monotonic() + 60
    while '"ExportEvaluation", "code": "CANCELLED"' not in web.log:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_one_rate_holds_for_calls_pages_and_grpc(web):
    token = web.operator.create_key("hasty", calls_per_minute=1).token
    web.client(token).server_info()
    response = fetch(web.http, INFO, b"{}", JSON | bearer(token))
    error = json.loads(response.data)
    assert (response.status, reason(error)) == (429, "RATE_LIMITED")
    assert 0 < float(error["details"][1]["debug"]["retryDelay"].removesuffix("s")) <= 60
    page = fetch(web.http, "/", headers=bearer(token))
    assert page.status == 429
    assert all(0 < int(each.headers["retry-after"]) <= 60 for each in (response, page))


def test_a_finished_call_is_logged_as_such(web):
    play(hanoi(web.operator), right=1)
    call(web.http, "ListKeys", {}, "operator")
    call(web.http, "ListPuzzles", {}, "operator")
    assert '"method": "ListKeys", "code": "OK"' in web.log


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:1"}, 200),
        ({"host": "[::1]"}, 200),
        ({"host": "Board.Example"}, 200),
        ({"host": "localhost:1", "origin": "http://localhost:1"}, 200),
        ({"origin": "https://board.example"}, 200),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 200),
        ({"host": "other.example"}, 403),
        ({"host": "192.0.2.1"}, 403),
        ({"host": "localhost.other.example"}, 403),
        ({"host": "other.example", "origin": "http://other.example"}, 403),
        ({"origin": "https://other.example"}, 403),
        ({"origin": "https://board.example.other.example"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "localhost:1", "origin": "http://localhost:2"}, 403),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"}, 403),
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused(web, headers, status):
    for path, body in [(INFO, b"{}"), ("/", None)]:
        response = fetch(web.http, path, body, OPERATOR | headers)
        assert response.status == status
        assert "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--http", "0.0.0.0:0"], "no API key"),
        (["--http", "127.0.0.1:0", "--http-name", "board.example"], "no API key"),
        (["--http", "127.0.0.1:0", "--http-name", "https://board.example"], "must be a name"),
        (["--http", "8080"], "HOST:PORT"),
        (["--public-boards"], "need --http"),
    ],
)
def test_an_unsafe_or_mistaken_start_is_refused(tmp_path, flags, words):
    command = ["serve", "--db", tmp_path / "new.db", "--listen", "127.0.0.1:0", *flags]
    assert words in cli(*command, status=1).output


def test_the_certificate_serves_both_ports(tmp_path):
    certificate, key = self_signed(tmp_path)
    address, db = f"127.0.0.1:{free_port()}", tmp_path / "tls.db"
    token = cli("keys", "create", "alice", "--db", db).stdout.strip()
    context = ssl.create_default_context(cafile=certificate)
    with Server(db, "--http", address, "--tls-cert", certificate, "--tls-key", key) as server:
        with closing(HTTPSConnection(address, context=context)) as connection:
            connection.request("POST", "/sign-in", f"key={token}")
            assert "Secure" in connection.getresponse().headers["set-cookie"]
        assert server.stop() == 0
        assert f"https://{address}" in server.log
        assert token not in server.log


def test_view_opens_a_database_with_keys_only_by_its_link(tmp_path):
    db = tmp_path / "local.db"
    assert "no database" in cli("view", "--db", db, status=1).output
    cli("keys", "create", "alice", "--db", db)
    command = [sys.executable, "-m", "unseen", "view", "--db", db]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address, path = re.match(r"http://([^/]+)(\S+)", process.stdout.readline()).groups()
            assert [fetch(address, each).status for each in ("/", "/?secret=x")] == [401, 401]
            cookie = fetch(address, path).headers["set-cookie"].partition(";")[0]
            assert fetch(address, "/", headers={"cookie": cookie}).status == 200
            secret = bearer(path.partition("=")[2])
            assert fetch(address, INFO, b"{}", JSON | secret).status == 404
        finally:
            process.terminate()
    assert process.returncode == 0
