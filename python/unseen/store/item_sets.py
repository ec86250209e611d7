"""Item sets, their items, and the ledger of every fresh item that a set has taken."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from unseen.evidence.items import Item
from unseen.evidence.records import Adaptive, Cell, Graders, Round, SetRecord, iso_time, pick
from unseen.evidence.versions import committed_graders
from unseen.store import bulk
from unseen.store.schema import graders_text, item_sets, items, ledger, masked


class ItemSet(NamedTuple):
    number: int
    id: str
    owner: str
    request_key: str | None
    request_digest: str | None
    title: str
    shared: bool
    origin: str
    seed: str
    cells: list[Cell]
    release: str
    versions: dict[str, int]
    samples: int
    sealed: bool
    commitment: str
    max_labels: int
    operator_only: bool
    time_limit_seconds: int
    create_time: int
    expire_time: int | None
    retire_time: int | None
    retired_under: str | None = None
    """The graders of a shared set's final ranking. Null in format 1: those that it committed to."""
    adaptive: Adaptive | None = None
    rounds: list[Round] | None = None
    """Those of an adaptive set so far. Its `cells` count the items that they drew."""
    closing: str | None = None
    """The hash over a retired shared set's entries. Null until it is first needed."""
    amended_closing: str | None = None

    @property
    def committed_graders(self) -> Graders:
        return committed_graders(self.cells, self.versions)

    @property
    def final_graders(self) -> Graders:
        return json.loads(self.retired_under) if self.retired_under else self.committed_graders

    @property
    def item_count(self) -> int:
        return sum(cell["items"] for cell in self.cells)

    def record(self) -> SetRecord:
        made, expires = iso_time(self.create_time), iso_time(self.expire_time)
        return pick(SetRecord, self._asdict(), create_time=made, expire_time=expires)


_ITEMS = select(*(items.c[name] for name in Item._fields))


def add(connection: Connection, item_set: ItemSet, members: Sequence[Item]) -> ItemSet:
    """Returns the set with its number."""
    values = {name: value for name, value in item_set._asdict().items() if name != "number"}
    added = connection.execute(item_sets.insert().returning(item_sets.c.number), values)
    item_set = item_set._replace(number=added.scalar_one())
    add_items(connection, item_set, members)
    return item_set


def add_items(connection: Connection, item_set: ItemSet, members: Sequence[Item]) -> None:
    rows = [(item_set.number, *member) for member in members]
    bulk.insert(connection, items, ("item_set", *Item._fields), rows)


def find(connection: Connection, *, for_update: bool = False, **match: object) -> ItemSet | None:
    query = select(item_sets).filter_by(**match)
    row = connection.execute(query.with_for_update() if for_update else query).first()
    return ItemSet(*row) if row else None


def shared_page(connection: Connection, before: int, limit: int) -> list[ItemSet]:
    query = select(item_sets).where(item_sets.c.shared, item_sets.c.number < before)
    rows = connection.execute(query.order_by(item_sets.c.number.desc()).limit(limit))
    return [ItemSet(*row) for row in rows]


def retire(
    connection: Connection, item_set: ItemSet, time: int, graders: Graders | None = None
) -> None:
    live = (item_sets.c.number == item_set.number, item_sets.c.retire_time.is_(None))
    values = {"retire_time": time, "retired_under": graders and graders_text(graders)}
    connection.execute(item_sets.update().where(*live).values(values))


def update(connection: Connection, item_set: ItemSet, **values: object) -> None:
    connection.execute(item_sets.update().filter_by(number=item_set.number).values(**values))


def items_between(connection: Connection, item_set: ItemSet, start: int, stop: int) -> list[Item]:
    """The items from position `start` up to `stop`, in order."""
    span = items.c.position.between(
        min(start, item_set.item_count), min(stop, item_set.item_count) - 1
    )
    query = _ITEMS.where(items.c.item_set == item_set.number, span).order_by(items.c.position)
    return list(map(Item._make, connection.execute(query)))


def item_columns(
    connection: Connection, item_set: ItemSet, names: Iterable[str], masks: Mapping[str, object]
) -> Sequence[Any]:
    """Some columns of every item, in order. One named in `masks` has that value throughout."""
    query = select(*masked(items.c, names, masks)).where(items.c.item_set == item_set.number)
    return connection.execute(query.order_by(items.c.position)).all()


def instances(
    connection: Connection, item_set: ItemSet, positions: Collection[int]
) -> Sequence[tuple[int, int, int | None, str]]:
    """(position, cell, samples, instance) for those of the positions that exist."""
    query = (
        f"SELECT position, cell, samples, instance FROM items WHERE item_set = {item_set.number:d}"
    )
    return bulk.select_among(connection, f"{query} AND position IN", positions)


def look_up(connection: Connection, puzzle: str, fingerprints: Collection[str]) -> dict[str, bool]:
    """Those that are in the ledger, each with whether a live, sealed, shared set took it."""
    held = item_sets.c.shared & item_sets.c.sealed & item_sets.c.retire_time.is_(None)
    query = (
        select(ledger.c.fingerprint, held)
        .join(item_sets)
        .where(ledger.c.puzzle == puzzle, ledger.c.fingerprint.in_(fingerprints))
    )
    return {fingerprint: bool(is_held) for fingerprint, is_held in connection.execute(query)}


def claim(connection: Connection, item_set: ItemSet, entries: Iterable[tuple[str, str]]) -> None:
    """Enter (puzzle, fingerprint) pairs in the ledger. One that is there raises Conflict."""
    # In one order everywhere, so that racing transactions can't deadlock.
    rows = [(*entry, item_set.number) for entry in sorted(entries)]
    bulk.insert(connection, ledger, ("puzzle", "fingerprint", "item_set"), rows)
