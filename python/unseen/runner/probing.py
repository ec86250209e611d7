"""Carries out a probe, as one ordinary evaluation for each of its arms."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby

from unseen import _core
from unseen._catalog import find_puzzle
from unseen._types import UnseenError
from unseen.client import AsyncEvaluation
from unseen.probe import stored
from unseen.probe.design import Arm, Question, design
from unseen.probe.findings import Finding, find
from unseen.probe.levels import DRAWN_PUZZLE
from unseen.probe.stored import Membership
from unseen.runner.driver import FAILURES_IN_A_ROW, Driver, Ending, Watcher
from unseen.runner.forecast import Forecast
from unseen.runner.plan import Calling, OwnItems, RunPlan, Setup
from unseen.runner.run import Runner, address_of


@dataclass(frozen=True)
class Subject:
    setup: Setup
    calling: Calling


@dataclass(frozen=True)
class ProbePlan:
    question: Question
    model: Subject
    baseline: Subject | None = None
    seed: str | None = None

    def digest(self) -> str:
        question = self.question
        leaked = [(_core.instance_json(item), prompt) for item, prompt in question.leaked]
        setups = [it.setup.stored_settings(None) for it in (self.model, self.baseline) if it]
        # A probe outlives an upgrade, unless that changes its items, prompts or verdicts.
        used = [*question.levels, *([DRAWN_PUZZLE] if question.has_baseline else [])]
        versions = [
            (puzzle.generator_version, puzzle.prompt_version, puzzle.grader_version)
            for puzzle in map(find_puzzle, used)
        ]
        asked = [versions, setups, question.levels, question.items, leaked, self.seed]
        return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()


class Probe:
    def __init__(
        self,
        runner: Runner,
        plan: ProbePlan,
        watcher: Watcher,
        earlier: Mapping[str, AsyncEvaluation],
    ) -> None:
        self._runner = runner
        self._plan = plan
        self._watcher = watcher
        self.runs = dict(earlier)
        """The evaluation of each arm that has one."""
        begun = next(map(Membership.of, earlier.values()), None)
        seed = begun.seed if begun else plan.seed or secrets.token_hex(32)
        self.design = design(plan.question, seed)
        self.membership = begun or Membership(
            stored.ID_PREFIX + secrets.token_hex(6),
            plan.digest(),
            seed,
            plan.model.setup.sampling.model,
            plan.baseline.setup.sampling.model if plan.baseline else None,
            self.design.comparisons,
        )

    @classmethod
    async def open(cls, runner: Runner, plan: ProbePlan, watcher: Watcher) -> "Probe":
        """The latest probe that this plan began, or else a new one. It stores nothing yet."""
        digest, runs = plan.digest(), {}
        latest: str | None = None
        async for run in runner.own_runs():
            if (member := Membership.of(run)) and member.request == digest:
                latest = latest or member.id
                if member.id == latest:
                    runs[member.arm] = run
        probe = cls(runner, plan, watcher, runs)
        # Checkpoints are often served under one name, so a result holds for its address alone.
        if runs and not probe.open_arms() and probe._address_changed():
            watcher.tell(
                f"{latest} asked the same at another address, so this is a new probe. "
                f"For the old one: unseen report {latest}"
            )
            return cls(runner, plan, watcher, {})
        return probe

    @property
    def simulated(self) -> bool:
        subjects = filter(None, (self._plan.model, self._plan.baseline))
        return any(subject.setup.sampling.simulated for subject in subjects)

    def open_arms(self) -> list[Arm]:
        done = {name for name, run in self.runs.items() if run.finalize_time is not None}
        return [arm for arm in self.design.arms if arm.name not in done]

    async def forecast(self) -> list[Forecast]:
        """What the missing samples would cost, with the arms added up for each level."""
        forecasts = []
        for arm in self.open_arms():
            if run := self.runs.get(arm.name):
                forecasts += await self._runner.forecast_rest(run)
            else:
                forecasts += await self._runner.check(self._run_plan(arm))
        by_level = groupby(sorted(forecasts, key=_place), _place)
        return [reduce(_added, alike) for _, alike in by_level]

    async def play(self) -> None:
        """Every evaluation is made before any is played, so that nothing is spent in vain."""
        await self.forecast()
        drivers = {arm.name: await self._driver(arm) for arm in self.open_arms()}
        failed, answered = "", len(drivers) < len(self.design.arms)
        for number, (arm, driver) in enumerate(drivers.items(), 1):
            self._watcher.tell(f"{number} of {len(drivers)}, {arm}: evaluation {driver.run.id}")
            ending = await driver.play()
            answered = answered or bool(driver.slots.answered)
            failed = next(reversed(driver.slots.errors.values()), failed)
            if ending is Ending.KEPT_FAILING:
                raise UnseenError(f"{FAILURES_IN_A_ROW} samples in a row failed: {failed}")
        if failed and not answered:
            raise UnseenError(f"every sample failed: {failed}")
        if failed:
            self._watcher.tell("Some samples failed. The same command tries them again.")

    async def findings(self) -> list[Finding]:
        scores = {
            arm: stored.scores(await run.items(), await run.attempts(omit_text=True))
            for arm, run in self.runs.items()
        }
        return find(self.membership.comparisons, scores)

    async def _driver(self, arm: Arm) -> Driver:
        if run := self.runs.get(arm.name):
            return self._runner.resume(run, self._subject(arm).calling, own=self._items(arm))
        driver = await self._runner.start(self._run_plan(arm))
        self.runs[arm.name] = driver.run
        return driver

    def _run_plan(self, arm: Arm) -> RunPlan:
        subject = self._subject(arm)
        options = replace(
            subject.setup.options, prompt="disguised" if arm.disguised else "standard"
        )
        return RunPlan(
            replace(subject.setup, options=options),
            self._items(arm),
            subject.calling,
            samples=arm.samples,
            label=f"probe: {arm.name}",
            notes=replace(self.membership, arm=arm.name).settings(),
        )

    def _items(self, arm: Arm) -> OwnItems:
        seed = f"{self.membership.seed}/{arm.name}"
        return OwnItems(arm.items, arm.variant, arm.prompts, seed, arm.leaked)

    def _subject(self, arm: Arm) -> Subject:
        return (self._plan.baseline if arm.for_baseline else None) or self._plan.model

    def _address_changed(self) -> bool:
        subjects = ((self.runs[arm.name], self._subject(arm)) for arm in self.design.arms)
        return any(
            run.settings.get("base_url") != address_of(it.setup, it.calling.connection)
            for run, it in subjects
        )


def _place(forecast: Forecast) -> tuple[str, str, int]:
    return forecast.puzzle, forecast.variant, forecast.level


def _added(a: Forecast, b: Forecast) -> Forecast:
    most = a.most_output_tokens, b.most_output_tokens
    return replace(
        a,
        samples=a.samples + b.samples,
        calls=a.calls + b.calls,
        input_tokens=a.input_tokens + b.input_tokens,
        least_output_tokens=a.least_output_tokens + b.least_output_tokens,
        most_output_tokens=None if None in most else sum(filter(None, most)),
        over_cap=a.over_cap or b.over_cap,
    )
