"""Sends finished samples to the service in batches, so that no worker waits for a commit."""

import asyncio
from collections.abc import Callable

from unseen.client import (
    AsyncEvaluation,
    Attempt,
    ConflictError,
    InvalidRequestError,
    LimitError,
    ServiceError,
)
from unseen.runner.journal import Journal

_SECONDS_BETWEEN_BATCHES = 0.2
_MOST_WAITING = 500
_MOST_WAITING_CHARACTERS = 32 << 20


class Outbox:
    def __init__(
        self,
        run: AsyncEvaluation,
        journal: Journal | None,
        stored: Callable[[Attempt, bool], None],
        held: Callable[[Attempt, ServiceError], None],
    ) -> None:
        """`stored` is called with each committed attempt, and whether it is known to be solved.

        `held` is called with each that a plug-in failed on, which stays in the journal.
        """
        self._held = held
        self._holds_some = False
        self._run = run
        self._journal = journal
        self._stored = stored
        self._waiting = journal.read() if journal else []
        self._characters = 0
        self._sending = asyncio.Lock()

    async def put(self, attempt: Attempt) -> None:
        if self._journal and not attempt.error:
            self._journal.append(attempt)
        self._waiting.append(attempt)
        self._characters += len(attempt.reply or "") + len(attempt.thinking or "")
        if len(self._waiting) >= _MOST_WAITING or self._characters >= _MOST_WAITING_CHARACTERS:
            await self.flush()

    async def keep_sending(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_BATCHES)
            await self.flush()

    async def flush(self) -> None:
        """Commit the waiting attempts. If cancelled, they stay: to send one twice is harmless."""
        async with self._sending:
            batch, self._characters = self._waiting.copy(), 0
            if batch:
                await self._send(batch)
                del self._waiting[: len(batch)]
                if self._journal and not (self._waiting or self._holds_some):
                    self._journal.clear()

    async def _send(self, batch: list[Attempt]) -> None:
        results = await self._run.submit_many(batch, return_errors=True)
        for attempt, result in zip(batch, results, strict=True):
            if isinstance(result, InvalidRequestError | LimitError) and not attempt.error:
                # Such as a reply past the size limit. Its slot and its cost must still count.
                bare = attempt._replace(
                    reply=None,
                    thinking=None,
                    finish_reason=None,
                    search_trace_json=None,
                    prompt=None,
                    judging_json=None,
                )
                await self._send([bare._replace(error=f"the service refused the reply: {result}")])
            elif isinstance(result, ConflictError):
                # A second runner got there first, and its reply stands.
                self._stored(Attempt(attempt.item_id, attempt.sample), False)
            elif isinstance(result, ServiceError) and result.reason == "PLUGIN_FAILED":
                self._holds_some = True
                self._held(attempt, result)
            elif isinstance(result, ServiceError):
                raise result
            else:
                self._stored(attempt, result is not None and result.solved)
