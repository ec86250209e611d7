"""What an adaptive set needs in order to grow."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, select

from unseen.evidence.items import Item
from unseen.store.item_sets import ItemSet, add_items, update
from unseen.store.schema import adaptive_specs, item_sets, ledger


def add_spec(connection: Connection, item_set: ItemSet, spec: bytes) -> None:
    connection.execute(adaptive_specs.insert(), {"item_set": item_set.number, "spec": spec})


def spec_of(connection: Connection, item_set: ItemSet) -> bytes:
    query = select(adaptive_specs.c.spec).filter_by(item_set=item_set.number)
    return bytes(connection.execute(query).scalar_one())


def grow(connection: Connection, grown: ItemSet, members: Sequence[Item]) -> None:
    """Store the set's new counts and rounds, and the items that they add."""
    update(connection, grown, cells=grown.cells, rounds=grown.rounds)
    add_items(connection, grown, members)


def claimed_under(
    connection: Connection, seed: str, puzzle: str, fingerprints: Collection[str]
) -> set[str]:
    """Those that a set with this seed entered in the ledger."""
    query = select(ledger.c.fingerprint).join(item_sets).where(item_sets.c.seed == seed)
    query = query.where(ledger.c.puzzle == puzzle, ledger.c.fingerprint.in_(fingerprints))
    return set(connection.execute(query).scalars())
