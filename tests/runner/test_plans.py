"""The runner as another front end uses it, with no command line."""

import asyncio
from unittest.mock import Mock

from unseen.models.settings import Sampling
from unseen.runner.driver import Ending
from unseen.runner.plan import NewItems, Recipe, RunPlan, Setup, StoredItems
from unseen.runner.run import Runner
from unseen.runner.service import Service


def test_one_runner_plays_two_models_on_the_same_items(tmp_path):
    async def play():
        perfect, hopeless = (Setup(Sampling(f"simulated:{slip}")) for slip in (0, 1))
        cells = Recipe(["hanoi:4"], items=3).cells(perfect.strategy)
        async with Runner(Service(str(tmp_path / "runs.db")), Mock()) as runner:
            first = await runner.start(RunPlan(perfect, NewItems(cells)))
            assert await first.play() is Ending.FINALISED
            second = await runner.start(RunPlan(hopeless, StoredItems(same_items_as=first.run.id)))
            assert await second.play() is Ending.FINALISED
        return first, second

    first, second = asyncio.run(play())
    assert first.run.item_set.id == second.run.item_set.id
    assert (len(first.slots.solved), len(second.slots.solved)) == (3, 0)
