"""Page tokens. One holds only where its page ended, so a forged one can reveal nothing."""

import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable
from typing import Protocol, TypeVar

from google.protobuf.message import Message

from unseen._types import InputError
from unseen.evidence import limits
from unseen.evidence.limits import LIMITS

M = TypeVar("M", bound=Message)

NEWEST = 2**31 - 1
"""Where a listing starts that runs from the newest row back."""


class Paged(Protocol):
    page_size: int
    page_token: str


def size(request: Paged) -> int:
    return min(limits.number("page_size", request.page_size, LIMITS.page_size), LIMITS.page_size)


def cursor(request: Paged, *start: int) -> tuple[int, ...]:
    """The numbers in the request's token, or `start` for the first page."""
    if not request.page_token:
        return start
    try:
        return struct.unpack(f">{len(start)}i", urlsafe_b64decode(request.page_token))
    except (ValueError, struct.error):
        raise InputError("page_token is not one that this listing gave out") from None


def token(*numbers: int) -> str:
    return urlsafe_b64encode(struct.pack(f">{len(numbers)}i", *numbers)).decode()


def fill(request: Paged, entries: Iterable[tuple[int, M]]) -> tuple[list[M], str]:
    """A page and its token, from (cursor, message) pairs. Give one pair more than `size`."""
    page: list[M] = []
    room, bytes_left, last = size(request), LIMITS.page_bytes, 0
    for number, message in entries:
        bytes_left -= message.ByteSize()
        if len(page) == room or (page and bytes_left < 0):
            return page, token(last)
        page.append(message)
        last = number
    return page, ""
