"""Submitting attempts, in batches that the server accepts."""

from collections.abc import Iterable
from typing import NamedTuple

import grpc

from unseen._types import InputError
from unseen.client import _errors
from unseen.client._errors import ServiceError
from unseen.client._records import Record
from unseen.client._requests import text
from unseen.client._transport import Transport
from unseen.v1 import attempt_pb2

# Larger batches are no faster, and cost more to send again. One attempt alone may pass this.
_BATCH_BYTES = 4 << 20
# An attempt's tag and length inside a request.
_FRAME_BYTES = 6
_TEXTS = (
    *("reply", "thinking", "finish_reason", "error", "search_trace_json", "prompt"),
    *("model_version", "judging_json"),
)


class Attempt(NamedTuple):
    """What a model gave for one sample of one item. attempt.proto describes the fields."""

    item_id: str
    sample: int
    reply: str | None = None
    thinking: str | None = None
    finish_reason: str | None = None
    starts_in_thinking: bool = False
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    thinking_tokens: int | None = None
    calls: int | None = None
    latency_seconds: float | None = None
    search_trace_json: str | None = None
    rating: float | None = None
    prompt: str | None = None
    model_version: str | None = None
    judging_json: str | None = None


Entry = Attempt | tuple[str, int, str | None]
Result = Record | ServiceError | None
"""A verdict; None where it is withheld; or why the attempt was refused."""


async def submit(
    transport: Transport, evaluation_id: str, entries: Iterable[Entry]
) -> list[Result]:
    """One result for each entry, in order. An entry that is refused spoils no other."""
    limits = await transport.limits()
    request = attempt_pb2.SubmitAttemptsRequest(evaluation_id=evaluation_id)
    room = limits.request_bytes - request.ByteSize()
    results: list[Result] = []
    places: list[int] = []
    used = 0

    async def flush() -> None:
        response = await transport.call("SubmitAttempts", request)
        for place, result in zip(places, response.results, strict=True):
            results[place] = _result(result)
        places.clear()

    for entry in entries:
        try:
            attempt, size = message_of(entry, room)
        except InputError as error:
            code = grpc.StatusCode.INVALID_ARGUMENT.name
            results.append(_errors.InvalidRequestError(str(error), code))
            continue
        full = len(places) == limits.batch_attempts or used + size > min(room, _BATCH_BYTES)
        if places and full:
            await flush()
            request, used = attempt_pb2.SubmitAttemptsRequest(evaluation_id=evaluation_id), 0
        request.attempts.append(attempt)
        places.append(len(results))
        results.append(None)
        used += size
    if places:
        await flush()
    return results


def message_of(entry: Entry, room: int) -> tuple[attempt_pb2.Attempt, int]:
    """The attempt as it is sent, and the bytes that it takes of a request's `room`."""
    try:
        attempt = Attempt(*entry)
        fields = attempt._asdict()
        for name in _TEXTS:
            fields[name] = text(fields[name])
        message = attempt_pb2.Attempt(**fields)
    except (TypeError, ValueError) as error:
        raise InputError(f"an attempt must be (item_id, sample, reply): {error}") from None
    size = message.ByteSize() + _FRAME_BYTES
    if size > room:
        raise InputError(f"the attempt takes {size:,} bytes, and the server's limit is {room:,}")
    return message, size


def _result(result: attempt_pb2.AttemptResult) -> Result:
    if result.code:
        return _errors.from_status(result.code, result.reason, result.message)
    return Record(result.verdict) if result.HasField("verdict") else None
