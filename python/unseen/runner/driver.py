"""Plays the open slots of an evaluation, and finalises it once nothing is left to try."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from enum import Enum, auto
from itertools import chain, zip_longest
from typing import NamedTuple, Protocol

from unseen import _core
from unseen._catalog import by_name, is_plugin
from unseen._planted import FindPlan, known_answer
from unseen._types import PluginError
from unseen.client import AsyncEvaluation, Attempt, ServiceError
from unseen.models.base import REFUSED, Model, ModelError
from unseen.models.simulated import Simulated
from unseen.runner.budget import Budget
from unseen.runner.framing import Framing
from unseen.runner.journal import Journal
from unseen.runner.outbox import Outbox
from unseen.runner.plan import OwnItems, Setup
from unseen.runner.planted_plans import PlantedPlans
from unseen.runner.slots import Slot, Slots
from unseen.strategies.base import Answer
from unseen.strategies.baselines import Verbatim
from unseen.strategies.meter import Caps, Meter, Usage
from unseen.strategies.rating import Rater

FAILURES_IN_A_ROW = 25
_VERSION_LENGTH = 200


class Ending(Enum):
    FINALISED = auto()
    ERRORS_LEFT = auto()
    """Every slot was tried. The evaluation stays open, so that its errors can be replaced."""
    OUT_OF_BUDGET = auto()
    KEPT_FAILING = auto()


class Watcher(Protocol):
    def tell(self, news: str) -> None: ...
    def progress(self, slots: Slots) -> None: ...


class Player(NamedTuple):
    """A run's models, connected, with the limits on calling them."""

    model: Model
    judge: Rater | None
    concurrency: int
    budget: Budget
    most_failures_in_a_row: float = FAILURES_IN_A_ROW


class Driver:
    slots: Slots
    _framing: Framing
    fill_round: Callable[[], Awaitable[object]] | None = None
    """Called when an adaptive run draws a round, to reuse earlier replies to its items."""

    def __init__(
        self,
        run: AsyncEvaluation,
        setup: Setup,
        player: Player | None,
        watcher: Watcher,
        seed: str | None = None,
        find_plan: FindPlan | None = None,
        own: OwnItems | None = None,
    ) -> None:
        """The simulated player is repeatable with a `seed`, and gets planted plans from that or
        from `find_plan`."""
        self.run = run
        self.setup = setup
        self._watcher = watcher
        self.judge = player.judge if player else None
        self._player = player
        self._plans = PlantedPlans(run.item_set, seed, find_plan)
        self._strategy = setup.strategy
        self._caps = Caps(setup.options.max_calls, setup.options.max_item_tokens)
        # A simulated reply costs nothing, so losing one does no harm.
        self._journal = None if setup.sampling.simulated else Journal(run.id, watcher.tell)
        self._outbox = Outbox(run, self._journal, self._stored, self._hold)
        # By puzzle, the slots whose reply a plug-in failed on, and how.
        self._held: dict[str, dict[tuple[str, int], str]] = defaultdict(dict)
        self._key = run.id if seed is None else seed
        self._failures = 0
        if own:
            self._use_own_items(own)

    def _use_own_items(self, own: OwnItems) -> None:
        """Take the prompts and planted plans of imported items, which the service doesn't hold."""
        self._key = own.seed
        if own.prompts:
            self._strategy = Verbatim(self.setup.options, own.prompts)
        if self._player and isinstance(model := self._player.model, Simulated):
            model.memorise(map(_core.public_view, own.items if own.leaked else ()))
            for item in own.items:
                if plan := known_answer(item):
                    model.learn(_core.public_view(item), plan)

    @property
    def limit_reached(self) -> str | None:
        return self._player.budget.used_up if self._player else None

    async def play(self) -> Ending:
        """Make no new sample once the budget is spent. However it ends, no reply is lost."""
        assert self._player, "a driver without a player can only finalise"
        player = self._player
        self._check_prompts()
        while (ending := await self._play_round(player)) is None:
            undrawn = self.run.item_set.adaptive and len(self.slots.answered) < self.slots.total
            if undrawn and player.budget.used_up:
                return Ending.OUT_OF_BUDGET
            if not (undrawn and await self.run.draw_round()):
                await self.run.finalize(skipped_cells=self._skipped())
                return Ending.FINALISED
            if self.fill_round:
                await self.fill_round()
        return ending

    async def _play_round(self, player: Player) -> Ending | None:
        """None if every item so far has its replies. Only an adaptive run then gets more items."""
        await self._load_slots()
        self._framing = Framing(self._strategy, self.slots.fingerprints)
        for cells in self._cell_batches():
            queue = self.slots.open(cells)
            await self._play_all(queue, player)
            if next(queue, None) is not None:
                return Ending.OUT_OF_BUDGET if player.budget.used_up else Ending.KEPT_FAILING
        self._raise_plugin_faults()
        return Ending.ERRORS_LEFT if self.slots.errors else None

    async def finalize(self) -> None:
        """Close the evaluation as it stands."""
        await self._load_slots()
        await self.run.finalize(skipped_cells=self._skipped())

    def _check_prompts(self) -> None:
        """Warn if this release words a prompt otherwise than the evaluation says it does."""
        for name in {cell.puzzle for cell in self.run.item_set.cells if not is_plugin(cell.puzzle)}:
            ours = by_name()[name].prompt_version
            if (theirs := self.run.item_set.versions[f"{name}.prompt"]) != ours:
                self._watcher.tell(
                    f"warning: the items use version {theirs} of the {name} prompt, and this "
                    f"release of unseen sends version {ours}"
                )

    async def _load_slots(self) -> None:
        self.slots = await Slots.read(self.run)
        await self._outbox.flush()
        self._watcher.progress(self.slots)

    def _skipped(self) -> list[int]:
        return sorted(self.slots.above_collapse()) if self.setup.stop_after_collapse else []

    def _cell_batches(self) -> Iterator[list[int]]:
        """The cells to play together: all at once, or one level of each curve at a time."""
        if not self.setup.stop_after_collapse:
            yield list(range(len(self.slots.cells)))
            return
        for levels in zip_longest(*self.slots.curves(), fillvalue=[]):
            skipped = self._skipped()
            yield [cell for cell in chain(*levels) if cell not in skipped]

    async def _play_all(self, queue: Iterator[Slot], player: Player) -> None:
        failure = None
        try:
            async with asyncio.TaskGroup() as tasks:
                sender = tasks.create_task(self._outbox.keep_sending())
                workers = [
                    tasks.create_task(self._work(queue, player)) for _ in range(player.concurrency)
                ]
                await asyncio.wait(workers)
                sender.cancel()
        except ExceptionGroup as group:
            failure = group.exceptions[0]
            raise failure from failure.__cause__
        finally:
            # If the service itself failed, the unsent replies stay in the journal.
            if not isinstance(failure, ServiceError):
                await self._outbox.flush()

    async def _work(self, queue: Iterator[Slot], player: Player) -> None:
        model, budget = player.model, player.budget
        while not budget.used_up and self._failures < player.most_failures_in_a_row:
            if (slot := next(queue, None)) is None:
                return
            held = self._held.get(slot.item.puzzle, {})
            if (slot.item.id, slot.sample) in held or len(held) >= FAILURES_IN_A_ROW:
                continue
            item = _core.load(slot.item.puzzle, slot.item.instance_json)
            if isinstance(model, Simulated) and (plan := self._plans.find(slot.item)):
                model.learn(item, plan)
            # An adaptive run's later items follow from these replies, so a resumed one must
            # give the same ones even if it isn't told the seed.
            stem = slot.item.fingerprint if self.run.item_set.adaptive else self._key
            key = f"{stem}/{slot.position}/{slot.sample}"
            # A strategy of several calls reads its replies. A lone reply is stored as it came.
            markers = self.setup.sampling.markers if self._strategy.calls(item) > 1 else ()
            meter = Meter(model, key, self._caps, markers, self._framing.apply)
            attempt = await self._attempt(slot, item, meter)
            budget.charge(meter.spent_on_input, meter.spent - meter.spent_on_input)
            try:
                if self.judge:
                    rated = await self.judge.rate(item, attempt.reply or "", key)
                    attempt = attempt._replace(rating=rated.rating, judging_json=rated.judging_json)
                    budget.charge_for_judge(rated.tokens)
            finally:
                # The answer is paid for, so it is kept even if its judge stops the run.
                await self._outbox.put(attempt)

    async def _attempt(self, slot: Slot, item: _core.Item, meter: Meter) -> Attempt:
        started = time.monotonic()
        try:
            answer, error = await self._strategy.answer(item, meter), None
        except ModelError as failure:
            answer, error = Answer(""), str(failure)
        self._failures = self._failures + 1 if error else 0
        usage = meter.usage
        # This attempt replaces the failed one, whose calls were paid for all the same.
        if failed := self.slots.paid_errors.get((slot.item.id, slot.sample)):
            usage.calls += failed.calls or 1
            tokens = failed.input_tokens, failed.output_tokens, failed.thinking_tokens
            usage.add_tokens(Usage(0, *tokens))
        reworded = self._framing.changes_prompts or isinstance(self._strategy, Verbatim)
        return Attempt(
            item_id=slot.item.id,
            sample=slot.sample,
            reply=answer.reply,
            thinking=answer.thinking,
            finish_reason=REFUSED if meter.refused and not error else answer.finish_reason,
            error=error,
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            thinking_tokens=usage.reasoning_tokens,
            calls=usage.calls,
            latency_seconds=time.monotonic() - started,
            search_trace_json=answer.search_trace,
            prompt=meter.first_prompt if reworded else None,
            model_version=", ".join(sorted(meter.versions))[:_VERSION_LENGTH],
        )

    def _hold(self, attempt: Attempt, error: ServiceError) -> None:
        puzzle = self.slots.puzzle_of[attempt.item_id]
        self._held[puzzle][attempt.item_id, attempt.sample] = str(error)

    def _raise_plugin_faults(self) -> None:
        """The evaluation stays open, so that no model is scored on a plug-in's fault."""
        faults = [fault for held in self._held.values() for fault in held.values()]
        if faults:
            kept = f", kept in {self._journal.path}" if self._journal else ""
            causes = "; ".join(dict.fromkeys(faults))
            raise PluginError(
                f"{causes}. Replies not yet scored: {len(faults):,}{kept}. "
                "Mend the plug-in (see unseen check-plugin), and resume the run"
            )

    def _stored(self, attempt: Attempt, solved: bool) -> None:
        if attempt.error and not self.slots.errors:
            self._watcher.tell(f"a sample failed: {attempt.error}")
        self.slots.fill(attempt, solved)
        if len(versions := self.slots.versions) > 1:
            named = " and ".join(map(repr, versions))
            self._watcher.tell(f"warning: the model changed in run {self.run.id}: {named} replied")
        self._watcher.progress(self.slots)
