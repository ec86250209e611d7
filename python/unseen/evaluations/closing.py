"""A shared set's entries, and the hash that closes their list at retirement."""

from contextlib import suppress

from unseen.evaluations import lifecycle
from unseen.evidence import hashes
from unseen.evidence.records import Closing, Void, iso_time
from unseen.store import StoreError, evaluations, item_sets
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.supply.context import Call


def entries(call: Call, item_set: ItemSet) -> list[Evaluation]:
    """The evaluations that were started while the set was live, oldest first."""
    with call.database.read() as connection:
        found = evaluations.matching(connection, evaluations.LISTED, item_set=item_set.number)
    return [lifecycle.settle(call, evaluation) for evaluation in reversed(found)]


def subject(item_set: ItemSet) -> Closing:
    return Closing(
        commitment=item_set.commitment,
        retire_time=str(iso_time(item_set.retire_time)),
        graders=item_set.final_graders,
        before_closings=item_set.retired_under is None,
    )


def void_at_closing(entry: Evaluation) -> Void | None:
    return None if entry.amendment else entry.void


def with_closing(call: Call, item_set: ItemSet) -> ItemSet:
    """Retirement froze all that the hash covers, so it is made on first need, with no lock held."""
    if not item_set.shared or item_set.retire_time is None or item_set.closing:
        return item_set
    hashed = (
        (each.record(), str(lifecycle.with_receipt(call, each).receipt), void_at_closing(each))
        for each in entries(call, item_set)
    )
    closing = hashes.closing(subject(item_set), hashed)
    # It can be worked out again, so a full disk needn't keep anyone from reading.
    with suppress(StoreError), call.database.write() as connection:
        item_sets.update(connection, item_set, closing=closing)
    return item_set._replace(closing=closing)
