"""What the service's benchmarks share: server processes on loopback, and replies to send them."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import grpc

import unseen
from unseen.v1.attempt_pb2 import Attempt

REPLY_BYTES = 1024
Running = tuple[subprocess.Popen, str]


@contextmanager
def running(*arguments: object) -> Iterator[Running]:
    """Run Python with these arguments and then a free address, until the block ends."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [sys.executable, *map(str, arguments), address]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            options = [("grpc.max_reconnect_backoff_ms", 200)]
            with grpc.insecure_channel(address, options) as channel:
                grpc.channel_ready_future(channel).result(timeout=120)
            yield process, address
        finally:
            process.kill()


def serve(db: object) -> AbstractContextManager[Running]:
    return running("-m", "unseen", "serve", "--db", db, "--listen")


def cpu_seconds(process: subprocess.Popen) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(process: subprocess.Popen) -> float:
    pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def solved_attempts(run: "unseen.client.Evaluation") -> list[Attempt]:
    """A right reply to each item, after enough prose to make it 1 KB."""
    attempts = []
    for item in run.items():
        answer = unseen.solve(unseen.load(item.puzzle, item.instance_json)).text
        prose = ("Move the smaller disks out of the way first. " * 25)[
            : max(REPLY_BYTES - len(answer), 0)
        ]
        reply = f"{prose}\n{answer}"
        attempts.append(
            Attempt(item_id=item.id, reply=reply, finish_reason="stop", output_tokens=400)
        )
    return attempts
