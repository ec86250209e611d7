"""Chooses the items of one cell, so that no fresh item is served twice while others are left.

A fixed quarter of all fingerprints is reserved for shared sets. Evaluations with a set of their
own pass those over, so no amount of practice can use up a level.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, count, cycle, islice
from typing import NamedTuple

from unseen import _core
from unseen.evidence.items import is_reserved, is_solvable

# Draws are independent, so a level counts as used up after a long enough run of useless ones.
_PATIENCE_PER_ITEM = 20
_MIN_PATIENCE = 200
_MAX_PATIENCE = 20_000
_MAX_LOOKUP = 500
_DRAWS_BETWEEN_CHECKS = 32


class Draw(NamedTuple):
    """An item, and where under the seed it came from."""

    at: int
    item: _core.Item
    repeat: bool


@dataclass
class _Pool:
    """The candidates for a cell's places of one kind: with a solution, or without."""

    places: int
    new: list[Draw] = field(default_factory=list)
    served: list[Draw] = field(default_factory=list)
    reserved: list[Draw] = field(default_factory=list)

    def distinct(self) -> list[Draw]:
        return (self.new + self.served)[: self.places]

    def supply(self) -> Iterator[Draw]:
        distinct = self.distinct()
        return chain(distinct, (draw._replace(repeat=True) for draw in cycle(distinct)))


def first(generator: _core.Generator, wanted: int, check_wanted: Callable[[], None]) -> list[Draw]:
    """The items that the library gives for this seed, whatever the ledger holds."""
    # A batch can't be stopped, so shorter ones go first and show whether the caller still waits.
    for size in (wanted >> 8, wanted >> 4, wanted):
        check_wanted()
        batch = generator.batch(size)
    return [Draw(index, item, False) for index, item in batch]


def each_draw(
    generator: _core.Generator, check_wanted: Callable[[], None], start: int = 0
) -> Iterator[Draw]:
    # Small steps at first, since one draw can take a second and a cell may want only one.
    for step in count(1):
        check_wanted()
        indices = range(start, start + min(step, _DRAWS_BETWEEN_CHECKS))
        for index, item in zip(indices, generator.draw(indices), strict=True):
            yield Draw(index, item, False)
        start = indices.stop


def choose(
    draws: Iterator[Draw],
    wanted: int,
    *,
    shared: bool,
    allowance: float,
    taken: Set[str],
    look_up: Callable[[Collection[str]], Mapping[str, bool]],
) -> list[Draw]:
    """`wanted` items: new ones, then ones that other sets had, then the same ones again.

    The first draws fix which places hold an item with no solution. Otherwise the share of those
    would drift as the ledger fills, towards the kind that has more items left.

    `taken` holds the fingerprints of the set's earlier cells, and `look_up` reads the ledger. The
    result is empty if all that is left of a kind belongs to a live shared set.
    """
    opening = list(islice(draws, wanted))
    kind_of = cache(is_solvable) if _core.may_be_impossible(opening[0].item) else lambda _: True
    kinds = [kind_of(draw.item) for draw in opening]
    pools = {kind: _Pool(places) for kind, places in Counter(kinds).items()}
    draws = chain(opening, draws)
    met: set[str] = set()

    def may_claim() -> bool:
        return sum(len(pool.new) for pool in pools.values()) < allowance

    def found() -> int:
        return sum(len(pool.new if may_claim() else pool.distinct()) for pool in pools.values())

    useless = 0
    while found() < wanted and useless < patience(len(met)):
        before = found()
        size = min(max(wanted - before, useless), _MAX_LOOKUP)
        unmet: dict[str, Draw] = {}
        for draw in islice(draws, size):
            if (fingerprint := draw.item.fingerprint) not in met:
                met.add(fingerprint)
                unmet[fingerprint] = draw
        ledger = look_up(unmet.keys()) if unmet else {}
        for fingerprint, draw in unmet.items():
            pool = pools.get(kind_of(draw.item))
            if pool is None or len(pool.new) == pool.places:
                continue
            if fingerprint in ledger or fingerprint in taken:
                # Practice on an item that a live shared set holds would give its verdicts away.
                if len(pool.served) < pool.places and (shared or not ledger.get(fingerprint)):
                    pool.served.append(draw._replace(repeat=True))
            elif may_claim():
                usable = shared or not is_reserved(fingerprint)
                (pool.new if usable else pool.reserved).append(draw)
        useless = 0 if found() > before else useless + size

    # A tiny level may lie in the reserve whole. One item of it is then better than none.
    for pool in pools.values():
        if not pool.distinct() and may_claim():
            pool.new = pool.reserved[:1]
    if not all(pool.distinct() for pool in pools.values()):
        return []
    supplies = {kind: pool.supply() for kind, pool in pools.items()}
    return [next(supplies[kind]) for kind in kinds]


def patience(distinct: int) -> int:
    return min(max(_PATIENCE_PER_ITEM * distinct, _MIN_PATIENCE), _MAX_PATIENCE)
