"""Responses, as plain Python values."""

from datetime import UTC
from typing import Any, Generic, cast

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp
from typing_extensions import TypeVar

from unseen import _wire

Fields = TypeVar("Fields", default=Any)


class Record(Generic[Fields]):
    """A message from the service, whose fields are attributes. The .proto files describe them.

    An absent field is None, a time is a `datetime`, and an enum value is its lower-case name. The
    JSON text in a field such as `instance_json` is also there parsed, as `instance`.
    """

    def __init__(self, message: Message) -> None:
        self._message = message

    def to_dict(self) -> Fields:
        """Every field, ready for `json.dumps`."""
        return cast(Fields, _wire.to_dict(self._message))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        fields = self._message.DESCRIPTOR.fields_by_name
        field: Any = fields.get(name) or fields.get(f"{name}_json")
        if field is None:
            raise AttributeError(f"{self._message.DESCRIPTOR.name} has no field {name!r}")
        if name.endswith("_json"):
            return getattr(self._message, name)
        return _wire.read(self._message, field, _nested)

    def __dir__(self) -> list[str]:
        fields = self._message.DESCRIPTOR.fields_by_name
        return [*super().__dir__(), *(name.removesuffix("_json") for name in fields)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._message == other._message

    def __hash__(self) -> int:
        return hash(self._message.SerializeToString(deterministic=True))

    def __repr__(self) -> str:
        names = (field.name.removesuffix("_json") for field, _ in self._message.ListFields())
        # A new key's token would otherwise end up in whatever logs the record.
        shown = (f"{name}={getattr(self, name)!r}" for name in names if name != "token")
        return f"{self._message.DESCRIPTOR.name}({', '.join(shown)})"


def _nested(message: Message) -> Any:
    return message.ToDatetime(UTC) if isinstance(message, Timestamp) else Record(message)
