"""Responses that are costly to work out, kept in one server's memory."""

import hashlib
import threading
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache
from google.protobuf.message import Message

M = TypeVar("M", bound=Message)

_BYTES = 32 << 20


class Cache:
    """Nothing is ever invalidated: a key holds all that its value depends on."""

    def __init__(self) -> None:
        self._kept: LRUCache[bytes, bytes] = LRUCache(_BYTES, getsizeof=len)
        self._turns: WeakValueDictionary[bytes, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, kind: type[M], key: object, compute: Callable[[], M]) -> M:
        """Keys with the same `repr` are the same. Of racing calls, one computes and others wait."""
        digest = hashlib.sha256(repr((kind, key)).encode()).digest()
        with self._lock:
            turn = self._turns.setdefault(digest, threading.Semaphore())
        with turn:
            with self._lock:
                kept = self._kept.get(digest)
            if kept is None:
                kept = compute().SerializeToString()
                with self._lock:
                    if len(kept) <= _BYTES:
                        self._kept[digest] = kept
        return kind.FromString(kept)
