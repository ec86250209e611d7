"""The demo's evaluation: the simulated player on every puzzle in the catalogue."""

from unseen._catalog import by_name
from unseen._levels import parse_levels
from unseen._planted import FindPlan
from unseen._spec import build_cells
from unseen.client import AsyncClient, AsyncEvaluation
from unseen.models.settings import Sampling
from unseen.models.simulated import Simulated
from unseen.runner.driver import Driver, Watcher
from unseen.runner.presets import DEMO_LEVELS
from unseen.runner.setup import Setup
from unseen.strategies.base import Options

SLIP = 0.04
_ITEMS = 12
_SAMPLES = 4
_LOWEST_LEVELS = 3


async def play(
    client: AsyncClient, watcher: Watcher, find_plan: FindPlan | None
) -> AsyncEvaluation:
    levels = {name: parse_levels(text) for name, text in DEMO_LEVELS.items()}
    for name, puzzle in by_name().items():
        levels.setdefault(name, list(puzzle.levels[:_LOWEST_LEVELS]))
    cells = [cell._asdict() for cell in build_cells(levels, "fresh", {}, _ITEMS)]
    setup = Setup(Sampling(f"simulated:{SLIP}"), Options())
    run = await client.create_evaluation(
        spec=cells, samples=_SAMPLES, label="demo", **setup.declaration()
    )
    driver = Driver(run, setup, watcher, find_plan=find_plan)
    await driver.play(Simulated(setup.sampling, watcher.tell), concurrency=1)
    return run
