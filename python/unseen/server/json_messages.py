"""Requests and responses as JSON, in protobuf's own mapping."""

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import Refusal

_MOST_CONTAINERS = 2 * LIMITS.set_items
_MOST_VALUES = LIMITS.simulate_steps + LIMITS.set_items
_CHUNK_BYTES = 1 << 18


def to_binary(kind: Descriptor, body: bytes) -> bytes:
    """A field that the request doesn't have is refused, as a typo would change what is run."""
    _check_size(body)
    message = message_factory.GetMessageClass(kind)()
    try:
        text = body.decode("utf-8-sig")
        if not text.lstrip().startswith("{"):
            raise ValueError("it must be a JSON object, such as {}")
        json_format.Parse(text, message)
    except (json_format.ParseError, ValueError) as error:
        cause = str(error)[:1000].encode(errors="replace").decode()
        raise Refusal("BAD_INPUT", f"the request is not a valid {kind.name}: {cause}") from None
    return message.SerializeToString()


def from_message(message: Message) -> bytes:
    """With its zeros, so that a script finds `"solved": false` and an accuracy of 0."""
    text = json_format.MessageToJson(
        message, indent=None, ensure_ascii=False, always_print_fields_with_no_presence=True
    )
    return text.encode()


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
