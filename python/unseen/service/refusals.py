"""Why a call fails: each stable reason, and the gRPC status that goes with it."""

from grpc import StatusCode

from unseen._types import BudgetError, InputError, UnseenError
from unseen.store import StoreError

CODES = {
    "BAD_INPUT": StatusCode.INVALID_ARGUMENT,
    "TOO_LARGE": StatusCode.INVALID_ARGUMENT,
    "KEY_REQUIRED": StatusCode.UNAUTHENTICATED,
    "OPERATOR_ONLY": StatusCode.PERMISSION_DENIED,
    "NOT_FOUND": StatusCode.NOT_FOUND,
    "REQUEST_ID_REUSED": StatusCode.ALREADY_EXISTS,
    "SLOT_TAKEN": StatusCode.ALREADY_EXISTS,
    "SEALED": StatusCode.FAILED_PRECONDITION,
    "FINALIZED": StatusCode.FAILED_PRECONDITION,
    "NOT_FINALIZED": StatusCode.FAILED_PRECONDITION,
    "NOT_RETIRED": StatusCode.FAILED_PRECONDITION,
    "NOT_SHARED": StatusCode.FAILED_PRECONDITION,
    "SET_EXPIRED": StatusCode.FAILED_PRECONDITION,
    "VERSION_CHANGED": StatusCode.FAILED_PRECONDITION,
    "DATABASE_UNUSABLE": StatusCode.FAILED_PRECONDITION,
    "LEVEL_EXHAUSTED": StatusCode.RESOURCE_EXHAUSTED,
    "QUOTA_EXCEEDED": StatusCode.RESOURCE_EXHAUSTED,
    "TOO_MANY_LABELS": StatusCode.RESOURCE_EXHAUSTED,
    "SEARCH_BUDGET": StatusCode.RESOURCE_EXHAUSTED,
    "DATABASE_FULL": StatusCode.RESOURCE_EXHAUSTED,
    "CONTENDED": StatusCode.ABORTED,
    "CANCELLED": StatusCode.CANCELLED,
    "DATABASE_UNAVAILABLE": StatusCode.UNAVAILABLE,
    "DATABASE_CORRUPT": StatusCode.DATA_LOSS,
    "INTERNAL": StatusCode.INTERNAL,
}

# A message may quote the caller's input, and gRPC drops trailers of over 8 KB.
_MESSAGE_LENGTH = 500


class Refusal(UnseenError):
    """A failure whose message is fit for the caller to read."""

    def __init__(self, reason: str, message: str) -> None:
        cut = len(message) > _MESSAGE_LENGTH
        super().__init__(message[:_MESSAGE_LENGTH] + "..." if cut else message)
        self.reason = reason
        self.code = CODES[reason]


def as_refusal(error: BaseException) -> Refusal | None:
    """None for what was not raised on purpose."""
    match error:
        case Refusal():
            return error
        case StoreError():
            return Refusal(f"DATABASE_{error.kind.upper()}", error.public)
        case InputError():
            return Refusal("BAD_INPUT", str(error))
        case BudgetError():
            return Refusal("SEARCH_BUDGET", str(error))
    return None


def not_found(kind: str, name: str) -> Refusal:
    return Refusal("NOT_FOUND", f"there is no {kind} {name!r}")
