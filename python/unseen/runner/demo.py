"""The demo's evaluation: the simulated player on every puzzle in the catalogue."""

from unseen._catalog import FRESH, by_name
from unseen._levels import parse_levels
from unseen._spec import build_cells
from unseen.models.settings import Connection, Sampling
from unseen.runner.plan import Calling, NewItems, RunPlan, Setup
from unseen.runner.presets import DEMO_LEVELS

SLIP = 0.04
_ITEMS = 12
_SAMPLES = 4
_LOWEST_LEVELS = 3


def plan() -> RunPlan:
    levels = {name: parse_levels(text) for name, text in DEMO_LEVELS.items()}
    for name, puzzle in by_name().items():
        levels.setdefault(name, list(puzzle.levels[:_LOWEST_LEVELS]))
    items = NewItems(build_cells(levels, FRESH, {}, _ITEMS))
    setup, calling = Setup(Sampling(f"simulated:{SLIP}")), Calling(Connection(concurrency=1))
    return RunPlan(setup, items, calling, samples=_SAMPLES, label="demo")
