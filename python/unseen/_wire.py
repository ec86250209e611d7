"""Converts JSON-shaped dicts to protobuf messages and back, guided by the descriptors.

Unlike `json_format`, a round trip gives an equal dict: 64-bit integers stay numbers, an absent
field is None, an enum value is its lower-case name without the prefix, map keys are strings, and
a field `x_json` holds the JSON text of the key `x`. A time is read as RFC 3339 text.
"""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.timestamp_pb2 import Timestamp

M = TypeVar("M", bound=Message)


def to_message(kind: type[M], data: Mapping[str, Any]) -> M:
    """A message of type `kind`. A key that it has no field for is an error."""
    return kind(**_arguments(kind.DESCRIPTOR, data))


def to_dict(message: Message) -> dict[str, Any]:
    """Every field of `message`, in the order of its declaration."""
    return {
        field.name.removesuffix("_json"): read(message, field, _plain)
        for field in message.DESCRIPTOR.fields
    }


def _arguments(descriptor: Any, data: Mapping[str, Any]) -> dict[str, Any]:
    fields = descriptor.fields_by_name
    arguments: dict[str, Any] = {}
    for key, value in data.items():
        field = fields[key if key in fields else f"{key}_json"]
        if value is None:
            continue
        if field.name != key:
            arguments[field.name] = json.dumps(value)
        elif entry := _map_entry(field):
            as_key = str if entry["key"].type == FieldDescriptor.TYPE_STRING else int
            arguments[key] = {as_key(k): _map_value(entry["value"], v) for k, v in value.items()}
        elif isinstance(value, list | tuple):
            arguments[key] = [_encode(field, element) for element in value]
        else:
            arguments[key] = _encode(field, value)
    return arguments


def _map_value(field: Any, value: Any) -> Any:
    # Protobuf 5 takes a dict for a message everywhere but in a map.
    if field.message_type:
        return to_message(GetMessageClass(field.message_type), value)
    return _encode(field, value)


def _encode(field: Any, value: Any) -> Any:
    if field.message_type:
        return _arguments(field.message_type, value)
    if field.enum_type:
        return _prefix(field.enum_type) + value.upper()
    return value


def read(message: Message, field: Any, nested: Callable[[Message], Any]) -> Any:
    """One field of `message`, with each message inside it passed through `nested`."""
    if field.has_presence and not message.HasField(field.name):
        return None
    value = getattr(message, field.name)
    if field.name.endswith("_json"):
        return json.loads(value) if value else None
    if entry := _map_entry(field):
        return {str(key): _decode(entry["value"], value[key], nested) for key in sorted(value)}
    if isinstance(value, Message | str | bytes | int | float):
        return _decode(field, value, nested)
    return [_decode(field, element, nested) for element in value]


def _plain(message: Message) -> Any:
    return message.ToJsonString() if isinstance(message, Timestamp) else to_dict(message)


def _decode(field: Any, value: Any, nested: Callable[[Message], Any]) -> Any:
    if field.message_type:
        return nested(value)
    if field.enum_type:
        # A newer server may send a value that this version has no name for.
        known = field.enum_type.values_by_number.get(value) if value else None
        return known and known.name.removeprefix(_prefix(field.enum_type)).lower()
    return value


@cache
def _map_entry(field: Any) -> Any:
    entry = field.message_type
    return entry.fields_by_name if entry and entry.GetOptions().map_entry else None


def _prefix(enum: EnumDescriptor) -> str:
    name: str = enum.values_by_number[0].name
    return name.removesuffix("UNSPECIFIED")
