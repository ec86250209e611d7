"""The summaries that finalised evaluations have given. Each is written once."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from unseen.store.schema import summaries


class Key(NamedTuple):
    evaluation: int
    graders: str
    in_outline: bool
    """It is the view from before the seal lifts."""


class Kept(NamedTuple):
    layout: str
    """Tells whether summaries have gained keys since."""
    summary: str


def find(connection: Connection, key: Key) -> Kept | None:
    query = select(summaries.c.layout, summaries.c.summary).filter_by(**key._asdict())
    row = connection.execute(query).first()
    return Kept(*row) if row else None


def add(connection: Connection, key: Key, kept: Kept) -> None:
    """One that is there raises Conflict."""
    connection.execute(summaries.insert(), key._asdict() | kept._asdict())
