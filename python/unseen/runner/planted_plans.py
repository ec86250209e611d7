"""Where the simulated player gets planted plans. No strategy and no real model is given one."""

from collections.abc import Iterator

from unseen import _planted
from unseen._catalog import facts, is_plugin, usable_here
from unseen.client import Record

# A secret seed's set passes over the reserved quarter of its draws, and those served before.
_DRAWS_AN_ITEM = 2
_SPARE_DRAWS = 50


class PlantedPlans:
    def __init__(
        self, item_set: Record, seed: str | None, in_process: _planted.FindPlan | None
    ) -> None:
        """Plans come from `in_process` if the database is open here, or else from the seed."""
        self._cells = item_set.cells
        self._undrawn: int = item_set.adaptive.items if item_set.adaptive else 0
        self._in_process = in_process
        self._seed = {"seeded": item_set.seed or seed, "secret": item_set.seed}.get(item_set.origin)
        self._draws: dict[int, Iterator[tuple[str, str | None]]] = {}
        self._by_instance: dict[str, str | None] = {}

    def find(self, item: Record) -> str | None:
        if not (usable_here(item.puzzle) if is_plugin(item.puzzle) else facts(item.puzzle).planted):
            return None
        if item.instance_json not in self._by_instance:
            if self._in_process:
                self._by_instance[item.instance_json] = self._in_process(item.id)
            elif self._seed is not None:
                self._draw_until(item, self._seed)
        return self._by_instance.get(item.instance_json)

    def _draw_until(self, item: Record, seed: str) -> None:
        """A served item doesn't say which draw it was, so its cell is drawn from the start."""
        if item.cell not in self._draws:
            cell = self._cells[item.cell]
            draws = range(
                _DRAWS_AN_ITEM * (cell.items + cell.excluded + self._undrawn) + _SPARE_DRAWS
            )
            self._draws[item.cell] = _planted.derive(cell.to_dict(), seed, draws)
        for instance, plan in self._draws[item.cell]:
            self._by_instance[instance] = plan
            if instance == item.instance_json:
                return
