"""Places that calls wait for: shared fairly, and taken back from a client that stalls."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from unseen.evidence.refusals import Refusal

T = TypeVar("T")

PATIENCE_SECONDS = 30.0
"""A client that takes longer over one message gives way to any call that needs its place."""
_TICK_SECONDS = 0.05


def busy(why: str) -> Refusal:
    return Refusal("SERVER_BUSY", f"the server is busy, and {why}", retry_seconds=1)


@dataclass(eq=False)
class Party:
    """One caller, for as long as it has calls in flight."""

    calls: int = 0
    seconds: float = 0.0
    """How long it has held places."""
    is_light: bool = False
    """Its last request was small, and arrived."""


@dataclass(eq=False)
class Ticket:
    """One call, and the places that it holds."""

    party: Party
    held: set["Places"] = field(default_factory=set)
    stalled_since: float = math.inf
    _timeout: asyncio.Timeout | None = None

    async def on_client(self, transfer: Awaitable[T]) -> T:
        """Wait for the client to send or take a message. Meanwhile the call can be evicted."""
        self.stalled_since = time.monotonic()
        try:
            async with asyncio.timeout(None) as self._timeout:
                return await transfer
        except TimeoutError:
            raise busy("this call's data moved too slowly to keep its place") from None
        finally:
            self.stalled_since = math.inf

    def evict(self) -> None:
        assert self._timeout is not None
        self.stalled_since = math.inf
        self._timeout.reschedule(0)

    def leave(self, *places: "Places") -> None:
        for each in self.held.intersection(places):
            each.release(self)


class Places:
    """At most `count` calls at once, and `each` of one caller.

    Light callers go first, then whoever has held places least, then the latest to come: so a
    small call doesn't queue behind a whole flood.

    While another caller waits, a call that has waited `grace` seconds on its client is evicted.
    The latest such call goes first, so that slow but honest transfers still finish in turn.
    """

    def __init__(
        self,
        count: int,
        each: int | None = None,
        grace: float = math.inf,
        on_release: Callable[[], object] = lambda: None,
    ) -> None:
        self._on_release = on_release
        self._count, self._each, self._grace = count, each or count, grace
        self._holders: dict[Ticket, float] = {}
        self._queues: dict[Party, deque[tuple[Ticket, asyncio.Future[None]]]] = {}
        self._watching = False

    async def take(self, ticket: Ticket) -> None:
        """The ticket holds the place until it leaves, even if this is cancelled just too late."""
        if self in ticket.held:
            return
        if not self._queues and len(self._holders) < self._each:
            self._give(ticket)
            return
        turn = asyncio.get_running_loop().create_future()
        self._queues.setdefault(ticket.party, deque()).append((ticket, turn))
        self._grant()
        if not (turn.done() or self._watching):
            self._watch(-math.inf, -math.inf)
        await turn

    def release(self, ticket: Ticket) -> None:
        ticket.held.remove(self)
        ticket.party.seconds += time.monotonic() - self._holders.pop(ticket)
        self._on_release()
        self._grant()

    def _has_share(self, party: Party) -> bool:
        return sum(holder.party is party for holder in self._holders) >= self._each

    def _grant(self) -> None:
        while self._queues and len(self._holders) < self._count:
            parties = (party for party in reversed(self._queues) if not self._has_share(party))
            party = min(parties, key=lambda each: (not each.is_light, each.seconds), default=None)
            if party is None:
                return
            ticket, turn = self._queues[party].popleft()
            if not self._queues[party]:
                del self._queues[party]
            if not turn.cancelled():
                self._give(ticket)
                turn.set_result(None)

    def _give(self, ticket: Ticket) -> None:
        self._holders[ticket] = time.monotonic()
        ticket.held.add(self)

    def _watch(self, two_ticks_ago: float, last_tick: float) -> None:
        waiting = [p for p, queue in self._queues.items() if not all(t.done() for _, t in queue)]
        self._watching = bool(waiting)
        if not waiting:
            return
        now = time.monotonic()
        # A stall must span ticks, or a pause of our own event loop would be blamed on a client.
        stalled = [ticket for ticket in self._holders if ticket.stalled_since < two_ticks_ago]
        stalled.sort(key=lambda ticket: ticket.stalled_since)
        others = {party for party in waiting if not self._has_share(party)}
        if stalled and now - stalled[0].stalled_since > PATIENCE_SECONDS:
            stalled[0].evict()
        else:
            for ticket in reversed(stalled):
                if now - ticket.stalled_since > self._grace and others - {ticket.party}:
                    ticket.evict()
                    break
        asyncio.get_running_loop().call_later(_TICK_SECONDS, self._watch, last_tick, now)
