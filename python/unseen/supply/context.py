"""What every call comes with: the database, a caller, a clock and ids."""

import hashlib
import re
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from google.protobuf.timestamp_pb2 import Timestamp

from unseen.evidence import limits
from unseen.evidence.refusals import Refusal, not_found
from unseen.store import Conflict, Database
from unseen.store.keys import Key
from unseen.supply.cache import Cache

T = TypeVar("T")

SECOND = 1_000_000
DAY = 86_400 * SECOND

# A lost race means that another call got through, so this many can race without one failing.
_TRIES = 100


@dataclass(frozen=True)
class Caller:
    entrant: str
    operator: bool
    key: Key | None = None

    @property
    def owner(self) -> str:
        """Marks what this caller makes. Operators own their things together."""
        return "" if self.operator else self.entrant

    def may_see(self, owner: str) -> bool:
        return self.operator or owner == self.entrant


@dataclass(frozen=True)
class Call:
    database: Database
    caller: Caller
    lexicon: list[list[str]] | None
    """The server's private lexicon."""
    abandoned: threading.Event
    make_room: Callable[[], None]
    """Waits for this call's turn to load a large attempt. Hold no connection meanwhile."""
    cache: Cache

    def check_wanted(self) -> None:
        """Long work calls this, so that it stops once the caller has gone."""
        if self.abandoned.is_set():
            raise Refusal("CANCELLED", "the caller has gone")


def now() -> int:
    return time.time_ns() // 1000


def timestamp(microseconds: int | None) -> Timestamp | None:
    if microseconds is None:
        return None
    return Timestamp(seconds=microseconds // SECOND, nanos=microseconds % SECOND * 1000)


def new_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(6)}"


def checked_id(kind: str, text: str) -> str:
    """Keeps text that can't be an id, such as one with NUL, away from the database."""
    if not re.fullmatch(r"[a-z]+-[0-9a-f]{12}", text):
        raise not_found(kind, text)
    return text


class _CreateRequest(Protocol):
    request_id: str

    def SerializeToString(self, *, deterministic: bool) -> bytes: ...


@dataclass(frozen=True)
class RequestId:
    """Recognises the retry of a create. Without a `request_id`, both fields are None."""

    key: str | None = None
    digest: str | None = None

    @classmethod
    def of(cls, caller: Caller, request: _CreateRequest) -> "RequestId":
        if not limits.name("request_id", request.request_id):
            return cls()
        digest = hashlib.sha256(request.SerializeToString(deterministic=True)).hexdigest()
        return cls(f"{caller.owner}\n{request.request_id}", digest)

    def confirm(self, earlier_digest: str | None) -> None:
        if earlier_digest != self.digest:
            raise Refusal("REQUEST_ID_REUSED", "request_id was used before, for another request")


def until_no_conflict(work: Callable[[], T]) -> T:
    """Run `work` again whenever a racing call took an item or the request id first."""
    for _ in range(_TRIES):
        try:
            return work()
        except Conflict:
            continue
    raise Refusal("CONTENDED", "other calls kept taking the same items: try again")
