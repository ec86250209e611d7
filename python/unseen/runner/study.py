"""A study: several models on the same items, which can grow without paying for a reply twice.

An evaluation never changes, so a study that grows gets a new one for each model. Its items come
from the study's seed, which gives a level the same items whatever else is asked for. The replies
that earlier evaluations hold are submitted to it again, and only the rest is played.
"""

import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from unseen import _library
from unseen._prices import PRICE_NAMES
from unseen._spec import Cell
from unseen.client import AsyncEvaluation
from unseen.runner import adaptive, reuse
from unseen.runner.driver import Driver, Watcher
from unseen.runner.forecast import Forecast, forecast
from unseen.runner.plan import NewItems, RunPlan, Setup, StoredItems
from unseen.runner.run import Runner, address_of, stored_setup
from unseen.runner.slots import Slots

_NO_EFFECT_ON_REPLIES = ("step", "stop_after_collapse", *PRICE_NAMES)


@dataclass(frozen=True)
class Study:
    name: str
    """Finds its earlier evaluations."""
    cells: Sequence[Cell]
    seed: str | None
    """By default the seed of its earlier evaluations, or else a new one."""
    plans: Sequence[RunPlan]
    """One for each model. Their own items are ignored."""
    exclude: Sequence[str] = ()
    adaptive: int | None = None
    """Items for each puzzle. Each model then has a set of its own, from the one seed."""


class _ModelRuns(NamedTuple):
    """What the database holds of one model."""

    plan: RunPlan
    current: AsyncEvaluation | None
    """The evaluation that is just what the study asks for, and is complete or can go on."""
    earlier: list[AsyncEvaluation]
    """The others whose replies hold good, newest first."""


class StudyRun:
    def __init__(
        self, runner: Runner, study: Study, watcher: Watcher, runs: Sequence[AsyncEvaluation]
    ) -> None:
        self._runner, self._study, self._watcher = runner, study, watcher
        kept = runs[0].settings["study_seed"] if runs else secrets.token_hex(16)
        self._seed: str = kept if study.seed is None else study.seed
        self._runs = [run for run in runs if run.settings["study_seed"] == self._seed]
        self._digest = _digest(study.cells, study.exclude)
        self._digest += f" adaptive {study.adaptive}" if study.adaptive else ""
        sets = (r.item_set.id for r in self._runs if r.settings["study_items"] == self._digest)
        self._item_set: str | None = next(sets, None)

    @classmethod
    async def open(cls, runner: Runner, study: Study, watcher: Watcher) -> "StudyRun":
        runs = [
            run
            async for run in runner.own_runs()
            if run.settings.get("study") == study.name
            and {"study_seed", "study_items"} <= run.settings.keys()
            and not run.regraded_from
        ]
        return cls(runner, study, watcher, runs)

    async def forecast(self) -> list[list[Forecast]]:
        """For each model, what is still missing."""
        found = []
        for plan, current, earlier in await self._runs_by_model():
            await self._runner.check(plan)
            samples, cells = plan.samples or 1, self._study.cells
            if budget := self._study.adaptive:
                # Its levels aren't picked yet, so no reply of an earlier run is counted on.
                most = [cell._replace(items=budget) for cell in cells]
                had = await reuse.count(most, samples, [current] if current else [])
                found.append(adaptive.forecasts(cells, budget * samples, plan.setup, had)[1])
                continue
            if current and current.finalize_time:
                missing = [0] * len(cells)
            else:
                held = await reuse.count(cells, samples, [*filter(None, [current]), *earlier])
                whole = (forecast(cell, samples, plan.setup).samples for cell in cells)
                missing = [max(all_ - had, 0) for all_, had in zip(whole, held, strict=True)]
            pairs = zip(cells, missing, strict=True)
            found.append([forecast(cell._replace(items=1), n, plan.setup) for cell, n in pairs])
        return found

    async def start(self) -> list[Driver | AsyncEvaluation]:
        """For each model, a driver, or its evaluation if nothing is left to do."""
        runner, by_model = self._runner, await self._runs_by_model()
        # A missing key or a bad setting in any model must show before anything is made.
        players = [None if its.current else await runner.prepare(its.plan) for its in by_model]
        started: list[Driver | AsyncEvaluation] = []
        for (plan, current, earlier), player in zip(by_model, players, strict=True):
            if current and current.finalize_time:
                started.append(current)
                continue
            if current:
                driver = runner.resume(current, plan.calling, self._seed)
            else:
                driver = await runner.start(self._as_part_of_study(plan, earlier), player)
                self._item_set = driver.run.item_set.id
            await self._take_over(driver.run, earlier)
            driver.fill_round = partial(reuse.copy, earlier, driver.run, self._watcher.tell)
            started.append(driver)
        return started

    async def _take_over(self, run: AsyncEvaluation, earlier: Sequence[AsyncEvaluation]) -> None:
        for old in earlier:
            if old.finalize_time is None:
                # This also commits what its journal holds, and keeps --resume from paying for it.
                await self._runner.finalize(old)
        if reused := await reuse.copy(earlier, run, self._watcher.tell):
            which = "what it can of its" if self._study.adaptive else f"{reused:,} of"
            self._watcher.tell(f"{_name(run)}: reusing {which} {run.slot_count:,} samples")

    def _as_part_of_study(self, plan: RunPlan, earlier: Sequence[AsyncEvaluation]) -> RunPlan:
        notes: dict[str, object] = {
            "study": self._study.name,
            "study_seed": self._seed,
            "study_items": self._digest,
        }
        if earlier:
            notes["reuses"] = [run.id for run in earlier]
        if self._item_set and not self._study.adaptive:
            plan = replace(plan, items=StoredItems(item_set=self._item_set, seed=self._seed))
        return replace(plan, notes=notes)

    async def _runs_by_model(self) -> list[_ModelRuns]:
        study = self._study
        items = NewItems(study.cells, self._seed, exclude=study.exclude, adaptive=study.adaptive)
        plans = (replace(p, items=items, samples=p.samples or 1) for p in self._study.plans)
        return [await self._runs_of(plan) for plan in plans]

    async def _runs_of(self, plan: RunPlan) -> _ModelRuns:
        name = plan.setup.sampling.model, plan.label or ""
        named = [run for run in self._runs if (run.model, run.label) == name]
        alike = [run for run in named if not _differences(stored_setup(run), plan.setup)]
        if named and not alike:
            changed = ", ".join(_differences(stored_setup(named[0]), plan.setup))
            self._watcher.tell(f"{_name(named[0])}: {changed} changed, so no reply is reused")
        current = None
        for run in alike:
            if self._is_as_asked(run, plan) and not await _closed_with_gaps(run):
                current = run
                break
        if alike and not (current and current.finalize_time is None):
            before, now = alike[0].settings.get("base_url"), plan.calling.connection.base_url
            if now and before != address_of(plan.setup, plan.calling.connection):
                self._watcher.tell(
                    f"warning: {_name(alike[0])} keeps its replies from {before!r}; "
                    "if the new address serves another model, change its label"
                )
        return _ModelRuns(plan, current, [run for run in alike if run is not current])

    def _is_as_asked(self, run: AsyncEvaluation, plan: RunPlan) -> bool:
        same = _as_stored(stored_setup(run)) == _as_stored(plan.setup)
        if self._study.adaptive:
            same_items = run.settings["study_items"] == self._digest
        else:
            same_items = run.item_set.id == self._item_set
        return bool(same and same_items and run.samples == plan.samples)


def _as_stored(setup: Setup) -> dict[str, object]:
    """The settings as the service gives them back, where a tuple has become a list."""
    return dict(json.loads(json.dumps(setup.stored_settings(None))))


def _differences(before: Setup, now: Setup) -> list[str]:
    """The settings that changed in a way that keeps earlier replies from being reused."""
    old, new = _as_stored(before), _as_stored(now)
    changed = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
    # A step may be noted later, but another step is another checkpoint.
    moved = None not in (before.step, now.step) and before.step != now.step
    return sorted(changed.difference(_NO_EFFECT_ON_REPLIES)) + ["step"] * moved


async def _closed_with_gaps(run: AsyncEvaluation) -> bool:
    if run.finalize_time is None or (run.attempt_count == run.slot_count and not run.error_count):
        return False
    if run.item_set.adaptive and run.attempt_count < run.slot_count:
        return True
    slots = await Slots.read(run)
    played = set(range(len(slots.cells))) - set(run.skipped_cells)
    return next(slots.open(played), None) is not None


def _digest(cells: Sequence[Cell], exclude: Sequence[str]) -> str:
    """A hash of the cells, in any order. A table counts by its rows, not its path."""
    resolved = (
        cell._replace(parameters=_library.resolve_parameters(cell.puzzle, cell.parameters))
        for cell in cells
    )
    lines = sorted(json.dumps(cell, sort_keys=True) for cell in resolved)
    return hashlib.sha256("\n".join([*lines, *exclude]).encode()).hexdigest()[:16]


def _name(run: AsyncEvaluation) -> str:
    return f"{run.model} ({run.label})" if run.label else str(run.model)
