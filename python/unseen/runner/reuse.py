"""Copies replies between evaluations whose items come from one seed."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from unseen import _core, _library
from unseen._spec import Cell
from unseen.client import AsyncEvaluation, Attempt, Record
from unseen.runner.slots import Slots

_BATCH = 200

_CellKey = tuple[str, str, int, str]


class _ItemKey(NamedTuple):
    """An item, by what stays the same when its set grows."""

    cell: _CellKey
    instance: str
    occurrence: int
    """Counts from 0, as a small level holds some instances more than once."""


async def copy(
    sources: Sequence[AsyncEvaluation], target: AsyncEvaluation, tell: Callable[[str], None]
) -> int:
    """Fill the target's open slots, from the first source that can. Gives the replies copied.

    An error is copied too, so that its tokens stay counted. The driver then replaces it.
    """
    if not sources:
        return 0
    slots = await Slots.read(target)
    here = {key: item_id for item_id, key in (await _item_keys(target)).items()}
    before = len(slots.answered)
    for source in sources:
        if len(slots.answered) == slots.total:
            break
        reworded = _reworded(source, target)
        for puzzle in reworded:
            tell(f"the {puzzle} prompt has changed since {source.id}, so its replies aren't reused")
        there, batch = await _item_keys(source), []
        async for graded in source.attempts():
            old = graded.attempt
            key = there[old.item_id]
            if key not in here or old.sample >= target.samples or key.cell[0] in reworded:
                continue
            slot = here[key], old.sample
            if slot in slots.answered or (old.error and slot in slots.errors):
                continue
            fields = {name: getattr(old, name) for name in Attempt._fields}
            batch.append(Attempt(**fields)._replace(item_id=here[key]))
            slots.fill(batch[-1], False)
            if len(batch) == _BATCH:
                await target.submit_many(batch)
                batch = []
        await target.submit_many(batch)
    return len(slots.answered) - before


async def count(
    cells: Sequence[Cell], samples: int, sources: Sequence[AsyncEvaluation]
) -> list[int]:
    """How many of each cell's samples the sources have replies for. It makes no item."""
    held: set[tuple[_CellKey, int, int]] = set()
    wanted = {_stored_key(cell): cell.items for cell in cells}
    for source in sources:
        sizes: Counter[_CellKey] = Counter()
        ranks = {}
        for item_id, key in (await _item_keys(source)).items():
            ranks[item_id] = key.cell, sizes[key.cell]
            sizes[key.cell] += 1
        async for graded in source.attempts(omit_text=True):
            attempt = graded.attempt
            cell, rank = ranks[attempt.item_id]
            if not attempt.error and rank < wanted.get(cell, 0) and attempt.sample < samples:
                held.add((cell, rank, attempt.sample))
    counts = Counter(cell for cell, _, _ in held)
    return [counts[_stored_key(cell)] for cell in cells]


async def _item_keys(run: AsyncEvaluation) -> dict[str, _ItemKey]:
    cells = [_key(cell, cell.parameters or {}) for cell in run.item_set.cells]
    occurrences: Counter[tuple[int, str]] = Counter()
    keys = {}
    async for item in run.items():
        instance = item.instance_json
        keys[item.id] = _ItemKey(cells[item.cell], instance, occurrences[item.cell, instance])
        occurrences[item.cell, instance] += 1
    return keys


def _stored_key(cell: Cell) -> _CellKey:
    """The key that the cell will have once it is stored."""
    given = json.dumps(_library.resolve_parameters(cell.puzzle, cell.parameters))
    generator = _core.Generator(cell.puzzle, cell.variant, cell.level, given, "")
    return _key(cell, json.loads(generator.parameters))


def _key(cell: Cell | Record, parameters: Mapping[str, Any]) -> _CellKey:
    return cell.puzzle, cell.variant, cell.level, json.dumps(parameters, sort_keys=True)


def _reworded(source: AsyncEvaluation, target: AsyncEvaluation) -> set[str]:
    old, new = source.item_set.versions, target.item_set.versions
    names = {f"{cell.puzzle}.prompt" for cell in target.item_set.cells}
    return {name.removesuffix(".prompt") for name in names if old.get(name, new[name]) != new[name]}
