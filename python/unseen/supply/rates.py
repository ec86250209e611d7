"""How fast one key may call and store, on all replicas together.

Each allowance is a token bucket that holds one period's worth and refills evenly. The key's row
keeps one number for it: the time at which the bucket will be full again. Spending moves that time
later, and is refused if that would put it more than a period ahead.
"""

import math
import threading
from collections import Counter
from contextlib import suppress
from functools import partial

from google.protobuf.message import Message
from sqlalchemy import Connection

from unseen.evidence.refusals import Refusal
from unseen.store import Database, StoreError, keys
from unseen.supply.context import DAY, SECOND, Caller, now

CALLS_PER_MINUTE = 12_000
DAILY_BYTES = 10_000_000_000

_MINUTE = 60 * SECOND
_WRITES_A_BUCKET = 100


def calls_per_minute(key: keys.Key) -> int | None:
    return key.calls_per_minute or (None if key.operator else CALLS_PER_MINUTE)


def daily_bytes(key: keys.Key) -> int | None:
    return key.daily_bytes or (None if key.operator else DAILY_BYTES)


class CallRates:
    """Counts one replica's calls.

    It writes to the database only once a key has made a hundredth of its limit, so few calls cost
    a write, and a refused one never does.
    """

    def __init__(self) -> None:
        self._unwritten: Counter[int] = Counter()
        self._writing: set[int] = set()
        self._lock = threading.Lock()

    def count(self, database: Database, caller: Caller) -> None:
        key, time = caller.key, now()
        if key is None or (limit := calls_per_minute(key)) is None:
            return
        batch = max(limit // _WRITES_A_BUCKET, 1)
        with self._lock:
            calls = self._unwritten[key.number] + 1
            cost = calls * _MINUTE // limit
            if (wait := max(key.calls_paid_until, time) + cost - time - _MINUTE) > 0:
                raise _refusal("RATE_LIMITED", f"the key may make {limit:,} calls a minute", wait)
            self._unwritten[key.number] = calls
            if calls < batch or key.number in self._writing:
                return
            self._writing.add(key.number)
        write = partial(self._write, database, key, calls, cost)
        if batch == 1:
            write()
        else:
            # SQLite may be busy storing something large, and the call needn't wait for that.
            threading.Thread(target=write).start()

    def _write(self, database: Database, key: keys.Key, calls: int, cost: int) -> None:
        try:
            # A full disk needn't keep anyone from reading.
            with suppress(StoreError), database.write() as connection:
                keys.spend(connection, key, "calls_paid_until", now(), cost)
        finally:
            with self._lock:
                self._unwritten[key.number] -= calls
                self._writing.remove(key.number)


def require_room(caller: Caller, request: Message) -> None:
    """Refuse before any grading what `charge_bytes` would refuse after it."""
    if caller.key and (limit := daily_bytes(caller.key)):
        size, time = request.ByteSize(), now()
        _check(size, limit, max(caller.key.bytes_paid_until, time) + size * DAY // limit - time)


def charge_bytes(connection: Connection, caller: Caller, size: int) -> None:
    """Charge for bytes in the transaction that stores them, so a refusal undoes both."""
    if size and caller.key and (limit := daily_bytes(caller.key)):
        time, cost = now(), min(size * DAY // limit, 2 * DAY)
        paid_until = keys.spend(connection, caller.key, "bytes_paid_until", time, cost)
        _check(size, limit, paid_until - time)


def _check(size: int, limit: int, ahead: int) -> None:
    why = f"this would store {size:,} bytes, and the key may store {limit:,} a day"
    if size > limit:
        raise Refusal("QUOTA_EXCEEDED", why)
    if ahead > DAY:
        raise _refusal("QUOTA_EXCEEDED", why, ahead - DAY)


def _refusal(reason: str, why: str, wait: int) -> Refusal:
    seconds = wait / SECOND
    return Refusal(reason, f"{why}: try again in {math.ceil(seconds):,} s", retry_seconds=seconds)
