"""`unseen.evaluate`: a run whose model is a Python function.

The run has an event loop on a thread of its own, as a notebook's is already busy. The caller's
thread waits, and makes the calls. So the function keeps what belongs to that thread, such as a
`torch.no_grad()` around `evaluate`, and Ctrl-C reaches it.
"""

import asyncio
import inspect
import os
import sys
import traceback
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from unseen import _library
from unseen._catalog import FRESH
from unseen._levels import levels_text
from unseen._results import Summary
from unseen._types import InputError
from unseen.client import Record, _requests, _rows
from unseen.models.base import Completion, ModelError, Request
from unseen.models.settings import Sampling
from unseen.runner.budget import Budget
from unseen.runner.driver import Ending, Player
from unseen.runner.plan import FUNCTION, NewItems, Recipe, RunPlan, Setup, StoredItems
from unseen.runner.presets import DEFAULT_ITEMS
from unseen.runner.run import Runner
from unseen.runner.service import Service
from unseen.runner.slots import Slots

T = TypeVar("T")
Answer = Callable[[str], str | Awaitable[str]]

_ASYNC_CALLS = 8


class Run:
    """A finished evaluation, held in memory. Commands find it in the database by its `id`."""

    def __init__(self, id: str, summary: Record[Summary], rows: list[dict[str, Any]]) -> None:
        self.id = id
        self._summary = summary
        self._rows = rows

    def summary(self) -> Record[Summary]:
        """Scores and findings. Its `to_dict()` is what `unseen eval --json` prints."""
        return self._summary

    def rows(self) -> list[dict[str, Any]]:
        """A flat dict for each sample, as `pandas.DataFrame` takes them."""
        return [dict(row) for row in self._rows]

    def __repr__(self) -> str:
        solved = sum(row["solved"] for row in self._rows)
        return f"<Run {self.id}: {solved} of {len(self._rows)} samples solved>"


def evaluate(
    answer: Answer,
    puzzles: str | Iterable[str] = (),
    levels: int | str | Iterable[int] | None = None,
    *,
    items: int | None = None,
    samples: int | None = None,
    variant: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    seed: int | str | None = None,
    same_items_as: Run | str | None = None,
    model: str | None = None,
    label: str | None = None,
    concurrency: int | None = None,
    db: str | os.PathLike[str] = "unseen.db",
) -> Run:
    """Score `answer(prompt)`, a plain or async function, and keep the run in `db`.

    Each of `puzzles` is `NAME` or `NAME:LEVELS`. Each level gets `items` items (10 by default), and
    `answer` is called `samples` times for each (once by default). If it raises, that sample counts
    as an error. `concurrency` limits how many calls run at once: by default 8 for an async
    function, and 1 for a plain one.
    """
    if not callable(answer):
        raise InputError(f"answer must be a function of the prompt, not {answer!r:.40}")
    for name, number in {"items": items, "samples": samples, "concurrency": concurrency}.items():
        _requests.positive(name, number)
    setup = Setup(Sampling(model or getattr(answer, "__name__", type(answer).__name__)))
    names = [puzzles] if isinstance(puzzles, str) else list(puzzles)
    source: NewItems | StoredItems
    if same_items_as is not None:
        if names or any(part is not None for part in (levels, items, variant, parameters, seed)):
            raise InputError("same_items_as fixes the items, so give nothing else about them")
        source = StoredItems(same_items_as=str(getattr(same_items_as, "id", same_items_as)))
    elif names:
        count, kind = items or DEFAULT_ITEMS, variant or FRESH
        recipe = Recipe(names, levels_text(levels), None, count, kind, parameters or {})
        seed = None if seed is None else _library.seed_text(seed)
        source = NewItems(recipe.cells(setup.strategy), seed)
    else:
        raise InputError('give puzzles, such as ["hanoi"], or same_items_as')
    plan = RunPlan(setup, source, samples=samples, label=label, notes={FUNCTION: True})
    function = _Function(answer, concurrency)
    return function.serve(_play(plan, function, Service(os.fspath(db))))


async def _play(plan: RunPlan, function: "_Function", service: Service) -> Run:
    async with Runner(service, _Warnings()) as runner:
        await runner.check(plan)
        unlimited = Budget(runner.spent, None, None, None)
        player = Player(function, None, function.concurrency, unlimited, patience=float("inf"))
        driver = await runner.start(plan, player)
        if await driver.play() is not Ending.FINALISED:
            await driver.finalize()
        run = driver.run
        rows = _rows.of(run, await run.items(), await run.attempts())
        return Run(run.id, await run.summary(), list(rows))


class _Warnings:
    def tell(self, news: str) -> None:
        print(f"unseen: {news}", file=sys.stderr)

    def progress(self, slots: Slots) -> None:
        """A library prints no progress."""


class _Function:
    """The caller's function, as a model."""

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
