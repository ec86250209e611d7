"""Watches whether the database answers. A frozen one raises no error, so silence counts as no."""

import asyncio
import threading
from collections.abc import AsyncIterator
from concurrent.futures import Future

from unseen.store import Database

PAUSE_SECONDS = 1.0
ANSWER_SECONDS = 2.5
_WAITS = 10


class DatabaseWatch:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.is_frozen = False
        """The last check got neither an answer nor an error, and nor would a call."""

    async def checks(self) -> AsyncIterator[bool]:
        """Check again and again, and yield whether it answered."""
        while True:
            answer: Future[bool] = Future()
            answer.set_running_or_notify_cancel()
            # A daemon, so that a check which never returns can't keep the process from ending.
            threading.Thread(target=self._ask, args=[answer], daemon=True).start()
            # Several short waits, so that a stall of this process uses up only one of them.
            awaited = asyncio.wrap_future(answer)
            for _ in range(_WAITS):
                await asyncio.wait([awaited], timeout=ANSWER_SECONDS / _WAITS)
            self.is_frozen = not answer.done()
            yield not self.is_frozen and answer.result()
            await asyncio.sleep(PAUSE_SECONDS)

    def _ask(self, answer: Future[bool]) -> None:
        answer.set_result(self._database.answers())
