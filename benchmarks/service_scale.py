"""The service under load: a full ledger, 32 clients, a million attempts, a large summary.

    python benchmarks/service_scale.py [URLs of two empty PostgreSQL databases]

Without URLs it uses new SQLite files, one of which grows to about 2 GB.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import grpc
from service_rig import cpu_seconds, resident_megabytes, serve, solved_attempts
from tables import print_header, print_row

import unseen
from unseen.v1.attempt_pb2 import SubmitAttemptsRequest
from unseen.v1.service_pb2_grpc import UnseenServiceStub

CLIENTS = 32
EVALUATIONS = 10
ITEMS = 1000
SAMPLES = 100
BATCH = 100
LEDGER = 1_000_000


def timed(server: subprocess.Popen, work: Callable[[], object], times: int) -> tuple[float, float]:
    """The median seconds on the clock, and the mean of the server's CPU time."""
    cpu, clocks = cpu_seconds(server), []
    for _ in range(times):
        began = time.perf_counter()
        work()
        clocks.append(time.perf_counter() - began)
    return statistics.median(clocks), (cpu_seconds(server) - cpu) / times


def flood(address: str, run: "unseen.client.Evaluation") -> None:
    """Fill every slot from many connections at once. Any failure raises: nothing is retried."""
    attempts = solved_attempts(run)
    batches = [(at, sample) for sample in range(SAMPLES) for at in range(0, ITEMS, BATCH)]

    def client(number: int) -> None:
        with grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            stub = UnseenServiceStub(channel)
            for at, sample in batches[number::CLIENTS]:
                request = SubmitAttemptsRequest(
                    evaluation_id=run.id, attempts=attempts[at : at + BATCH]
                )
                for attempt in request.attempts:
                    attempt.sample = sample
                assert all(result.verdict.solved for result in stub.SubmitAttempts(request).results)

    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(client, range(CLIENTS)))


def compare_ledgers(full: "unseen.Client", empty_db: str) -> None:
    """The two servers take turns, as a virtual machine's speed drifts."""

    def create(client: "unseen.Client", items: int) -> float:
        began = time.perf_counter()
        client.create_item_set(puzzles="hanoi", levels=12, items=items)
        return time.perf_counter() - began

    for _ in range(LEDGER // 100_000):
        create(full, 100_000)
    with serve(empty_db) as (_, address), unseen.Client(address) as empty:
        create(empty, 1)
        turns = [(create(empty, ITEMS), create(full, ITEMS)) for _ in range(15)]
    few, many = (statistics.median(side) * 1000 for side in zip(*turns, strict=True))
    work = f"A set of {ITEMS:,} items, with a new ledger and with {LEDGER:,} in it"
    print_row(work, f"{few:.0f} and {many:.0f} ms", "at most twice")


def main(db: str, empty_db: str) -> None:
    print_header("Work", "Result", "Target")
    with serve(db) as (server, address), unseen.Client(address) as client:
        runs, memory, seconds = [], [], 0.0
        for _ in range(EVALUATIONS):
            runs.append(
                client.create_evaluation(
                    "bench", puzzles="hanoi", levels=6, items=ITEMS, samples=SAMPLES
                )
            )
            seconds += timed(server, lambda: flood(address, runs[-1]), 1)[0]
            memory.append(resident_megabytes(server))
        total = sum(client.get_evaluation(run.id).attempt_count for run in runs)
        print_row(
            f"{total:,} attempts of 1 KB from {CLIENTS} clients",
            f"no error, {total / seconds:,.0f} a second",
            "no error",
        )
        print_row(
            "Resident memory after each tenth of them",
            ", ".join(f"{m:.0f}" for m in memory) + " MB",
            "flat",
        )

        clock, cpu = timed(server, runs[0].summary, 5)
        print_row(
            f"A summary of {ITEMS * SAMPLES:,} attempts",
            f"{clock:.2f} s ({cpu:.2f} s of CPU)",
            "under 1 s",
        )

        compare_ledgers(client, empty_db)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(*sys.argv[1:] or [f"{folder}/full.db", f"{folder}/empty.db"])
