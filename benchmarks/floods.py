"""The server's peak memory under floods, and how long another key waits meanwhile.

    python benchmarks/floods.py [NAME ...]

Each flood gets a new `unseen serve` on loopback and SQLite. It needs Linux and 4 GB of memory.
"""

import multiprocessing
import os
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

import grpc
from service_rig import cpu_seconds, serve, solved_attempts
from tables import print_header, print_row

import unseen
from unseen.v1.attempt_pb2 import Attempt, SubmitAttemptsRequest
from unseen.v1.evaluation_pb2 import ExportEvaluationRequest
from unseen.v1.results_pb2 import GetLeaderboardRequest

SIZE = 60_000_000
SECONDS = 300
PROSE = "Move the smaller disks out of the way first.\n"
SERVICE = "/unseen.v1.UnseenService/"


class Rig(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        folder = self.enter_context(tempfile.TemporaryDirectory())
        self.process, self.address = self.enter_context(serve(Path(folder) / "unseen.db"))
        with unseen.Client(self.address) as first:
            self.admin = first.create_key("admin", role="operator").token
        self.operator = self.client(self.admin)
        self.token = self.key("flooder")
        self.run = self.client(self.token).create_evaluation(
            model="m", puzzles="hanoi", levels=6, items=1, samples=100
        )
        self.item = next(iter(self.run.items())).id
        self.waits: list[float] = []

    def key(self, name: str) -> str:
        return self.operator.create_key(name).token

    def client(self, token: str) -> unseen.Client:
        return self.enter_context(unseen.Client(self.address, token))

    def channel(self) -> grpc.Channel:
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.max_receive_message_length", -1)]
        return self.enter_context(grpc.insecure_channel(self.address, options))

    def batch(self, **fields: str) -> bytes:
        attempts = [Attempt(item_id=self.item, **fields)]
        request = SubmitAttemptsRequest(evaluation_id=self.run.id, attempts=attempts)
        return request.SerializeToString()

    def start(self, body: bytes, token: str | None) -> grpc.Future:
        send = self.channel().unary_unary(SERVICE + "SubmitAttempts")
        return send.future(body, SECONDS, bearer(token))

    def submit(self, body: bytes, tokens: list[str | None]) -> str:
        with self.watched():
            calls = [self.start(body, token) for token in tokens]
            codes = Counter(call.code().name for call in calls)
        return ", ".join(f"{count} {code}" for code, count in codes.items())

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Meanwhile another key makes small calls, from a process that sends no flood."""
        spawn = multiprocessing.get_context("spawn")
        ours, theirs = spawn.Pipe()
        asking = spawn.Process(target=ask, args=(self.address, self.key("other"), theirs))
        asking.start()
        theirs.close()
        ours.recv()
        try:
            yield
        finally:
            ours.send("stop")
            self.waits = ours.recv()
            asking.join()

    def peak_mebibytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) // 1024


def ask(address: str, token: str, pipe: Connection) -> None:
    with unseen.Client(address, token) as client:
        client.server_info()
        pipe.send("ready")
        waits = [timed(client.server_info)]
        while not pipe.poll(0.05):
            waits.append(timed(client.server_info))
    pipe.send(waits)


def bearer(token: str | None) -> list[tuple[str, str]]:
    return [("authorization", f"Bearer {token}")] if token else []


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def filled(text: str) -> str:
    return text * (SIZE // len(text))


def no_key(rig: Rig) -> str:
    return rig.submit(rig.batch(reply=filled(PROSE)), [None] * 24)


def one_key(rig: Rig) -> str:
    return rig.submit(rig.batch(reply=filled(PROSE)), [rig.token] * 24)


def many_keys(rig: Rig) -> str:
    return rig.submit(rig.batch(reply=filled(PROSE)), [rig.key("flooder") for _ in range(24)])


def empty_attempts(rig: Rig) -> str:
    return rig.submit(rig.batch() + b"\x12\x00" * (SIZE // 2), [rig.token])


def drafts() -> str:
    lines = (f"Try moves = [[1,0,2],[{n},0,1]].\n" for n in range(SIZE // 34))
    return "".join(lines)


def thinking(rig: Rig) -> str:
    return rig.submit(rig.batch(thinking=drafts()), [rig.token])


def looping_thinking(rig: Rig) -> str:
    return rig.submit(rig.batch(thinking=filled("No: [[1,0,2]]\n")), [rig.token])


def looping_reply(rig: Rig) -> str:
    return rig.submit(rig.batch(reply=filled("No: [[1,0,2]]\n")), [rig.token])


def stalled_exports(rig: Rig) -> str:
    rig.run.submit(rig.item, 0, filled(PROSE))
    rig.run.finalize()
    request = ExportEvaluationRequest(evaluation_id=rig.run.id).SerializeToString()
    exports = (rig.channel().unary_stream(SERVICE + "ExportEvaluation") for _ in range(20))
    with rig.watched():
        streams = [export(request, SECONDS, bearer(rig.token)) for export in exports]
        return f"{sum(bool(next(stream)) for stream in streams)} begun"


def stalled_senders(rig: Rig) -> str:
    done = threading.Event()
    tokens = [rig.key("flooder") for _ in range(8)] * 3
    send = rig.channel().stream_unary(SERVICE + "SubmitAttempts")
    with rig.watched():
        calls = [send.future(iter(done.wait, True), SECONDS, bearer(token)) for token in tokens]
        time.sleep(5)
    evicted = sum(call.done() for call in calls)
    done.set()
    return f"{evicted} of {len(calls)} evicted"


def hang_up(rig: Rig) -> str:
    reply = "No: [[1,0,2]]\n" * (SIZE // 1400)
    attempts = [Attempt(item_id=rig.item, sample=n, reply=reply) for n in range(100)]
    request = SubmitAttemptsRequest(evaluation_id=rig.run.id, attempts=attempts)
    idle, call = cpu_seconds(rig.process), rig.start(request.SerializeToString(), rig.token)
    while cpu_seconds(rig.process) < idle + 0.6 and not call.done():
        time.sleep(0.01)
    cancelled, before = call.cancel(), cpu_seconds(rig.process)
    time.sleep(4)
    return f"{cpu_seconds(rig.process) - before:.2f} s of CPU after" if cancelled else "too quick"


def leaderboard(rig: Rig) -> str:
    shared = rig.operator.create_item_set(puzzles="hanoi", levels=8, items=1000)
    attempts: list[Attempt] = []
    for number in range(200):
        run = rig.operator.create_evaluation(model=f"m{number}", item_set=shared.id)
        attempts = attempts or solved_attempts(run)
        run.submit_many((each.item_id, 0, each.reply) for each in attempts[: number % 20])
        run.finalize()
    get = rig.channel().unary_unary(SERVICE + "GetLeaderboard")
    request = GetLeaderboardRequest(item_set_id=shared.id).SerializeToString()
    first, *later = (timed(lambda: get(request, SECONDS, bearer(rig.token))) for _ in range(22))
    return f"first {first:.2f} s, then a median of {statistics.median(later) * 1000:.0f} ms"


def empty_summary(rig: Rig) -> str:
    run = rig.operator.create_evaluation(
        model="m", puzzles="hanoi", levels=range(6, 16), items=100, samples=2000
    )
    return f"{timed(run.summary):.2f} s"


FLOODS = [
    *(no_key, one_key, many_keys, empty_attempts, thinking, looping_thinking, looping_reply),
    *(stalled_exports, stalled_senders, hang_up, leaderboard, empty_summary),
]

if __name__ == "__main__":
    print_header("Flood", "Result", "Peak, MiB", "Other key: median, worst, ms", "Load")
    by_name = {flood.__name__: flood for flood in FLOODS}
    for name in sys.argv[1:] or by_name:
        with Rig() as rig:
            result = by_name[name](rig)
            waits = [f"{of(rig.waits) * 1000:.0f}" for of in (statistics.median, max) if rig.waits]
            load = f"{os.getloadavg()[0]:.0f}"
            print_row(name, result, rig.peak_mebibytes(), ", ".join(waits), load)
