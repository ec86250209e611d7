"""Runs one call on the calling thread, from its request's bytes to its response's."""

import threading
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError, Message
from google.rpc import error_details_pb2, status_pb2
from grpc_status import rpc_status

from unseen.evaluations import (
    attempts,
    export,
    leaderboard,
    moderation,
    results,
    season,
    serving,
    set_export,
    shared_sets,
    submitting,
)
from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import Refusal, as_refusal
from unseen.server import access, request_shape, stateless
from unseen.store import Database, StoreError
from unseen.supply.cache import Cache
from unseen.supply.context import Call, Caller
from unseen.supply.rates import CallRates
from unseen.v1 import service_pb2

SERVICE = service_pb2.DESCRIPTOR.services_by_name["UnseenService"]
PREFIX = f"/{SERVICE.full_name}/"

SERVER_OPTIONS = (
    # Or two servers would silently share one port.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", LIMITS.request_bytes),
)

_Handler = Callable[[Call, Any], Message | Iterable[Message]]

_FOR_ALL: dict[str, _Handler] = {
    "GetServerInfo": stateless.get_server_info,
    "ListPuzzles": stateless.list_puzzles,
    "Verify": stateless.verify,
    "Simulate": stateless.simulate,
    "GetEvaluation": serving.get_evaluation,
    "ListEvaluations": serving.list_evaluations,
    "ListItems": serving.list_items,
    "ListAttempts": attempts.list_attempts,
    "ExportEvaluation": export.export_evaluation,
    "GetSummary": results.get_summary,
    "CompareEvaluations": results.compare_evaluations,
    "GetLeaderboard": leaderboard.get_leaderboard,
    "GetItemSet": shared_sets.get_item_set,
    "ListItemSets": shared_sets.list_item_sets,
    "GetSeason": season.get_season,
}
_FOR_ENTRANTS: dict[str, _Handler] = {
    "CreateEvaluation": serving.create_evaluation,
    "SubmitAttempts": submitting.submit_attempts,
    "DrawRound": serving.draw_round,
    "FinalizeEvaluation": serving.finalize_evaluation,
    "RegradeEvaluation": serving.regrade_evaluation,
}
_FOR_READERS: dict[str, _Handler] = {"ExportItemSet": set_export.export_item_set}
_FOR_OPERATORS: dict[str, _Handler] = {
    **_FOR_ALL,
    **_FOR_ENTRANTS,
    **_FOR_READERS,
    "VoidEvaluation": moderation.void_evaluation,
    "ShareEvaluation": moderation.share_evaluation,
    "DeleteReplies": moderation.delete_replies,
    "CreateItemSet": shared_sets.create_item_set,
    "RetireItemSet": shared_sets.retire_item_set,
    "ListFetches": shared_sets.list_fetches,
    "CreateKey": access.create_key,
    "ListKeys": access.list_keys,
    "RevokeKey": access.revoke_key,
}


@dataclass
class Exchange:
    """One call in flight."""

    method: str
    token: str | None = field(repr=False)
    peer: str = ""
    """Tells apart callers that have no key."""
    request: bytes = field(default=b"", repr=False)
    """Dropped once it is parsed."""
    abandoned: threading.Event = field(default_factory=threading.Event)
    make_room: Callable[[], None] = lambda: None
    to_binary: Callable[[Descriptor, bytes], bytes] = lambda _, request: request
    """With `serialize`, for a caller who speaks another encoding than protobuf's binary one."""
    serialize: Callable[[Message], bytes] = lambda response: response.SerializeToString()
    caller: Caller | None = None
    """Whose key it is, even if the call is then refused."""
    admitted: bool = False
    fault: str | None = None
    """For the server's log: what the caller is not told about a failure."""

    @classmethod
    def of(
        cls, method: str, metadata: Iterable[tuple[str, str | bytes]] | None, peer: str = ""
    ) -> "Exchange":
        header = str(dict(metadata or ()).get("authorization", ""))
        scheme, _, token = header.partition(" ")
        return cls(method, (token.strip() if scheme.lower() == "bearer" else header) or None, peer)


@dataclass(frozen=True)
class Dispatcher:
    """Its methods raise nothing but Refusal."""

    database: Database
    access: access.Access
    lexicon: list[list[str]] | None = field(default=None, repr=False)
    _rates: CallRates = field(default_factory=CallRates, repr=False)
    _cache: Cache = field(default_factory=Cache, repr=False)

    def admit(self, exchange: Exchange) -> None:
        """Check the key, its role and its rate. None of them needs the request."""
        name = exchange.method
        with _refusing(exchange):
            caller = exchange.caller = self.access.identify(self.database, exchange.token)
            self._rates.count(self.database, caller)
            _require_role(caller, name)
        exchange.admitted = True

    def answer(self, exchange: Exchange) -> bytes:
        """The response of an admitted call that doesn't stream."""
        (response,) = self.stream(exchange)
        return response

    def stream(self, exchange: Exchange) -> Generator[bytes, None, None]:
        with _refusing(exchange):
            found = self._handle(exchange)
            for response in [found] if isinstance(found, Message) else found:
                yield exchange.serialize(response)

    def _handle(self, exchange: Exchange) -> Message | Iterable[Message]:
        name, caller = exchange.method, exchange.caller
        assert caller is not None
        assert exchange.admitted
        kind = SERVICE.methods_by_name[name].input_type
        exchange.request = exchange.to_binary(kind, exchange.request)
        try:
            request_shape.check(kind, exchange.request)
            parsed = message_factory.GetMessageClass(kind).FromString(exchange.request)
        except DecodeError:
            raise Refusal("BAD_INPUT", f"the request is not a valid {kind.name}") from None
        exchange.request = b""
        handler = _FOR_OPERATORS[name]
        call = Call(
            self.database, caller, self.lexicon, exchange.abandoned, exchange.make_room, self._cache
        )
        return handler(call, parsed)


def _require_role(caller: Caller, name: str) -> None:
    own = _FOR_READERS if caller.reader else _FOR_ENTRANTS
    if caller.operator or name in _FOR_ALL or name in own:
        return
    if name in _FOR_ENTRANTS:
        raise Refusal("READ_ONLY", f"a reader's key changes nothing, so it can't call {name}")
    others = " or a reader's" if name in _FOR_READERS else ""
    raise Refusal("OPERATOR_ONLY", f"{name} needs an operator's key{others}")


@contextmanager
def _refusing(exchange: Exchange) -> Iterator[None]:
    try:
        yield
    except GeneratorExit:
        raise
    # A panic in the core is no Exception.
    except BaseException as error:
        # Or a request would live on in these frames, until the garbage collector came by.
        traceback.clear_frames(error.__traceback__)
        raise _refusal(exchange, error) from None


def _refusal(exchange: Exchange, error: BaseException) -> Refusal:
    if isinstance(error, StoreError):
        exchange.fault = str(error)
        return Refusal(f"DATABASE_{error.kind.upper()}", error.public)
    if refusal := as_refusal(error):
        return refusal
    # Without the error's own text, which could quote a solution or a seed.
    frames = "".join(traceback.format_tb(error.__traceback__))
    exchange.fault = f"{frames}{type(error).__name__}"
    return Refusal("INTERNAL", f"the service hit a fault ({type(error).__name__})")


def details(refusal: Refusal) -> list[Message]:
    """What goes with a refusal's status, on any transport."""
    found: list[Message] = [error_details_pb2.ErrorInfo(reason=refusal.reason, domain="unseen")]
    if refusal.retry_seconds is not None:
        delay = timedelta(seconds=refusal.retry_seconds)
        found.append(error_details_pb2.RetryInfo(retry_delay=delay))
    return found


def status(refusal: Refusal) -> grpc.Status:
    message = status_pb2.Status(code=grpc.StatusCode[refusal.code].value[0], message=str(refusal))
    for detail in details(refusal):
        message.details.add().Pack(detail)
    return rpc_status.to_status(message)
