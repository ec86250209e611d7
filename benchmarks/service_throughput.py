"""Attempts verified and committed a second, against bare grpcio with the same insert.

    python benchmarks/service_throughput.py

Each server is a process of its own on a new SQLite file. One client sends batches of 100 replies
of 1 KB, each to an item of its own. The bare server parses the same request and commits the same
row to the same table through Python's sqlite3, but checks, reads and grades nothing.
"""

import asyncio
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from service_rig import cpu_seconds, running, serve, solved_attempts

import unseen
from unseen.store import Database
from unseen.v1.attempt_pb2 import SubmitAttemptsRequest, SubmitAttemptsResponse
from unseen.v1.service_pb2_grpc import UnseenServiceStub

ATTEMPTS = 20_000
BATCH = 100
ROUNDS = 5
INSERT = """INSERT INTO attempts (evaluation, item, sample, outcome, valid_steps, calls, errors,
    submit_time, grading, payload) VALUES (1, ?, ?, 'solved', 0, 1, 0, ?, ?, ?)"""


async def bare_server(path: str, address: str) -> None:
    Database(path).close()
    connection = sqlite3.connect(path, check_same_thread=False)
    connection.execute("PRAGMA synchronous = FULL")
    grading = bytes(100)

    def insert(request: SubmitAttemptsRequest) -> SubmitAttemptsResponse:
        now = time.time_ns() // 1000
        rows = [
            (int(a.item_id.rpartition(".")[2]), a.sample, now, grading, a.SerializeToString())
            for a in request.attempts
        ]
        with connection:
            connection.executemany(INSERT, rows)
        return SubmitAttemptsResponse(results=[{}] * len(rows))

    async def submit(request: SubmitAttemptsRequest, _: object) -> SubmitAttemptsResponse:
        return await asyncio.get_running_loop().run_in_executor(thread, insert, request)

    thread = ThreadPoolExecutor(1)
    handler = grpc.unary_unary_rpc_method_handler(
        submit, SubmitAttemptsRequest.FromString, SubmitAttemptsResponse.SerializeToString
    )
    routes = {"SubmitAttempts": handler}
    server = grpc.aio.server(
        handlers=[grpc.method_handlers_generic_handler("unseen.v1.UnseenService", routes)]
    )
    server.add_insecure_port(address)
    await server.start()
    await server.wait_for_termination()


def send(server: subprocess.Popen, address: str, batches: list) -> tuple[float, float]:
    """Attempts a second: of the server's CPU time, and on the clock."""
    with grpc.insecure_channel(address) as channel:
        stub = UnseenServiceStub(channel)
        cpu, clock = cpu_seconds(server), time.perf_counter()
        for batch in batches:
            assert not any(result.code for result in stub.SubmitAttempts(batch).results)
        clock = time.perf_counter() - clock
        return ATTEMPTS / (cpu_seconds(server) - cpu), ATTEMPTS / clock


def one_round(folder: Path) -> list[tuple[float, float]]:
    with serve(folder / "ours.db") as (server, address), unseen.Client(address) as client:
        run = client.create_evaluation("bench", puzzles="hanoi", levels=6, items=ATTEMPTS)
        attempts = solved_attempts(run)
        batches = [
            SubmitAttemptsRequest(evaluation_id=run.id, attempts=attempts[start : start + BATCH])
            for start in range(0, ATTEMPTS, BATCH)
        ]
        ours = send(server, address, batches)
        assert run.summary().points[0].accuracy == 1
    with running(__file__, folder / "bare.db") as (server, address):
        return [ours, send(server, address, batches)]


def main() -> None:
    rounds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            rounds.append(one_round(Path(folder)))
    print("| Attempts a second | unseen | Bare grpcio and the insert | Ratio | Target |")
    print("|---|---|---|---|---|")
    for column, name in enumerate(["of the server's CPU time", "on the clock"]):
        ours, bare = (statistics.median(r[side][column] for r in rounds) for side in (0, 1))
        print(f"| {name} | {ours:,.0f} | {bare:,.0f} | {ours / bare:.2f} | 0.6 |")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        asyncio.run(bare_server(*sys.argv[1:]))
    else:
        main()
