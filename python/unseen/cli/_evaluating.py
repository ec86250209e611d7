"""The course of `unseen eval`: check, create or find the evaluation, play it, and report."""

import asyncio
import json
from contextlib import AsyncExitStack

import click

from unseen import models, strategies
from unseen._planted import FindPlan
from unseen._spec import Cell
from unseen._types import InputError, UnseenError
from unseen.cli import INTERRUPTED
from unseen.cli._dry_run import print_forecasts
from unseen.cli._eval_options import LATEST
from unseen.cli._eval_request import EvalRequest
from unseen.cli._progress import ProgressBar
from unseen.cli._tables import print_summary
from unseen.client import AsyncClient, AsyncEvaluation, Record, StateError
from unseen.models.base import Model
from unseen.models.settings import Connection, Sampling
from unseen.runner.driver import FAILURES_IN_A_ROW, Driver, Ending
from unseen.runner.forecast import Forecast, cap_warnings, forecast
from unseen.runner.journal import Journal
from unseen.runner.setup import Setup
from unseen.runner.slots import Slots
from unseen.strategies.rating import Rater, is_rated


def evaluate(request: EvalRequest) -> int:
    """The exit status."""
    return asyncio.run(_Course(request).follow())


def print_result(summary: Record, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(summary.to_dict(), indent=2))
    else:
        print_summary(summary.to_dict())


class _Course:
    def __init__(self, request: EvalRequest) -> None:
        self._request = request
        self._flags = request.flags
        self._bar = ProgressBar()
        self._opened = AsyncExitStack()
        self._rater: Rater | None = None
        self._find_plan: FindPlan | None = None

    async def follow(self) -> int:
        async with self._opened:
            return await (self._resume() if self._flags["resume"] else self._begin())

    async def _begin(self) -> int:
        """All that can be checked is, before a database is made or an item is drawn."""
        request, client = self._request, None
        setup, cells = Setup.from_flags(self._flags), request.cells()
        if cells is None:
            client = await self._client(create=False)
            if self._flags["item_set"]:
                item_set = await client.get_item_set(self._flags["item_set"])
            else:
                item_set = (await client.get_evaluation(self._flags["same_items_as"])).item_set
            planned, samples = [Cell.like(cell) for cell in item_set.cells], item_set.samples
            sealed = item_set.sealed and item_set.retire_time is None
        else:
            planned, samples, sealed = cells, 1, False
        if setup.stop_after_collapse and (sealed or self._flags["sealed"]):
            raise InputError("--stop-after-collapse needs verdicts, which a sealed run withholds")
        strategy, cap = strategies.build(setup.options), setup.sampling.token_cap
        forecasts = [forecast(cell, request.samples or samples, strategy, cap) for cell in planned]
        if setup.options.judge and not any(is_rated(each.puzzle) for each in forecasts):
            raise InputError("--judge rates passages, and no puzzle of this run asks for one")
        if self._look_ahead(forecasts):
            return 0
        connection = request.connection()
        model = self._model(setup, connection)
        client = client or await self._client(create=True)
        run = await client.create_evaluation(**request.creation(setup, cells))
        return await self._play(run, setup, model, connection)

    async def _resume(self) -> int:
        request = self._request
        run = await self._find(await self._client(create=False))
        setup = request.setup_of(run)
        if ignored := request.ignored_on_resume():
            self._bar.tell(f"a resumed run keeps its own items; ignoring {', '.join(ignored)}")
        if run.finalize_time is not None:
            self._bar.tell(f"evaluation {run.id} is finalised, so nothing is left to do")
        elif self._flags["dry_run"]:
            slots = await Slots.read(run)
            strategy, cap = strategies.build(setup.options), setup.sampling.token_cap
            left = (sum(1 for _ in slots.open([index])) for index in range(len(slots.cells)))
            cells = (Cell.like(cell)._replace(items=1) for cell in slots.cells)
            pairs = zip(cells, left, strict=True)
            self._look_ahead([forecast(*pair, strategy, cap) for pair in pairs])
            return 0
        elif self._flags["finalize"]:
            await Driver(run, setup, self._bar).finalize()
        else:
            connection = request.connection(run)
            before = run.settings.get("base_url")
            if before and before != (now := request.address(setup, connection)):
                self._bar.tell(f"warning: this run began at {before!r}, and goes on at {now!r}")
            return await self._play(run, setup, self._model(setup, connection), connection)
        await self._print_result(run)
        return 0

    async def _print_result(self, run: AsyncEvaluation) -> None:
        try:
            print_result(await run.summary(), self._flags["as_json"])
        except StateError as withheld:
            self._bar.tell(str(withheld))

    async def _find(self, client: AsyncClient) -> AsyncEvaluation:
        if self._flags["resume"] != LATEST:
            return await client.get_evaluation(self._flags["resume"])
        operator = (await client.server_info()).operator
        async for run in client.list_evaluations(model=self._flags["model"]):
            ours = run.operator_run == operator and "model" in (run.settings or {})
            marks = {"label": run.label, "entrant": run.entrant, "item_set": run.item_set.id}
            fits = all(self._flags[name] in (None, value) for name, value in marks.items())
            if ours and fits and run.finalize_time is None:
                return run
        raise InputError("there is no unfinished run to resume; see unseen list")

    async def _client(self, create: bool) -> AsyncClient:
        opening = self._request.service.for_playing(create=create)
        client, self._find_plan = await self._opened.enter_async_context(opening)
        return client

    def _model(self, setup: Setup, connection: Connection) -> Model:
        """Connects to the judge too, so that its bad address or missing key shows as early."""
        model = self._connect(setup.sampling, connection)
        if setup.options.judge:
            judge = Sampling(setup.options.judge, max_tokens=setup.sampling.max_tokens)
            if judge.backend == "simulated" != setup.sampling.backend:
                raise InputError("--judge is simulated and rates at random, so --model must be too")
            elsewhere = self._request.judge_connection(setup, judge, connection)
            self._rater = Rater(self._connect(judge, elsewhere))
        return model

    def _connect(self, sampling: Sampling, connection: Connection) -> Model:
        model = models.connect(sampling, connection, self._bar.tell)
        self._opened.push_async_callback(model.close)
        return model

    def _look_ahead(self, forecasts: list[Forecast]) -> bool:
        """Warn of the caps, and say whether this was a dry run."""
        for warning in cap_warnings(forecasts):
            self._bar.tell(f"warning: {warning}")
        if self._flags["dry_run"]:
            print_forecasts(forecasts, self._flags["as_json"])
        return bool(self._flags["dry_run"])

    async def _play(
        self, run: AsyncEvaluation, setup: Setup, model: Model, connection: Connection
    ) -> int:
        bar = self._bar
        driver = Driver(run, setup, bar, self._flags["seed"], self._rater, self._find_plan)
        go_on = self._request.resume_command(run)
        bar.sealed = run.sealed
        bar.tell(f"evaluation {run.id}" + " (simulated)" * run.simulated)
        if run.superseded:
            bar.tell("warning: an earlier run has this label, so this one won't count; see --label")
        try:
            with bar:
                ending = await driver.play(
                    model, connection.concurrency, self._flags["max_total_tokens"]
                )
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
        if (rater := self._rater) and rater.calls:
            bar.tell(
                f"the judge, {setup.options.judge}, took {rater.calls:,} more calls and "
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
