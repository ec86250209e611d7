"""The gRPC client, in a blocking and an asyncio form."""

from unseen.client._attempts import Attempt
from unseen.client._client import AsyncClient, Client
from unseen.client._errors import (
    AccessError,
    ConflictError,
    InvalidRequestError,
    LimitError,
    NotFoundError,
    ServiceError,
    StateError,
    UnavailableError,
)
from unseen.client._evaluation import AsyncEvaluation, Evaluation
from unseen.client._records import Record

__all__ = [
    "AccessError",
    "AsyncClient",
    "AsyncEvaluation",
    "Attempt",
    "Client",
    "ConflictError",
    "Evaluation",
    "InvalidRequestError",
    "LimitError",
    "NotFoundError",
    "Record",
    "ServiceError",
    "StateError",
    "UnavailableError",
]
