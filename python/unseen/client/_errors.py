"""Failed calls, as exceptions."""

import grpc
from google.protobuf.message import Message
from google.rpc import error_details_pb2, status_pb2

from unseen._types import InputError, UnseenError


class ServiceError(UnseenError):
    """A call failed. `code` names its gRPC status, and `reason` is the server's stable cause."""

    def __init__(self, message: str, code: str = "UNKNOWN", reason: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason
        self.retry_after: float | None = None
        """Seconds until the same call may get through, if the server said."""


class InvalidRequestError(ServiceError, InputError):
    """A field of the request is bad. The message names it."""


class NotFoundError(ServiceError):
    """There is no such thing, or the caller may not see it."""


class ConflictError(ServiceError):
    """The slot already holds another attempt."""


class AccessError(ServiceError):
    """The token is missing, wrong or revoked, or its role doesn't allow the call."""


class StateError(ServiceError):
    """Too early or too late: the evaluation is sealed or finalised, or its set has expired."""


class LimitError(ServiceError):
    """A quota, a size limit or a level's supply of unseen items is used up."""


class UnavailableError(ServiceError):
    """The service can't be reached, or didn't answer in time."""


_CODES = {code.value[0]: code for code in grpc.StatusCode}
_KINDS: dict[grpc.StatusCode, type[ServiceError]] = {
    grpc.StatusCode.INVALID_ARGUMENT: InvalidRequestError,
    grpc.StatusCode.OUT_OF_RANGE: InvalidRequestError,
    grpc.StatusCode.NOT_FOUND: NotFoundError,
    grpc.StatusCode.ALREADY_EXISTS: ConflictError,
    grpc.StatusCode.UNAUTHENTICATED: AccessError,
    grpc.StatusCode.PERMISSION_DENIED: AccessError,
    grpc.StatusCode.FAILED_PRECONDITION: StateError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: LimitError,
    grpc.StatusCode.UNAVAILABLE: UnavailableError,
    grpc.StatusCode.DEADLINE_EXCEEDED: UnavailableError,
    grpc.StatusCode.CANCELLED: UnavailableError,
}


def from_status(number: int, reason: str, message: str) -> ServiceError:
    code = _CODES.get(number, grpc.StatusCode.UNKNOWN)
    return _KINDS.get(code, ServiceError)(message, code.name, reason)


def from_rpc(error: grpc.RpcError, address: str) -> ServiceError:
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    _unpack(error, info, retry)
    reason = str(info.reason)
    message = " ".join((error.details() or error.code().name).split())
    if not reason:
        # The words are gRPC's own, or a proxy's, and don't say what was being called.
        message = f"no answer from an unseen service at {address}: {message}"
    failure = from_status(error.code().value[0], reason, message)
    if retry.HasField("retry_delay"):
        failure.retry_after = max(retry.retry_delay.ToNanoseconds() / 1e9, 0)
    return failure


def _unpack(error: grpc.RpcError, *wanted: Message) -> None:
    metadata: dict[str, bytes] = dict(iter(error.trailing_metadata() or ()))  # type: ignore[arg-type]
    status = status_pb2.Status.FromString(metadata.get("grpc-status-details-bin", b""))
    for detail in status.details:
        for message in wanted:
            detail.Unpack(message)
