"""Requests and responses as JSON, in protobuf's own mapping."""

import json
import secrets
from typing import Any

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import Refusal

_MOST_CONTAINERS = 2 * LIMITS.set_items
_MOST_VALUES = LIMITS.simulate_steps + LIMITS.set_items
_CHUNK_BYTES = 1 << 18
_LONG_TEXT = 1000


def to_binary(kind: Descriptor, body: bytes) -> bytes:
    """A field that the request doesn't have is refused, as a typo would change what is run."""
    message = message_factory.GetMessageClass(kind)()
    try:
        # `json` also reads UTF-16 and UTF-32, in whose bytes nothing can be counted.
        if not (encoding := json.detect_encoding(body)).startswith("utf-8"):
            body = body.decode(encoding).encode()
        _check_size(body)
        _parse(body, message)
    except Refusal:
        raise
    # For JSON of the wrong shape, protobuf lets errors of many types through.
    except Exception as error:
        cause = str(error)[:1000].encode(errors="replace").decode()
        raise Refusal("BAD_INPUT", f"the request is not a valid {kind.name}: {cause}") from None
    return message.SerializeToString()


def from_message(message: Message) -> bytes:
    """With its zeros, so that a script finds `"solved": false` and an accuracy of 0."""
    text = json_format.MessageToJson(
        message, indent=None, ensure_ascii=False, always_print_fields_with_no_presence=True
    )
    return text.encode()


def _parse(body: bytes, message: Message) -> None:
    """Long texts go round `json_format`, whose check of one holds every thread for 45 ms a MB."""
    aside: dict[str, str] = {}
    mark = secrets.token_hex(8)

    def shortened(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(shortened, value))
        if isinstance(value, str) and len(value) > _LONG_TEXT:
            aside[stand_in := f"long text {mark} {len(aside)}"] = value
            return stand_in
        return value

    def to_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := {name: shortened(value) for name, value in pairs}) < len(pairs):
            raise ValueError("it gives a field twice")
        return fields

    fields = json.loads(body.decode("utf-8-sig"), object_pairs_hook=to_object) if body else None
    if not isinstance(fields, dict):
        raise ValueError("it must be a JSON object, such as {}")
    json_format.ParseDict(fields, message)
    if aside:
        _put_back(message, aside)
    if aside:
        raise ValueError("it has a long text where none belongs")


def _put_back(message: Message, aside: dict[str, str]) -> None:
    for field, value in message.ListFields():
        if isinstance(value, Message):
            _put_back(value, aside)
        elif isinstance(value, str):
            setattr(message, field.name, aside.pop(value, value))
        elif field.type == field.TYPE_STRING:
            value[:] = [aside.pop(text, text) for text in value]
        elif field.message_type and not field.message_type.GetOptions().map_entry:
            for inner in value:
                _put_back(inner, aside)


def _check_size(body: bytes) -> None:
    """`{},` is three bytes, and a hundred once parsed. So count what lies outside the strings."""
    if len(body) <= _MOST_CONTAINERS:
        return
    plain = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    containers = values = in_string = 0
    for start in range(0, len(plain), _CHUNK_BYTES):
        parts = plain[start : start + _CHUNK_BYTES].split(b'"')
        outside = b"".join(parts[in_string::2])
        in_string = (in_string + len(parts) - 1) % 2
        containers += outside.count(b"{") + outside.count(b"[")
        values += outside.count(b",") + outside.count(b":")
        if containers > _MOST_CONTAINERS or values > _MOST_VALUES:
            raise Refusal("TOO_LARGE", "the request has more entries than any call takes")
