"""Counts a request's entries while it is still bytes.

An empty attempt is two bytes on the wire and over a hundred once parsed, so a request that is
within `request_bytes` could still take gigabytes before any handler saw it.
"""

from functools import cache

from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto
from google.protobuf.message import DecodeError

from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import Refusal

# Parsing this much is cheap whatever it holds, and the handlers then give the exact count.
_HARMLESS_BYTES = 64 << 10
_MOST_MESSAGES = {"attempts": LIMITS.batch_attempts, "cells": LIMITS.set_cells}
_VARINT, _DELIMITED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}
_TEXTS = (FieldDescriptorProto.TYPE_STRING, FieldDescriptorProto.TYPE_BYTES)


def check(kind: Descriptor, request: bytes) -> None:
    """Raises Refusal for too many entries, and DecodeError for what is no message."""
    if len(request) > _HARMLESS_BYTES:
        try:
            _count(kind, request, 0, len(request), {})
        except (IndexError, KeyError, RecursionError):
            raise DecodeError from None


def _count(kind: Descriptor, data: bytes, at: int, end: int, counts: dict[str, int]) -> None:
    fields = _fields(kind)
    while at < end:
        tag, at = _varint(data, at)
        name, most, inner, packs = fields.get(tag >> 3, _OTHER)
        entries = 1
        if tag & 7 == _DELIMITED:
            size, at = _varint(data, at)
            if inner:
                _count(inner, data, at, min(at + size, end), counts)
            elif packs:
                entries += size
            at += size
        elif tag & 7 == _VARINT:
            _, at = _varint(data, at)
        else:
            at += _FIXED_BYTES[tag & 7]
        entries = counts[name] = counts.get(name, 0) + entries
        if entries > most:
            raise Refusal("TOO_LARGE", f"the request has more than the limit of {most:,} {name}")


_Field = tuple[str, int, Descriptor | None, bool]
"""Its name, the most entries, a message type to look inside, and whether it packs numbers."""
_OTHER: _Field = ("unknown fields", LIMITS.set_items, None, False)


@cache
def _fields(kind: Descriptor) -> dict[int, _Field]:
    fields = {}
    for field in _described(kind).field:
        inner = kind.fields_by_number[field.number].message_type
        repeated = field.label == field.LABEL_REPEATED
        most = LIMITS.simulate_steps
        if inner:
            most = _MOST_MESSAGES.get(field.name, LIMITS.set_items)
        packs = repeated and not inner and field.type not in _TEXTS
        look_inside = inner if inner and _can_grow(inner) else None
        fields[field.number] = (field.name, most, look_inside, packs)
    return fields


def _can_grow(kind: Descriptor) -> bool:
    return any(
        field.label == field.LABEL_REPEATED or field.type == field.TYPE_MESSAGE
        for field in _described(kind).field
    )


def _described(kind: Descriptor) -> DescriptorProto:
    """In this form a field's label reads the same in every release of protobuf."""
    described = DescriptorProto()
    kind.CopyToProto(described)
    return described


def _varint(data: bytes, at: int) -> tuple[int, int]:
    if data[at] < 0x80:
        return data[at], at + 1
    if data[at + 1] < 0x80:
        return data[at] & 0x7F | data[at + 1] << 7, at + 2
    value = 0
    for place, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return value, at + place + 1
    raise DecodeError
