"""Carries out a plan: checks it, creates or finds its evaluation, and connects its models."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from urllib.parse import urlsplit

from unseen import models
from unseen._catalog import usable_here
from unseen._planted import FindPlan
from unseen._prompts import CUSTOM
from unseen._spec import Cell
from unseen._types import InputError
from unseen.client import AsyncClient, AsyncEvaluation
from unseen.models.access import endpoint_url, public_url
from unseen.models.base import Model
from unseen.models.settings import Connection, Sampling
from unseen.runner import adaptive, framing
from unseen.runner.budget import Budget, Spent
from unseen.runner.driver import Driver, Player, Watcher
from unseen.runner.forecast import Forecast, cap_warnings, forecast, forecast_remote
from unseen.runner.plan import (
    FUNCTION,
    Calling,
    NewItems,
    OwnItems,
    RunFilter,
    RunPlan,
    Setup,
    StoredItems,
)
from unseen.runner.service import Service
from unseen.runner.slots import Slots
from unseen.strategies.rating import Rater, is_rated

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Runner(AsyncExitStack):
    """Serves any number of runs. It opens the service on first need, and closes all on exit."""

    def __init__(self, service: Service, watcher: Watcher) -> None:
        super().__init__()
        self._service = service
        self._watcher = watcher
        self._client: AsyncClient | None = None
        self._find_plan: FindPlan | None = None
        self.spent = Spent()

    async def check(self, plan: RunPlan) -> list[Forecast]:
        """What the plan would cost, or InputError. It makes no database, item or call."""
        setup, items, adaptive_items = plan.setup, plan.items, None
        if isinstance(items, NewItems):
            cells, samples, sealed, adaptive_items = items.cells, 1, False, items.adaptive
        elif isinstance(items, OwnItems):
            cells, samples, sealed = items.cells(), 1, False
        else:
            client = await self._open()
            if items.item_set:
                item_set = await client.get_item_set(items.item_set)
            else:
                item_set = (await client.get_evaluation(items.same_items_as or "")).item_set
            cells, samples = [Cell.like(cell) for cell in item_set.cells], item_set.samples
            sealed = item_set.sealed and item_set.retire_time is None
            adaptive_items = item_set.adaptive and item_set.adaptive.items
        if setup.stop_after_collapse and (sealed or plan.sealed):
            raise InputError("--stop-after-collapse needs verdicts, which a sealed run withholds")
        framing.check(setup.strategy)
        samples = plan.samples or samples
        if adaptive_items:
            adaptive.check(cells, setup, plan.sealed)
            forecasts, shown = adaptive.forecasts(cells, adaptive_items * samples, setup)
        else:
            forecasts = shown = await self._forecast(((cell, samples) for cell in cells), setup)
        if setup.options.judge and not any(is_rated(each.puzzle) for each in forecasts):
            raise InputError("--judge rates passages, and no puzzle of this run asks for one")
        self._warn_of_caps(forecasts)
        return shown

    async def prepare(self, plan: RunPlan) -> Player:
        """Checks all that can be checked before an evaluation is made, and connects its models."""
        await self.check(plan)
        return self._connect(plan.setup, plan.calling)

    async def start_together(self, plans: Sequence[RunPlan]) -> list[Driver]:
        """An evaluation for each plan, all on the first one's items."""
        players = [await self.prepare(plan) for plan in plans]
        first = await self.start(plans[0], players[0])
        seed = plans[0].items.seed
        same = StoredItems(same_items_as=first.run.id, seed=seed)
        others = zip(plans[1:], players[1:], strict=True)
        return [first, *[await self.start(replace(p, items=same), player) for p, player in others]]

    async def start(self, plan: RunPlan, player: Player | None = None) -> Driver:
        """A new evaluation, ready to play. Without a `player`, this prepares one first."""
        player = player or await self.prepare(plan)
        setup, items, strategy = plan.setup, plan.items, plan.setup.strategy
        new = items if isinstance(items, NewItems) else None
        own = items if isinstance(items, OwnItems) else None
        stored = items if isinstance(items, StoredItems) else StoredItems()
        seed = new.seed if new else stored.seed
        address = None if FUNCTION in plan.notes else address_of(setup, plan.calling.connection)
        run = await (await self._open(create=True)).create_evaluation(
            setup.sampling.model,
            spec=[cell._asdict() for cell in new.cells] if new else None,
            seed=seed if new else None,
            require_unseen=bool(new and new.require_unseen),
            exclude=new.exclude if new else None,
            adaptive=new.adaptive if new else None,
            item_set=stored.item_set,
            same_items_as=stored.same_items_as,
            imported=own.imported() if own else None,
            samples=plan.samples,
            label=plan.label,
            entrant=plan.entrant,
            sealed=plan.sealed,
            simulated=setup.sampling.simulated,
            settings=setup.stored_settings(address) | {**plan.notes},
            method={
                "track": strategy.track,
                "strategy": setup.options.strategy,
                "prompt_style": CUSTOM if own and own.prompts else setup.options.prompt,
                "framing": framing.name(setup.options),
                "assisted": strategy.assisted,
                "judge": setup.options.judge or "",
                "token_cap": setup.sampling.token_cap,
                "stop_after_collapse": setup.stop_after_collapse,
                "markers": list(setup.sampling.markers),
            },
        )
        return Driver(run, setup, player, self._watcher, seed, self._find_plan, own)

    async def find(self, which: str | RunFilter) -> AsyncEvaluation:
        """An evaluation by its id, or the caller's latest unfinished one that fits."""
        client = await self._open()
        if isinstance(which, str):
            return await client.get_evaluation(which)
        if which.item_set:
            which = replace(which, item_set=(await client.get_item_set(which.item_set)).id)
        async for run in self.own_runs(which.model):
            wanted = which.label, which.entrant, which.item_set
            pairs = zip(wanted, (run.label, run.entrant, run.item_set.id), strict=True)
            if run.finalize_time is None and all(a in (None, b) for a, b in pairs):
                return run
        raise InputError("there is no unfinished run to resume; see unseen list")

    async def own_runs(self, model: str | None = None) -> AsyncIterator[AsyncEvaluation]:
        """The runs that the caller began through a runner, newest first. It makes no database."""
        if not self._service.exists:
            return
        client = await self._open()
        operator = (await client.server_info()).operator
        async for run in client.list_evaluations(model=model):
            if run.operator_run == operator and "model" in (run.settings or {}):
                yield run

    async def forecast_rest(self, run: AsyncEvaluation) -> list[Forecast]:
        slots, setup = await Slots.read(run), stored_setup(run)
        if terms := run.item_set.adaptive:
            offered, samples = list(map(Cell.like, slots.cells)), terms.items * run.samples
            return adaptive.forecasts(offered, samples, setup, slots.answered_by_cell())[1]
        left = (sum(1 for _ in slots.open([index])) for index in range(len(slots.cells)))
        cells = (Cell.like(cell)._replace(items=1) for cell in slots.cells)
        pairs = zip(cells, left, strict=True)
        return self._warn_of_caps(await self._forecast(pairs, setup))

    def resume(
        self,
        run: AsyncEvaluation,
        calling: Calling,
        seed: str | None = None,
        own: OwnItems | None = None,
    ) -> Driver:
        """As `start`, for an open evaluation. The `seed` is for the simulated player."""
        setup, connection = stored_setup(run), calling.connection
        if run.method.prompt_style == CUSTOM and own is None:
            raise InputError(f"evaluation {run.id} sends a file's prompts: run its probe again")
        if FUNCTION in run.settings:
            raise InputError(f"evaluation {run.id} is of a Python function: only --finalize works")
        if before := run.settings.get("base_url"):
            if not connection.base_url:
                connection = self._original_connection(before, run, connection)
            if before != (now := address_of(setup, connection)):
                self._watcher.tell(f"warning: this run began at {before!r}, and goes on at {now!r}")
        player = self._connect(setup, replace(calling, connection=connection))
        return Driver(run, setup, player, self._watcher, seed, self._find_plan, own)

    async def finalize(self, run: AsyncEvaluation) -> None:
        """Close an evaluation as it stands, with no more calls."""
        await Driver(run, stored_setup(run), None, self._watcher).finalize()

    def _original_connection(self, url: str, run: AsyncEvaluation, given: Connection) -> Connection:
        """`given`, pointed at the `url` where the run began, if that address can be trusted."""
        with suppress(InputError):
            if url == address_of(stored_setup(run), given):
                return given
        # Whoever made the evaluation chose this address, and the key would be sent there.
        ours = self._service.server is None and run.operator_run
        if not (ours or urlsplit(url).hostname in _LOOPBACK):
            raise InputError(f"give --base-url again; the service has {url!r} for this run")
        return replace(given, base_url=url)

    async def _open(self, create: bool = False) -> AsyncClient:
        if self._client is None:
            opening = self._service.for_playing(create=create)
            self._client, self._find_plan = await self.enter_async_context(opening)
        return self._client

    def _connect(self, setup: Setup, calling: Calling) -> Player:
        """Connects to the judge too, so that its bad address or missing key shows as early."""
        connection, rater = calling.connection, None
        if calling.budget is not None and setup.prices is None:
            name = setup.sampling.model
            raise InputError(f"--budget needs {name}'s --input-price and --output-price, if only 0")
        if setup.prices and setup.options.judge:
            self._watcher.tell("warning: the judge's calls have no price, so no dollars count them")
        model = self._model(setup.sampling, connection)
        if setup.options.judge:
            judge = Sampling(setup.options.judge, max_tokens=setup.sampling.max_tokens)
            if judge.simulated and not setup.sampling.simulated:
                raise InputError("--judge is simulated and rates at random, so --model must be too")
            # The judge shares the model's endpoint and key, unless it is elsewhere.
            url, variable = calling.judge_base_url, calling.judge_api_key_env
            if url is None and setup.sampling.backend in (judge.backend, "simulated"):
                url, variable = connection.base_url, variable or connection.api_key_env
            elsewhere = replace(connection, base_url=url, api_key_env=variable)
            rater = Rater(self._model(judge, elsewhere))
        budget = Budget(self.spent, setup.prices, calling.max_total_tokens, calling.budget)
        return Player(model, rater, connection.concurrency, budget)

    def _model(self, sampling: Sampling, connection: Connection) -> Model:
        model = models.connect(sampling, connection, self._watcher.tell)
        self.push_async_callback(model.close)
        return model

    async def _forecast(self, pairs: Iterable[tuple[Cell, int]], setup: Setup) -> list[Forecast]:
        """For each cell with its samples. A server may have plug-ins that aren't installed here."""
        forecasts: list[Forecast] = []
        served: dict[str, str] = {}
        for cell, samples in pairs:
            if self._service.server is None or usable_here(cell.puzzle):
                forecasts.append(forecast(cell, samples, setup))
                continue
            if not served:
                served = {it.name: it.description for it in await (await self._open()).catalog()}
            if cell.puzzle not in served:
                raise InputError(f"puzzle must be one of {', '.join(served)}, not {cell.puzzle!r}")
            forecasts.append(forecast_remote(cell, samples, setup, served[cell.puzzle]))
        return forecasts

    def _warn_of_caps(self, forecasts: list[Forecast]) -> list[Forecast]:
        for warning in cap_warnings(forecasts):
            self._watcher.tell(f"warning: {warning}")
        return forecasts


def stored_setup(run: AsyncEvaluation) -> Setup:
    if (run.settings or {}).get("model") != run.model:
        raise InputError(f"evaluation {run.id} wasn't started by unseen eval")
    setup = Setup.from_settings(run.settings)
    if run.method.token_cap in (None, setup.sampling.token_cap):
        return setup
    # The run keeps the default cap of the release that began it.
    return replace(setup, sampling=replace(setup.sampling, max_tokens=run.method.token_cap))


def address_of(setup: Setup, connection: Connection) -> str | None:
    """The model's endpoint, as it is stored."""
    sampling = setup.sampling
    return None if sampling.simulated else public_url(endpoint_url(sampling.backend, connection))
