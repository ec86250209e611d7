"""A refusal as the Connect protocol carries it."""

import math
from functools import cache

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from google.protobuf import descriptor_pb2, duration_pb2
from google.protobuf.message import Message
from google.rpc import error_details_pb2
from protobuf import Message as LibraryMessage
from protobuf import Registry
from protobuf.wkt import FileDescriptorSet

from unseen.evidence.refusals import Refusal
from unseen.server import dispatch


def error(refusal: Refusal) -> ConnectError:
    code = Code.CANCELED if refusal.code == "CANCELLED" else Code[refusal.code]
    return ConnectError(code, str(refusal), map(_readable, dispatch.details(refusal)))


def headers(refusal: Refusal) -> dict[str, str]:
    """What a plain HTTP client acts on."""
    if refusal.retry_seconds is not None:
        return {"retry-after": str(math.ceil(refusal.retry_seconds))}
    return {"www-authenticate": "Bearer"} if refusal.code == "UNAUTHENTICATED" else {}


def _readable(detail: Message) -> LibraryMessage:
    """connectrpc writes a detail as JSON beside its base64 only if it is of its own protobuf."""
    kind = _registry().message(detail.DESCRIPTOR.full_name)
    assert kind is not None
    return kind.type.from_binary(detail.SerializeToString())


@cache
def _registry() -> Registry:
    files = descriptor_pb2.FileDescriptorSet()
    for source in (duration_pb2.DESCRIPTOR, error_details_pb2.DESCRIPTOR):
        file = files.file.add()
        source.CopyToProto(file)
        for message in file.message_type:
            fields = source.message_types_by_name[message.name].fields_by_name
            for field in message.field:
                field.json_name = fields[field.name].json_name
    return FileDescriptorSet.from_binary(files.SerializeToString()).to_registry()
