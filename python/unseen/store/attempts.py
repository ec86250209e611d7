"""Attempts. A slot is an (item, sample) pair, where the item is a position in the set."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, tuple_

from unseen.evidence.verdicts import COLUMNS
from unseen.store import bulk
from unseen.store.evaluations import Evaluation
from unseen.store.schema import attempts, items, masked

Slot = tuple[int, int]

BEFORE_FIRST: Slot = (-1, -1)

_SLOT = (attempts.c.item, attempts.c.sample)
_IN_EVALUATION = attempts.c.evaluation == bindparam("number")
_FILLED = select(*_SLOT).where(
    _IN_EVALUATION,
    attempts.c.item.in_(bindparam("items", expanding=True)),
    attempts.c.sample.between(bindparam("lowest"), bindparam("highest")),
)
_AT_SLOT = (_IN_EVALUATION, _SLOT[0] == bindparam("at_item"), _SLOT[1] == bindparam("at_sample"))
_ONE = select(attempts.c.errors, attempts.c.payload).where(*_AT_SLOT)


class Oversized(Exception):
    """The next attempt is larger than a page."""


def filled(connection: Connection, evaluation: Evaluation, slots: Collection[Slot]) -> set[Slot]:
    """Those of `slots` that hold an attempt."""
    samples = [sample for _, sample in slots]
    arguments = {
        "number": evaluation.number,
        "items": list({item for item, _ in slots}),
        "lowest": min(samples),
        "highest": max(samples),
    }
    return {(row[0], row[1]) for row in connection.execute(_FILLED, arguments)} & set(slots)


def at(connection: Connection, evaluation: Evaluation, slot: Slot) -> tuple[int, bytes]:
    """The count of errors and the payload of a filled slot."""
    errors, payload = connection.execute(_ONE, _address(evaluation, slot)).one()
    return errors, payload


def grading_at(connection: Connection, evaluation: Evaluation, slot: Slot) -> bytes:
    query = select(attempts.c.grading).where(*_AT_SLOT)
    return bytes(connection.execute(query, _address(evaluation, slot)).scalar_one())


def add(connection: Connection, evaluation: Evaluation, columns: Mapping[str, list[Any]]) -> int:
    """Returns the bytes sent. A filled slot raises Conflict."""
    count = len(columns["payload"])
    # A driver takes longer over a null than over a number, and most columns are null throughout.
    kept = {n: v for n, v in columns.items() if v[0] is not None or v.count(None) < count}
    kept["evaluation"] = [evaluation.number] * count
    bulk.insert(connection, attempts, list(kept), list(zip(*kept.values(), strict=True)))
    return sum(map(len, columns["payload"]))


def size(connection: Connection, evaluation: Evaluation) -> int:
    """The bytes of all its attempts, as `add` counts them."""
    query = select(func.sum(func.length(attempts.c.payload)))
    return connection.scalar(query.where(attempts.c.evaluation == evaluation.number)) or 0


def remove(connection: Connection, evaluation: Evaluation, slot: Slot) -> None:
    connection.execute(attempts.delete().where(*_AT_SLOT), _address(evaluation, slot))


def rewrite(
    connection: Connection, evaluation: Evaluation, blobs: Mapping[Slot, Mapping[str, bytes]]
) -> None:
    """Replace the `payload` and `grading` of these slots."""
    rows = [{**_address(evaluation, slot), **values} for slot, values in blobs.items()]
    connection.execute(attempts.update().where(*_AT_SLOT), rows)


def columns(
    connection: Connection,
    evaluation: Evaluation,
    names: Iterable[str],
    masks: Mapping[str, object],
) -> Sequence[Any]:
    """Some columns of every attempt, by slot. One named in `masks` has that value throughout."""
    query = select(*masked(attempts.c, names, masks)).where(
        attempts.c.evaluation == evaluation.number
    )
    return bulk.tuples(connection, query.order_by(*_SLOT))


def any_in_cells(connection: Connection, evaluation: Evaluation, cells: Collection[int]) -> bool:
    query = select(attempts.c.item).join(items, _of_its_item(evaluation))
    query = query.where(attempts.c.evaluation == evaluation.number, items.c.cell.in_(cells))
    return connection.execute(query.limit(1)).first() is not None


def page(
    connection: Connection,
    evaluation: Evaluation,
    after: Slot,
    limit: int,
    byte_limit: int,
    *,
    with_grading: bool,
    item: int | None = None,
    cells: Collection[int] | None = None,
    outcome: str = "",
    unsolved_only: bool = False,
    may_exceed: bool = True,
) -> tuple[Sequence[Any], bool]:
    """The next attempts, as many as fit both limits but at least one, and whether more follow.

    A grading that isn't asked for isn't measured either, or a page's end would betray it.
    Unless it `may_exceed` the bytes, one attempt that does so raises Oversized.
    """
    conditions = [attempts.c.evaluation == evaluation.number]
    if item is not None:
        # As a range: SQLite would not use the index for both an equality and the cursor.
        after = max(after, (item, -1))
        conditions.append(attempts.c.item <= item)
    conditions.append(tuple_(*_SLOT) > after)
    if cells is not None:
        conditions.append(items.c.cell.in_(cells))
    if outcome:
        conditions.append(attempts.c.outcome == outcome)
    if unsolved_only:
        conditions.append(attempts.c.outcome != "solved")
    query = select(*_SLOT).join(items, _of_its_item(evaluation)).where(*conditions).order_by(*_SLOT)
    blobs = [attempts.c.payload, attempts.c.grading] if with_grading else [attempts.c.payload]

    sizes = connection.execute(query.add_columns(*map(func.length, blobs)).limit(limit + 1)).all()
    taken = total = 0
    for row in sizes[:limit]:
        total += sum(row[2:])
        if taken and total > byte_limit:
            break
        if total > byte_limit and not may_exceed:
            raise Oversized
        taken += 1
    if not taken:
        return [], False
    # Up to a slot, not a count, in case an attempt has arrived since the sizes were read.
    query = query.where(tuple_(*_SLOT) <= tuple(sizes[taken - 1][:2]))
    query = query.add_columns(items.c.cell, attempts.c.errors, attempts.c.submit_time, *blobs)
    if with_grading:
        query = query.add_columns(*(attempts.c[name] for name in COLUMNS))
    return connection.execute(query).all(), taken < len(sizes)


def outcome_counts(
    connection: Connection, evaluation: Evaluation, item: int | None, cells: Collection[int] | None
) -> dict[str, int]:
    query = select(attempts.c.outcome, func.count()).group_by(attempts.c.outcome)
    query = query.where(attempts.c.evaluation == evaluation.number)
    if item is not None:
        query = query.where(attempts.c.item == item)
    if cells is not None:
        in_set = items.c.item_set == evaluation.item_set.number
        positions = select(items.c.position).where(in_set, items.c.cell.in_(cells))
        query = query.where(attempts.c.item.in_(positions))
    return {row[0]: row[1] for row in connection.execute(query)}


def _of_its_item(evaluation: Evaluation) -> ColumnElement[bool]:
    return (items.c.item_set == evaluation.item_set.number) & (items.c.position == attempts.c.item)


def _address(evaluation: Evaluation, slot: Slot) -> dict[str, int]:
    return {"number": evaluation.number, "at_item": slot[0], "at_sample": slot[1]}
