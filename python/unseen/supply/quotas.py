"""What one key may take: so many items a day and, for an entrant, a share of each level."""

import math
from collections.abc import Sequence
from itertools import accumulate

from sqlalchemy import Connection

from unseen._catalog import by_name
from unseen.evidence.refusals import Refusal
from unseen.store import Conflict, keys
from unseen.supply.context import DAY, SECOND, Caller, now

_LEVEL_SHARE = 0.25


class Allowance:
    """How many more new items a caller may take from each level. Past that, it gets repeats."""

    def __init__(self, connection: Connection, caller: Caller) -> None:
        key = None if caller.operator else caller.key
        self._claimed = keys.claimed(connection, key) if key else None

    def left(self, puzzle: str, level: int) -> float:
        size = by_name()[puzzle].sizes.get(level)
        if self._claimed is None or size is None:
            return math.inf
        return math.ceil(size.count * _LEVEL_SHARE) - self._claimed.get((puzzle, level), 0)

    def spend(self, cost: keys.Charge) -> None:
        if self._claimed is not None:
            level = (cost.puzzle, cost.level)
            self._claimed[level] = self._claimed.get(level, 0) + cost.claimed


def check(connection: Connection, caller: Caller, asked: int) -> None:
    if caller.key is None or caller.key.daily_items is None:
        return
    left = caller.key.daily_items - keys.asked_since(connection, caller.key, now() - DAY)
    if asked > left:
        charges = keys.charges_since(connection, caller.key, now() - DAY)
        freed = zip(charges, accumulate(items for _, items in charges), strict=True)
        waits = ((time + DAY - now()) / SECOND for (time, _), n in freed if left + n >= asked)
        raise Refusal(
            "QUOTA_EXCEEDED",
            f"this asks for {asked:,} items, and the key has {left:,} left "
            f"of its {caller.key.daily_items:,} for any 24 hours",
            retry_seconds=next(waits, None),
        )


def charge(connection: Connection, caller: Caller, costs: Sequence[keys.Charge]) -> None:
    """Check again under the key's lock, so that racing calls can't each take the whole quota."""
    if caller.key is None:
        return
    keys.lock(connection, caller.key)
    check(connection, caller, sum(cost.asked for cost in costs))
    allowance = Allowance(connection, caller)
    for cost in costs:
        if cost.claimed and cost.claimed > allowance.left(cost.puzzle, cost.level):
            raise Conflict
        allowance.spend(cost)
    keys.charge(connection, caller.key, now(), costs)
