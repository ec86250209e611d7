"""Hands the plan of `unseen eval` to the runner, and prints what comes of it."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from typing import Any

import click

from unseen._results import Summary
from unseen._types import UnseenError
from unseen.cli import INTERRUPTED
from unseen.cli._dry_run import print_each, print_forecasts
from unseen.cli._eval_flags import EvalFlags
from unseen.cli._progress import ProgressBar
from unseen.cli._study_file import StudyFile
from unseen.cli._tables import print_line, print_overview, print_summary
from unseen.client import AsyncEvaluation, Record, ServiceError, StateError
from unseen.runner.driver import FAILURES_IN_A_ROW, Driver, Ending
from unseen.runner.forecast import Forecast
from unseen.runner.journal import Journal
from unseen.runner.plan import RunPlan
from unseen.runner.run import Runner, stored_setup
from unseen.runner.service import Service
from unseen.runner.study import Study, StudyRun


def evaluate(
    context: click.Context, flags: dict[str, Any], typed: dict[str, str], service: Service
) -> int:
    """The exit status."""
    if flags["config"] is not None:
        study = StudyFile(context, flags, typed, service).read()
        return asyncio.run(_EvalCommand(flags, several=True).run_study(study, service))
    each = EvalFlags.of_each_model(flags, typed, service)
    return asyncio.run(_EvalCommand(flags, several=len(each) > 1).run(each))


def print_result(summary: Record, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(summary.to_dict(), indent=2))
    else:
        print_summary(summary.to_dict())


class _EvalCommand:
    def __init__(self, flags: Mapping[str, Any], several: bool) -> None:
        self._flags = flags
        self._several = several
        self._bar = ProgressBar()
        self._summaries: list[Summary] = []

    async def run(self, each: Sequence[EvalFlags]) -> int:
        async with Runner(each[0].service, self._bar) as runner:
            if self._flags["resume"]:
                return await self._resume(runner, each[0])
            plans = [given.run_plan() for given in each]
            if self._flags["dry_run"]:
                return self._print_forecasts(plans, [await runner.check(plan) for plan in plans])
            drivers = await runner.start_together(plans)
            commands = [given.resume_command(d.run) for given, d in zip(each, drivers, strict=True)]
            if self._several:
                return await self._play_each(drivers, commands)
            return await self._play(drivers[0], commands[0])

    async def run_study(self, study: Study, service: Service) -> int:
        async with Runner(service, self._bar) as runner:
            opened = await StudyRun.open(runner, study, self._bar)
            if self._flags["dry_run"]:
                return self._print_forecasts(study.plans, await opened.forecast())
            return await self._play_each(
                await opened.start(), ["the same command"] * len(study.plans)
            )

    def _print_forecasts(self, plans: Sequence[RunPlan], each: Sequence[list[Forecast]]) -> int:
        if self._several:
            print_each(plans, each, self._flags["as_json"])
        else:
            print_forecasts(each[0], self._flags["as_json"])
        return 0

    async def _play_each(
        self, runs: Sequence[Driver | AsyncEvaluation], commands: Sequence[str]
    ) -> int:
        """One model's failure stops no other."""
        status = 0
        for index, (run, go_on) in enumerate(zip(runs, commands, strict=True)):
            if not isinstance(run, Driver):
                self._bar.tell(f"evaluation {run.id} is complete")
                await self._print_result(run)
                continue
            printed = len(self._summaries)
            try:
                if await self._play(run, go_on) == INTERRUPTED:
                    for command in dict.fromkeys(c for c in commands[index + 1 :] if c != go_on):
                        self._bar.tell(f"Not begun: {command}")
                    return INTERRUPTED
            except UnseenError as error:
                if isinstance(error, ServiceError):
                    raise
                self._bar.tell(f"Error in evaluation {run.run.id} of {run.run.model}: {error}")
                status = 1
                if len(self._summaries) == printed:
                    await self._print_result(run.run)
        if self._flags["as_json"]:
            click.echo(json.dumps(self._summaries, indent=2))
        elif self._summaries:
            print_overview(self._summaries)
            ids = " ".join(summary["evaluation"] for summary in self._summaries)
            self._bar.tell(f"For figures and findings: unseen report {ids}")
        return status

    async def _resume(self, runner: Runner, given: EvalFlags) -> int:
        run = await runner.find(given.run_to_resume())
        given.refuse_changes(run, stored_setup(run))
        if ignored := given.ignored_on_resume():
            self._bar.tell(f"a resumed run keeps its own items; ignoring {', '.join(ignored)}")
        if run.finalize_time is not None:
            self._bar.tell(f"evaluation {run.id} is finalised, so nothing is left to do")
        elif self._flags["dry_run"]:
            print_forecasts(await runner.forecast_rest(run), self._flags["as_json"])
            return 0
        elif self._flags["finalize"]:
            await runner.finalize(run)
        else:
            driver = runner.resume(run, given.calling(), self._flags["seed"])
            return await self._play(driver, given.resume_command(run))
        await self._print_result(run)
        return 0

    async def _print_result(self, run: AsyncEvaluation) -> None:
        try:
            summary = await run.summary()
        except StateError as withheld:
            self._bar.tell(str(withheld))
            return
        if not self._several:
            print_result(summary, self._flags["as_json"])
            return
        self._summaries.append(summary.to_dict())
        if not self._flags["as_json"]:
            print_summary(self._summaries[-1])
            print_line()

    async def _play(self, driver: Driver, go_on: str) -> int:
        bar, run = self._bar, driver.run
        bar.sealed = run.sealed
        bar.tell(f"evaluation {run.id}" + " (simulated)" * run.simulated)
        if run.superseded:
            bar.tell("warning: an earlier run has this label, so this one won't count; see --label")
        try:
            with bar:
                ending = await driver.play()
        except asyncio.CancelledError:
            bar.tell(f"Interrupted. Finished samples are kept; go on with: {go_on}")
            return INTERRUPTED
        except UnseenError as error:
            if not (isinstance(error, StateError) and error.reason == "FINALIZED"):
                bar.tell(f"Stopped. Finished samples are kept; go on with: {go_on}")
                raise
            bar.tell("Stopped: the evaluation was closed, as at its deadline or its set's expiry.")
            if (late := Journal(run.id, bar.tell)).read():
                bar.tell(f"Replies that came too late to count are in {late.path}")
            raise
        if versions := driver.slots.versions:
            bar.tell(f"{run.model} is reported as {' and '.join(map(repr, versions))}")
        if (rater := driver.judge) and rater.calls:
            bar.tell(
                f"the judge, {driver.setup.options.judge}, took {rater.calls:,} more calls and "
                f"{rater.tokens:,} tokens; {rater.unusable:,} of them gave no rating"
            )
        if ending is Ending.FINALISED or not run.sealed:
            await self._print_result(run)
        if ending is Ending.FINALISED and run.sealed:
            bar.tell(f"receipt {run.receipt}")
        return self._explain(ending, driver, go_on)

    def _explain(self, ending: Ending, driver: Driver, go_on: str) -> int:
        slots = driver.slots
        if ending is Ending.FINALISED:
            return 0
        if ending is Ending.OUT_OF_BUDGET:
            self._bar.tell(f"Stopped at {driver.limit_reached}. Go on with: {go_on}")
            return 0
        self._bar.tell(f"To try the failed samples again: {go_on}")
        if self._flags["config"] is None:
            self._bar.tell("To close the run with them unsolved, add --finalize.")
        last = next(reversed(slots.errors.values()), "")
        if ending is Ending.KEPT_FAILING:
            raise UnseenError(f"{FAILURES_IN_A_ROW} samples in a row failed: {last}")
        if not slots.answered:
            raise UnseenError(f"every sample failed: {last}")
        return 0
