"""Bounded concurrency, a deadline and retries with back-off, around any model."""

import asyncio
import random
from collections.abc import Callable
from dataclasses import replace

from unseen.models.base import (
    Completion,
    EndpointError,
    Model,
    ModelError,
    Request,
    TransientError,
    UnreachableError,
)
from unseen.models.settings import Connection

FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 60.0
_PAUSE_WORTH_TELLING = 10.0


class Retrying:
    def __init__(self, model: Model, connection: Connection, tell: Callable[[str], None]) -> None:
        self._model = model
        self._connection = connection
        self._tell = tell
        self._slots = asyncio.Semaphore(connection.concurrency)
        self._reached = False

    async def complete(self, request: Request) -> Completion:
        failed: list[Completion] = []
        try:
            completion = await self._try_until_done(request, failed)
        except ModelError as error:
            error.failed_tries = tuple(failed)
            raise
        return replace(completion, failed_tries=tuple(failed)) if failed else completion

    async def _try_until_done(self, request: Request, failed: list[Completion]) -> Completion:
        # The slot is held through the pauses, so an overloaded server gets fewer calls.
        async with self._slots:
            retries = timeouts = 0
            while True:
                last = retries == self._connection.retries
                try:
                    async with asyncio.timeout(self._connection.timeout):
                        completion = await self._model.complete(request)
                    self._reached = True
                    return completion
                except TimeoutError:
                    timeouts += 1
                    # A reply that is merely too slow would be billed again at every try.
                    if last or timeouts == 2:
                        limit = f"{self._connection.timeout:g} s"
                        raise ModelError(f"no reply within --timeout ({limit})") from None
                except TransientError as error:
                    failed += error.failed_tries
                    if not isinstance(error, UnreachableError):
                        self._reached = True
                    elif last or not self._reached:
                        raise EndpointError(str(error)) from None
                    if last:
                        raise
                    await self._pause(error, retries)
                retries += 1

    async def _pause(self, error: TransientError, retries: int) -> None:
        pause = min(FIRST_PAUSE * 2 ** min(retries, 20), _LONGEST_PAUSE) * random.uniform(0.75, 1)
        if error.retry_after is not None and error.retry_after > pause:
            pause = min(error.retry_after, self._connection.timeout)
        if pause >= _PAUSE_WORTH_TELLING:
            self._tell(f"waiting to try again, as {error}")
        await asyncio.sleep(pause)

    async def close(self) -> None:
        await self._model.close()
