"""Runs one call on the calling thread, from its request's bytes to its response's."""

import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import grpc
from google.protobuf import any_pb2, message_factory
from google.protobuf.message import DecodeError, Message
from google.rpc import error_details_pb2, status_pb2
from grpc_status import rpc_status

from unseen.evaluations import attempts, export, leaderboard, results, serving, shared_sets
from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import Refusal, as_refusal
from unseen.server import access, stateless
from unseen.store import Database, StoreError
from unseen.supply.context import Call, Caller
from unseen.v1 import service_pb2

SERVICE = service_pb2.DESCRIPTOR.services_by_name["UnseenService"]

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
    "CreateEvaluation": serving.create_evaluation,
    "GetEvaluation": serving.get_evaluation,
    "ListEvaluations": serving.list_evaluations,
    "ListItems": serving.list_items,
    "SubmitAttempts": attempts.submit_attempts,
    "ListAttempts": attempts.list_attempts,
    "DrawRound": serving.draw_round,
    "FinalizeEvaluation": serving.finalize_evaluation,
    "RegradeEvaluation": serving.regrade_evaluation,
    "ExportEvaluation": export.export_evaluation,
    "GetSummary": results.get_summary,
    "CompareEvaluations": results.compare_evaluations,
    "GetLeaderboard": leaderboard.get_leaderboard,
    "GetItemSet": shared_sets.get_item_set,
    "ListItemSets": shared_sets.list_item_sets,
}
_FOR_OPERATORS: dict[str, _Handler] = {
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
    abandoned: threading.Event = field(default_factory=threading.Event)
    caller: Caller | None = None
    fault: str | None = None
    """For the server's log: what the caller is not told about a failure."""

    @classmethod
    def of(cls, method: str, metadata: Iterable[tuple[str, str | bytes]] | None) -> "Exchange":
        header = str(dict(metadata or ()).get("authorization", ""))
        scheme, _, token = header.partition(" ")
        return cls(method, (token.strip() if scheme.lower() == "bearer" else header) or None)


@dataclass(frozen=True)
class Dispatcher:
    database: Database
    access: access.Access
    lexicon: list[list[str]] | None = field(default=None, repr=False)

    def answer(self, exchange: Exchange, request: bytes) -> bytes:
        """The response of a call that doesn't stream. Raises nothing but Refusal."""
        (response,) = self.stream(exchange, request)
        return response

    def stream(self, exchange: Exchange, request: bytes) -> Iterator[bytes]:
        try:
            found = self._handle(exchange, request)
            for response in [found] if isinstance(found, Message) else found:
                yield response.SerializeToString()
        except GeneratorExit:
            raise
        # A panic in the core is no Exception.
        except BaseException as error:
            if isinstance(error, StoreError):
                exchange.fault = str(error)
                raise Refusal(f"DATABASE_{error.kind.upper()}", error.public) from None
            refusal = as_refusal(error)
            if refusal is None:
                # Without the error's own text, which could quote a solution or a seed.
                frames = "".join(traceback.format_tb(error.__traceback__))
                exchange.fault = f"{frames}{type(error).__name__}"
                refusal = Refusal("INTERNAL", f"the service hit a fault ({type(error).__name__})")
            raise refusal from None

    def _handle(self, exchange: Exchange, request: bytes) -> Message | Iterable[Message]:
        name = exchange.method
        caller = exchange.caller = self.access.identify(self.database, exchange.token)
        if name not in _FOR_ALL and not caller.operator:
            raise Refusal("OPERATOR_ONLY", f"{name} needs an operator's key")
        kind = SERVICE.methods_by_name[name].input_type
        try:
            parsed = message_factory.GetMessageClass(kind).FromString(request)
        except DecodeError:
            raise Refusal("BAD_INPUT", f"the request is not a valid {kind.name}") from None
        handler = _FOR_ALL.get(name) or _FOR_OPERATORS[name]
        return handler(Call(self.database, caller, self.lexicon, exchange.abandoned), parsed)


def status(refusal: Refusal) -> grpc.Status:
    detail = any_pb2.Any()
    detail.Pack(error_details_pb2.ErrorInfo(reason=refusal.reason, domain="unseen"))
    code = grpc.StatusCode[refusal.code].value[0]
    return rpc_status.to_status(
        status_pb2.Status(code=code, message=str(refusal), details=[detail])
    )


def routes(unary: Callable[..., Any], streaming: Callable[..., Any]) -> grpc.GenericRpcHandler:
    """Send every method to one of two functions of (method name, request bytes, context)."""
    handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
        method.name: grpc.unary_stream_rpc_method_handler(partial(streaming, method.name))
        if method.server_streaming
        else grpc.unary_unary_rpc_method_handler(partial(unary, method.name))
        for method in SERVICE.methods
    }
    return grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)
