"""Decorators that make one method blocking on `Client` and awaitable on `AsyncClient`.

At run time the object's transport decides. The protocols here tell a type checker the same.
"""

from collections.abc import Callable, Coroutine, Iterator, Sequence
from functools import wraps
from typing import (
    Any,
    Concatenate,
    Generic,
    NamedTuple,
    ParamSpec,
    Protocol,
    TypeVar,
    cast,
    overload,
)

from google.protobuf.message import Message

from unseen.client._transport import Asyncio, AsyncPages, Blocking, Transport

P = ParamSpec("P")
T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Now = TypeVar("Now", covariant=True)
Later = TypeVar("Later", covariant=True)


class _Has(Protocol[T_co]):
    @property
    def _transport(self) -> T_co: ...


class _Method(Protocol[P, Now, Later]):
    @overload
    def __get__(self, instance: _Has[Blocking], owner: Any = None) -> Callable[P, Now]: ...
    @overload
    def __get__(self, instance: _Has[Asyncio], owner: Any = None) -> Callable[P, Later]: ...


class Listing(NamedTuple, Generic[T]):
    """A paged call, the field of its response that holds the entries, and what to wrap each in."""

    method: str
    request: Message
    field: str
    wrap: Callable[[Any], T]


def call(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]],
) -> _Method[P, T, Coroutine[Any, Any, T]]:
    @wraps(method)
    def public(self: _Has[Transport], *args: P.args, **kwargs: P.kwargs) -> Any:
        return self._transport.result(method(self, *args, **kwargs))

    return cast("_Method[P, Any, Any]", public)


def listing(
    method: Callable[Concatenate[Any, P], Listing[T]],
) -> _Method[P, Iterator[T], AsyncPages[T]]:
    @wraps(method)
    def public(self: _Has[Transport], *args: P.args, **kwargs: P.kwargs) -> Any:
        name, first, field, wrap = method(self, *args, **kwargs)

        async def fetch(token: str) -> tuple[Sequence[T], str]:
            request: Any = type(first)()
            request.CopyFrom(first)
            request.page_token = token
            page = await self._transport.call(name, request)
            return [wrap(entry) for entry in getattr(page, field)], page.next_page_token

        return self._transport.pages(fetch)

    return cast("_Method[P, Any, Any]", public)
