"""The way in for every call, whatever carried it: its key first, then its body, then a thread.

A transport makes an `Exchange`, and hands `Front.serve` a way to read the request and a way to
write responses. Everything here runs on the event loop, and bounds what all callers can make the
server hold at once. docs/server.md lists the bounds.
"""

import asyncio
import gc
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from unseen.evidence.refusals import Refusal
from unseen.server.dispatch import SERVICE, Dispatcher, Exchange
from unseen.server.health import DatabaseWatch
from unseen.server.places import Party, Places, Ticket, busy
from unseen.server.telemetry import Telemetry

T = TypeVar("T")
Read = Callable[[], Awaitable[bytes]]
Write = Callable[[bytes], Awaitable[None]]

MEDIUM_BYTES = 1 << 20
# Above the batches that our client makes.
LARGE_BYTES = 5 << 20
CALLS_OF_A_CALLER = 500
_CALLS_OF_ALL = 2000
_CALLS_ALWAYS_LET_IN = 4
_LARGE_WAITING = 2
_WORKERS = 64
_KEY_CHECKERS = 16


@dataclass(eq=False)
class _Lane:
    """One caller's calls of one method."""

    calls: Places = field(default_factory=partial(Places, 4))
    intake: Places = field(default_factory=partial(Places, 1))


class Front:
    def __init__(self, dispatcher: Dispatcher, telemetry: Telemetry) -> None:
        self.dispatcher = dispatcher
        self.telemetry = telemetry
        self.database = DatabaseWatch(dispatcher.database)
        self._threads = ThreadPoolExecutor(_WORKERS + _KEY_CHECKERS)
        self._parties: WeakValueDictionary[object, Party] = WeakValueDictionary()
        self._lanes: WeakValueDictionary[object, _Lane] = WeakValueDictionary()
        self._good_tokens: set[str | None] = set()
        self._light_keys: set[str] = set()
        self._calls = self._large_waiting = 0
        self._key_checks = Places(_KEY_CHECKERS, each=2)
        # A body's size is unknown until it is read, so each of these may come to `request_bytes`.
        self._reading = Places(4, each=2, grace=0.2)
        self._working = Places(_WORKERS, each=16, grace=0.2)
        self._medium = Places(4, each=2)
        # A database error's traceback holds the rows in a circle, which nothing else would free
        # soon: the collector counts objects, not bytes.
        self._large = Places(1, on_release=gc.collect)
        self._large_responses = Places(3, each=1)
        self._streams = Places(32, each=24, grace=2)

    async def aclose(self) -> None:
        """Wait for the threads, which may need the event loop to finish."""
        await asyncio.to_thread(self._threads.shutdown)

    async def serve(self, exchange: Exchange, read: Read, write: Write) -> None:
        """Carry out one call, or raise Refusal. Cancel it when the caller hangs up.

        `read` is not called unless the key, its role and its rate allow the call. `write` should
        return only once the transport has let go of the bytes.
        """
        began, refusal = time.monotonic(), None
        try:
            with self.telemetry.in_flight.track_inprogress():
                await self._check_key(exchange)
                key = exchange.caller and exchange.caller.key
                with self._ticket(key.id if key else exchange.peer) as ticket:
                    await self._answer(ticket, exchange, read, write)
        except Refusal as error:
            refusal = error
            raise
        except BaseException:
            refusal = Refusal("CANCELLED", "the caller has gone")
            raise
        finally:
            self.telemetry.finished(exchange, refusal, time.monotonic() - began)
            # Its traceback holds this frame, and such a circle would keep the body alive.
            refusal, exchange.request = None, b""

    async def _check_key(self, exchange: Exchange) -> None:
        if self.database.is_frozen:
            raise Refusal("DATABASE_UNAVAILABLE", "the database doesn't answer")
        # Tokens that have never worked share one queue, so a flood of them delays no known key.
        token = exchange.token
        name = (token,) if token in self._good_tokens else bool(token)
        with self._ticket(name) as ticket:
            await self._key_checks.take(ticket)
            await self._in_thread(exchange, self.dispatcher.admit, exchange)
        if exchange.caller and exchange.caller.key:
            self._good_tokens.add(token)

    @contextmanager
    def _ticket(self, name: object) -> Iterator[Ticket]:
        party = self._parties.setdefault(name, Party())
        most = CALLS_OF_A_CALLER if self._calls < _CALLS_OF_ALL else _CALLS_ALWAYS_LET_IN
        if party.calls >= most:
            raise busy("too many calls are waiting already")
        ticket = Ticket(party)
        party.calls += 1
        self._calls += 1
        try:
            yield ticket
        finally:
            party.calls -= 1
            self._calls -= 1
            ticket.leave(*ticket.held)

    async def _answer(self, ticket: Ticket, exchange: Exchange, read: Read, write: Write) -> None:
        lane = self._lanes.setdefault((ticket.party, exchange.method), _Lane())
        streams = SERVICE.methods_by_name[exchange.method].server_streaming
        if streams:
            await self._streams.take(ticket)
        await lane.calls.take(ticket)
        await self._take_in(ticket, lane, exchange, read)

        needs = [self._large] if streams else [self._large_responses, self._large]
        loop = asyncio.get_running_loop()
        exchange.make_room = partial(self._make_room, loop, ticket, exchange, needs)
        for_work = (self._working, self._medium, self._large, lane.intake)
        if not streams:
            response = await self._in_thread(exchange, self.dispatcher.answer, exchange)
            ticket.leave(*for_work)
            # gRPC can't take back what it was given to send, so evicting would free nothing.
            await write(response)
            return
        pieces = self.dispatcher.stream(exchange)
        try:
            while (piece := await self._in_thread(exchange, next, pieces, None)) is not None:
                ticket.leave(*for_work, lane.calls)
                await ticket.on_client(write(piece))
                await lane.calls.take(ticket)
                await self._working.take(ticket)
        finally:
            pieces.close()

    async def _take_in(self, ticket: Ticket, lane: _Lane, exchange: Exchange, read: Read) -> None:
        """Read the request, and wait until one of its size may be worked on."""
        party, key = ticket.party, exchange.caller and exchange.caller.key
        name = key.id if key else ""
        party.is_light = name in self._light_keys
        for places in (lane.intake, self._working, self._reading):
            await places.take(ticket)
        party.is_light = False
        self._light_keys.discard(name)
        exchange.request = await ticket.on_client(read())
        size = len(exchange.request)
        if size <= MEDIUM_BYTES:
            party.is_light = True
            self._light_keys.add(name)
        if size <= LARGE_BYTES:
            ticket.leave(self._reading, lane.intake)
            if size > MEDIUM_BYTES:
                await self._medium.take(ticket)
            return
        # It keeps the lane's intake, so one caller's large requests wait unread. And while it
        # waits it keeps its place among the bodies being read, of which some must stay free.
        if self._large_waiting >= _LARGE_WAITING:
            raise busy("other large requests are waiting already")
        self._large_waiting += 1
        try:
            await self._large.take(ticket)
        finally:
            self._large_waiting -= 1
        ticket.leave(self._reading)

    def _make_room(
        self,
        loop: asyncio.AbstractEventLoop,
        ticket: Ticket,
        exchange: Exchange,
        needs: list[Places],
    ) -> None:
        """On the call's thread, which is about to load a large attempt."""

        async def take() -> None:
            if self._large not in ticket.held:
                for places in needs:
                    await places.take(ticket)

        taking = asyncio.run_coroutine_threadsafe(take(), loop)
        while not exchange.abandoned.is_set():
            with suppress(TimeoutError):
                return taking.result(timeout=0.1)
        taking.cancel()
        raise Refusal("CANCELLED", "the caller has gone")

    async def _in_thread(self, exchange: Exchange, work: Callable[..., T], *arguments: Any) -> T:
        running = asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            # Its places stay taken until the thread ends, or hanging up would be a way round them.
            exchange.abandoned.set()
            while not running.done():
                with suppress(asyncio.CancelledError):
                    await asyncio.wait([running])
            running.exception()
            raise
        finally:
            del running
