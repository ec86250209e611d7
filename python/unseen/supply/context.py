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

from unseen._types import InputError
from unseen.evidence import limits
from unseen.evidence.refusals import Refusal, not_found
from unseen.store import Conflict, Database, ids
from unseen.store.keys import Key
from unseen.supply.cache import Cache

T = TypeVar("T")

SECOND = 1_000_000
DAY = 86_400 * SECOND

# A lost race means that another call got through, so this many can race without one failing.
_TRIES = 100
_KINDS = {"ev": "evaluation", "set": "item set", "key": "key"}
_IDS_SHOWN = 5


@dataclass(frozen=True)
class Caller:
    entrant: str
    operator: bool
    key: Key | None = None

    @property
    def reader(self) -> bool:
        return bool(self.key and self.key.reader)

    @property
    def owner(self) -> str:
        """Marks what this caller makes. Operators own their things together."""
        return "" if self.operator else self.entrant

    def may_see(self, owner: str) -> bool:
        return self.operator or (owner == self.entrant and not self.reader)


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


def whole_id(call: Call, tag: str, text: str) -> str:
    """The id that `text` is, or is the start of. What the caller may not see is never a match."""
    if re.fullmatch(rf"{tag}-[0-9a-f]{{12}}", text):
        return text
    entrant = None if call.caller.operator else call.caller.entrant
    with call.database.read() as connection:
        found = ids.starting(
            connection, tag, text, entrant, _IDS_SHOWN + 1, reader=call.caller.reader
        )
    if not found:
        raise not_found(_KINDS[tag], text)
    if len(found) > 1:
        shown = ", ".join(found[:_IDS_SHOWN] + ["..."] * (len(found) > _IDS_SHOWN))
        raise InputError(f"{text!r} starts more than one {_KINDS[tag]}'s id: {shown}")
    return found[0]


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
