"""Hands the plan of `unseen eval` to the runner, and prints what comes of it."""

import asyncio
import json

import click

from unseen._types import UnseenError
from unseen.cli import INTERRUPTED
from unseen.cli._dry_run import print_forecasts
from unseen.cli._eval_flags import EvalFlags
from unseen.cli._progress import ProgressBar
from unseen.cli._tables import print_summary
from unseen.client import AsyncEvaluation, Record, StateError
from unseen.runner.driver import FAILURES_IN_A_ROW, Driver, Ending
from unseen.runner.journal import Journal
from unseen.runner.run import Runner, stored_setup
from unseen.runner.slots import Slots


def evaluate(given: EvalFlags) -> int:
    """The exit status."""
    return asyncio.run(_EvalCommand(given).run())


def print_result(summary: Record, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(summary.to_dict(), indent=2))
    else:
        print_summary(summary.to_dict())


class _EvalCommand:
    def __init__(self, given: EvalFlags) -> None:
        self._given = given
        self._flags = given.flags
        self._bar = ProgressBar()

    async def run(self) -> int:
        async with Runner(self._given.service, self._bar) as runner:
            if self._flags["resume"]:
                return await self._resume(runner)
            if self._flags["dry_run"]:
                print_forecasts(await runner.check(self._given.run_plan()), self._flags["as_json"])
                return 0
            return await self._play(await runner.start(self._given.run_plan()))

    async def _resume(self, runner: Runner) -> int:
        given = self._given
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
            return await self._play(runner.resume(run, given.calling(), self._flags["seed"]))
        await self._print_result(run)
        return 0

    async def _print_result(self, run: AsyncEvaluation) -> None:
        try:
            print_result(await run.summary(), self._flags["as_json"])
        except StateError as withheld:
            self._bar.tell(str(withheld))

    async def _play(self, driver: Driver) -> int:
        bar, run = self._bar, driver.run
        go_on = self._given.resume_command(run)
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
        if (rater := driver.judge) and rater.calls:
            bar.tell(
                f"the judge, {driver.setup.options.judge}, took {rater.calls:,} more calls and "
                f"{rater.tokens:,} tokens; {rater.unusable:,} of them gave no rating"
            )
        if ending is Ending.FINALISED or not run.sealed:
            await self._print_result(run)
        if ending is Ending.FINALISED and run.sealed:
            bar.tell(f"receipt {run.receipt}")
        return self._explain(ending, driver.slots, go_on)

    def _explain(self, ending: Ending, slots: Slots, go_on: str) -> int:
        if ending is Ending.FINALISED:
            return 0
        if ending is Ending.OUT_OF_TOKENS:
            self._bar.tell(f"Stopped at --max-total-tokens. Go on with: {go_on}")
            return 0
        self._bar.tell(f"To try the failed samples again: {go_on}")
        self._bar.tell("To close the run with them unsolved, add --finalize.")
        last = next(reversed(slots.errors.values()), "")
        if ending is Ending.KEPT_FAILING:
            raise UnseenError(f"{FAILURES_IN_A_ROW} samples in a row failed: {last}")
        if not slots.answered:
            raise UnseenError(f"every sample failed: {last}")
        return 0
