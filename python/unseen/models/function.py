"""A Python function as a model.

The run has an event loop on a thread of its own, as a notebook's is already busy. The caller's
thread waits, and makes the calls. So the function keeps what belongs to that thread, such as a
`torch.no_grad()` around `evaluate`, and Ctrl-C reaches it.
"""

import asyncio
import inspect
import traceback
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from unseen.models.base import Completion, ModelError, Request

T = TypeVar("T")
Answer = Callable[[str], str | Awaitable[str]]

_ASYNC_CALLS = 8


class FunctionModel:
    def __init__(self, answer: Answer, concurrency: int | None) -> None:
        self._answer = answer
        is_async = any(map(inspect.iscoroutinefunction, (answer, type(answer).__call__)))
        self.concurrency = concurrency or (_ASYNC_CALLS if is_async else 1)
        several = self.concurrency > 1 and not is_async
        self._threads = ThreadPoolExecutor(self.concurrency) if several else None
        self._asked: SimpleQueue[tuple[str, Future[object]] | None] = SimpleQueue()

    async def complete(self, request: Request) -> Completion:
        result: Future[object] = Future()
        self._asked.put((request.messages[-1].content, result))
        try:
            reply = await asyncio.wrap_future(result)
            if inspect.isawaitable(reply):
                reply = await reply
        except ModelError:
            raise
        except Exception as error:
            raise _as_error(error) from error
        except asyncio.CancelledError as error:
            # Unless the run is being stopped, it was something inside the function.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise _as_error(error) from error
        if not isinstance(reply, str):
            raise ModelError(f"the function must return a str, not {type(reply).__name__}")
        return Completion(reply)

    async def close(self) -> None:
        """Nothing is held open."""

    def serve(self, run: Coroutine[Any, Any, T]) -> T:
        """Make calls on this thread until `run`, on another, is done."""
        loop = asyncio.new_event_loop()
        task = loop.create_task(run)

        def drive() -> None:
            try:
                with asyncio.Runner(loop_factory=lambda: loop) as runner:
                    runner.run(asyncio.wait([task]))
            finally:
                self._asked.put(None)

        with ThreadPoolExecutor(1) as thread:
            driving = thread.submit(drive)
            try:
                for call in iter(self._asked.get, None):
                    if self._threads:
                        self._threads.submit(self._call, *call)
                    else:
                        self._call(*call)
            except BaseException:
                # The run then commits the replies that it has, and ends.
                with suppress(RuntimeError):
                    loop.call_soon_threadsafe(task.cancel)
                raise
            finally:
                if self._threads:
                    self._threads.shutdown(wait=False, cancel_futures=True)
        driving.result()
        return task.result()

    def _call(self, prompt: str, result: Future[object]) -> None:
        if not result.set_running_or_notify_cancel():
            return
        try:
            result.set_result(self._answer(prompt))
        except BaseException as error:
            if not (self._threads or isinstance(error, Exception)):
                raise
            # Wrapped here, as a future can't carry a StopIteration.
            result.set_exception(_as_error(error))


def _as_error(error: BaseException) -> ModelError:
    return ModelError("".join(traceback.format_exception_only(error)).strip()[:2000])
