"""Draws fresh items that are as hard as given ones."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import count
from typing import NamedTuple

from unseen import _core
from unseen._catalog import CLASSIC, FRESH, by_name, facts
from unseen._core import Item
from unseen._types import BudgetError, InputError

# After this many draws in a row with nothing new, no more matches are taken to exist.
_MOST_FRUITLESS_DRAWS = 1500


class Difficulty(NamedTuple):
    """What two items of one level share if they match."""

    steps: int | None
    solutions: int | None
    may_be_impossible: bool


def steps_of(item: Item) -> int | None:
    """The optimal length or, where none is proved, that of the best plan known."""
    if length := item.optimal_length or _core.move_limit(item):
        return length
    try:
        solution = _core.solve(item)
    except (BudgetError, InputError):
        return None
    return solution.length if solution else None


def difficulty(item: Item) -> Difficulty:
    return Difficulty(steps_of(item), _core.solution_count(item), _core.may_be_impossible(item))


class FreshItems:
    """Fresh items of one puzzle from one seed, none of them a famous or an `avoided` one."""

    def __init__(self, puzzle: str, seed: str, avoided: Set[str]) -> None:
        self._puzzle = by_name()[puzzle]
        self._seed = seed
        self._avoided = avoided

    def any(self, level: int, wanted: int) -> list[Item]:
        return self._collect(level, Counter({None: wanted}), symmetric_copies=True)[None]

    def like(self, item: Item, wanted: int) -> list[Item]:
        """Up to `wanted` matches of one item."""
        kind = difficulty(item)
        return self._collect(item.level, Counter({kind: wanted}), symmetric_copies=True)[kind]

    def pairs(self, items: Sequence[Item]) -> list[tuple[Item, Item]]:
        """Each of one level's items with a match of its own, or left out where there is none."""
        kinds = [difficulty(item) for item in items]
        found = self._collect(items[0].level, Counter(kinds), symmetric_copies=False)
        each = zip(items, kinds, strict=True)
        return [(item, found[kind].pop()) for item, kind in each if found[kind]]

    def _collect(
        self, level: int, wanted: Counter[Difficulty | None], symmetric_copies: bool
    ) -> dict[Difficulty | None, list[Item]]:
        """With `symmetric_copies`, a level that runs out may repeat an item in another form."""
        found: dict[Difficulty | None, list[Item]] = defaultdict(list)
        if level not in self._puzzle.levels:
            return found
        famous, spare = self._famous(level), defaultdict(list)
        instances: set[Item] = set()
        fingerprints: set[str] = set()
        for kinds, draws in self._sources(level, list(wanted)):
            missing, idle = sum(wanted[kind] for kind in kinds), 0
            while missing and (idle := idle + 1) <= _MOST_FRUITLESS_DRAWS:
                item = next(draws)
                fingerprint = item.fingerprint
                if item in instances or fingerprint in self._avoided or fingerprint == famous:
                    continue
                instances.add(item)
                kind = None if None in wanted else difficulty(item)
                if kind not in kinds or len(found[kind]) == wanted[kind]:
                    continue
                if fingerprint in fingerprints:
                    spare[kind].append(item)
                    continue
                fingerprints.add(fingerprint)
                found[kind].append(item)
                missing, idle = missing - 1, 0
        for kind in spare if symmetric_copies else ():
            found[kind] += spare[kind][: wanted[kind] - len(found[kind])]
        return found

    def _sources(
        self, level: int, kinds: list[Difficulty | None]
    ) -> Iterator[tuple[list[Difficulty | None], Iterator[Item]]]:
        """Where a parameter sets the length, it is asked for. Otherwise draws are sifted."""
        if (parameter := facts(self._puzzle.name).length_parameter) is None or None in kinds:
            yield kinds, self._draws(level, {})
            return
        for kind in filter(None, kinds):
            yield [kind], self._draws(level, {parameter: kind.steps})

    def _draws(self, level: int, parameters: dict[str, int | None]) -> Iterator[Item]:
        name, text = self._puzzle.name, json.dumps(parameters)
        generator = _core.Generator(name, FRESH, level, text, self._seed)
        return (generator.draw([index])[0] for index in count())

    def _famous(self, level: int) -> str | None:
        """A level's one famous item can come up among its fresh ones."""
        if level not in self._puzzle.classic_levels:
            return None
        generator = _core.Generator(self._puzzle.name, CLASSIC, level, "{}", self._seed)
        return generator.draw([0])[0].fingerprint
