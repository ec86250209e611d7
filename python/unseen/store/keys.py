"""API keys, and what each has been charged."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import BigInteger, Column, Connection, bindparam, case, func, select

from unseen.store.bulk import Prepared
from unseen.store.schema import charges, keys


class Key(NamedTuple):
    number: int
    id: str
    token_hash: str
    entrant: str
    operator: bool
    daily_items: int | None
    create_time: int
    revoke_time: int | None
    calls_per_minute: int | None = None
    """Null for its role's default, as is `daily_bytes`."""
    daily_bytes: int | None = None
    calls_paid_until: int = 0
    """When its allowance will be whole again, as is `bytes_paid_until`."""
    bytes_paid_until: int = 0
    reader: bool | None = None


class Charge(NamedTuple):
    puzzle: str
    level: int
    asked: int
    claimed: int
    """How many of the items were new to the ledger."""


def _spending(allowance: Column[int]) -> Prepared:
    time = bindparam("time", type_=BigInteger)
    later = case((allowance > time, allowance), else_=time) + bindparam("cost", type_=BigInteger)
    change = keys.update().where(keys.c.number == bindparam("this")).values({allowance: later})
    return Prepared(change.returning(allowance))


_BY_HASH = Prepared(select(keys).where(keys.c.token_hash == bindparam("token_hash")))
_ANY = Prepared(select(keys.c.number).limit(1))
_SPEND = {name: _spending(keys.c[name]) for name in ("calls_paid_until", "bytes_paid_until")}


def add(connection: Connection, key: Key) -> None:
    connection.execute(keys.insert(), {k: v for k, v in key._asdict().items() if k != "number"})


def by_hash(connection: Connection, token_hash: str) -> Key | None:
    row = _BY_HASH.row(connection, token_hash=token_hash)
    return Key(*row) if row else None


def by_id(connection: Connection, key_id: str) -> Key | None:
    row = connection.execute(select(keys).where(keys.c.id == key_id)).first()
    return Key(*row) if row else None


def ever_made(connection: Connection) -> bool:
    return _ANY.row(connection) is not None


def any_active(connection: Connection) -> bool:
    query = select(keys.c.number).filter_by(revoke_time=None).limit(1)
    return connection.execute(query).first() is not None


def page(connection: Connection, after: int, limit: int) -> list[Key]:
    query = select(keys).where(keys.c.number > after).order_by(keys.c.number).limit(limit)
    return [Key(*row) for row in connection.execute(query)]


def revoke(connection: Connection, key_id: str, time: int) -> Key | None:
    change = keys.update().where(keys.c.id == key_id).returning(keys)
    first_time = func.coalesce(keys.c.revoke_time, time)
    row = connection.execute(change.values(revoke_time=first_time)).first()
    return Key._make(row) if row else None


def lock(connection: Connection, key: Key) -> None:
    connection.execute(select(keys.c.number).where(keys.c.number == key.number).with_for_update())


def charge(connection: Connection, key: Key, time: int, costs: Sequence[Charge]) -> None:
    rows = [{"key": key.number, "time": time, **cost._asdict()} for cost in costs]
    connection.execute(charges.insert(), rows)


def spend(
    connection: Connection,
    key: Key,
    allowance: Literal["calls_paid_until", "bytes_paid_until"],
    time: int,
    cost: int,
) -> int:
    """Put off by `cost` the time at which the allowance is whole again, and return that time."""
    row = _SPEND[allowance].row(connection, this=key.number, time=time, cost=cost)
    assert row is not None
    return int(row[0])


def charges_since(connection: Connection, key: Key, time: int) -> Sequence[tuple[int, int]]:
    """The time of each charge and the items that it asked for, oldest first."""
    query = select(charges.c.time, charges.c.asked).where(
        charges.c.key == key.number, charges.c.time > time
    )
    return [(row[0], row[1]) for row in connection.execute(query.order_by(charges.c.time))]


def asked_since(connection: Connection, key: Key, time: int) -> int:
    query = select(func.sum(charges.c.asked)).where(
        charges.c.key == key.number, charges.c.time > time
    )
    return connection.execute(query).scalar() or 0


def claimed(connection: Connection, key: Key) -> dict[tuple[str, int], int]:
    """By puzzle and level, the new items that the key has ever taken."""
    level = (charges.c.puzzle, charges.c.level)
    query = select(*level, func.sum(charges.c.claimed)).where(charges.c.key == key.number)
    return {(row[0], row[1]): row[2] for row in connection.execute(query.group_by(*level))}
