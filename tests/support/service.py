"""The `grpc.aio` server on a thread of the test's process, and ways to answer its items."""

import asyncio
import io
import threading
from concurrent.futures import Future
from contextlib import ExitStack, aclosing, contextmanager, nullcontext
from functools import partial

import grpc
import pytest
from click.testing import CliRunner

import unseen
from unseen.cli import main
from unseen.client import ServiceError
from unseen.server import http_server
from unseen.server.access import Access
from unseen.server.dispatch import Dispatcher
from unseen.server.front import Front
from unseen.server.grpc_server import serving
from unseen.server.listening import Address
from unseen.server.telemetry import Telemetry
from unseen.store import Database
from unseen.v1.service_pb2_grpc import UnseenServiceStub

WRONG = "moves = [[1, 0, 0]]"
"""An illegal first move in every Hanoi item."""


class Service(ExitStack):
    """Serves `db` on a loopback port. `operator` is a client that works with or without keys."""

    def __init__(self, db, lexicon=None, site=None):
        super().__init__()
        self.db, self._site = db, site
        self._log = io.StringIO()
        database = Database(db)
        self.callback(database.close)
        access = Access(open_until_first_key=True, token="operator")
        self._start(Dispatcher(database, access, lexicon))
        self.operator = self.client("operator")
        options = [("grpc.max_receive_message_length", -1)]
        self.channel = self.enter_context(grpc.insecure_channel(self.address, options))
        self.stub = UnseenServiceStub(self.channel)

    @property
    def log(self):
        return self._log.getvalue()

    def client(self, token=None):
        return self.enter_context(unseen.Client(self.address, token, retry_seconds=0))

    def entrant(self, name, **options):
        return self.client(self.operator.create_key(name, **options).token)

    def _start(self, dispatcher):
        started = Future()

        async def serve():
            stop = asyncio.Event()
            front = Front(dispatcher, Telemetry(self._log))
            site = http_server.serving(front, self._site, stop) if self._site else nullcontext()
            async with (
                aclosing(front),
                site as self.http,
                serving(front, Address("127.0.0.1", 0)) as bound,
            ):
                started.set_result((str(bound), asyncio.get_running_loop(), stop))
                await stop.wait()

        thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
        thread.start()
        self.address, loop, stop = started.result(timeout=120)
        self.callback(thread.join)
        self.begin_shutdown = partial(loop.call_soon_threadsafe, stop.set)
        self.callback(lambda: thread.is_alive() and self.begin_shutdown())


def hanoi(client, **options):
    """Start a small evaluation."""
    defaults = {"model": "m", "puzzles": "hanoi", "levels": 6, "items": 4}
    return client.create_evaluation(**defaults | options)


def shared_set(operator, **options):
    return operator.create_item_set(**{"puzzles": "hanoi", "levels": 6, "items": 4} | options)


def solution(item):
    return unseen.solve(unseen.load(item.puzzle, item.instance)).text


def play(run, right, finalize=True):
    """Answer every slot, and the first `right` items correctly."""
    run.submit_many(
        (item.id, sample, solution(item) if position < right else WRONG)
        for position, item in enumerate(run.items())
        for sample in range(item.samples)
    )
    if finalize:
        run.finalize()
    return run


def enter(client, item_set, right, model="m", **options):
    return play(client.create_evaluation(model, item_set=item_set, **options), right)


def standings(client, item_set):
    return [entry.standing for entry in client.leaderboard(item_set).entries]


def fingerprints(run):
    return [item.fingerprint for item in run.items()]


@contextmanager
def refused(code, reason, match=None):
    with pytest.raises(ServiceError, match=match) as caught:
        yield
    assert (caught.value.code, caught.value.reason) == (code, reason)


def cli(*arguments, status=0):
    """Run a command in this process, and return its result."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result
