"""`unseen.evaluate`: a run whose model is a Python function."""

import math
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from unseen import _library
from unseen._catalog import FRESH
from unseen._levels import levels_text
from unseen._results import Summary
from unseen._types import InputError
from unseen.client import Record, _requests, _rows
from unseen.models.function import Answer, FunctionModel
from unseen.models.settings import Sampling
from unseen.runner.budget import Budget
from unseen.runner.driver import Ending, Player
from unseen.runner.plan import FUNCTION, NewItems, Recipe, RunPlan, Setup, StoredItems
from unseen.runner.presets import DEFAULT_ITEMS
from unseen.runner.run import Runner
from unseen.runner.service import Service
from unseen.runner.slots import Slots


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
    function = FunctionModel(answer, concurrency)
    return function.serve(_play(plan, function, Service(os.fspath(db))))


async def _play(plan: RunPlan, function: FunctionModel, service: Service) -> Run:
    async with Runner(service, _Warnings()) as runner:
        await runner.check(plan)
        unlimited = Budget(runner.spent, None, None, None)
        player = Player(
            function, None, function.concurrency, unlimited, most_failures_in_a_row=math.inf
        )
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
