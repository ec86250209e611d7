"""Why a call fails: each stable reason, and the name of the gRPC status that goes with it."""

from unseen._types import BudgetError, InputError, PluginError, UnseenError

CODES = {
    "BAD_INPUT": "INVALID_ARGUMENT",
    "TOO_LARGE": "INVALID_ARGUMENT",
    "KEY_REQUIRED": "UNAUTHENTICATED",
    "OPERATOR_ONLY": "PERMISSION_DENIED",
    "READ_ONLY": "PERMISSION_DENIED",
    "NOT_FOUND": "NOT_FOUND",
    "REQUEST_ID_REUSED": "ALREADY_EXISTS",
    "SLOT_TAKEN": "ALREADY_EXISTS",
    "SEALED": "FAILED_PRECONDITION",
    "FINALIZED": "FAILED_PRECONDITION",
    "NOT_FINALIZED": "FAILED_PRECONDITION",
    "NOT_RETIRED": "FAILED_PRECONDITION",
    "NOT_SHARED": "FAILED_PRECONDITION",
    "VOIDED": "FAILED_PRECONDITION",
    "REPLIES_DELETED": "FAILED_PRECONDITION",
    "SET_EXPIRED": "FAILED_PRECONDITION",
    "VERSION_CHANGED": "FAILED_PRECONDITION",
    "PLUGIN_FAILED": "FAILED_PRECONDITION",
    "DATABASE_UNUSABLE": "FAILED_PRECONDITION",
    "LEVEL_EXHAUSTED": "RESOURCE_EXHAUSTED",
    "QUOTA_EXCEEDED": "RESOURCE_EXHAUSTED",
    "RATE_LIMITED": "RESOURCE_EXHAUSTED",
    "TOO_MANY_LABELS": "RESOURCE_EXHAUSTED",
    "SEARCH_BUDGET": "RESOURCE_EXHAUSTED",
    "DATABASE_FULL": "RESOURCE_EXHAUSTED",
    "CONTENDED": "ABORTED",
    "CANCELLED": "CANCELLED",
    "DATABASE_UNAVAILABLE": "UNAVAILABLE",
    "SERVER_BUSY": "UNAVAILABLE",
    "SERVER_OUTDATED": "UNAVAILABLE",
    "DATABASE_CORRUPT": "DATA_LOSS",
    "INTERNAL": "INTERNAL",
}

# A message may quote the caller's input, and gRPC drops trailers of over 8 KB.
_MESSAGE_LENGTH = 500


class Refusal(UnseenError):
    """A failure whose message is fit for the caller to read."""

    def __init__(self, reason: str, message: str, *, retry_seconds: float | None = None) -> None:
        cut = len(message) > _MESSAGE_LENGTH
        super().__init__(message[:_MESSAGE_LENGTH] + "..." if cut else message)
        self.reason = reason
        self.code = CODES[reason]
        self.retry_seconds = retry_seconds
        """When the same call may get through. Give it only if the call changed nothing."""


def as_refusal(error: BaseException) -> Refusal | None:
    """None for what was not raised on purpose."""
    match error:
        case Refusal():
            return error
        case InputError():
            return Refusal("BAD_INPUT", str(error))
        case BudgetError():
            return Refusal("SEARCH_BUDGET", str(error))
        case PluginError():
            return Refusal("PLUGIN_FAILED", error.public)
    return None


def not_found(kind: str, name: str) -> Refusal:
    return Refusal("NOT_FOUND", f"there is no {kind} {name!r}")
