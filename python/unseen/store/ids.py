"""Finds ids by how they start."""

import re

from sqlalchemy import ColumnElement, Connection, Table, or_, select

from unseen.store import evaluations, schema

_TABLES = {"ev": schema.evaluations, "set": schema.item_sets, "key": schema.keys}
# Other text, such as NUL or a wildcard, must not reach the database.
_START = re.compile(r"[a-z0-9-]{1,16}")


def starting(
    connection: Connection, tag: str, start: str, entrant: str | None, limit: int, *, reader: bool
) -> list[str]:
    """Ids such as `TAG-0123abcd` that begin with `start`, before or after the tag.

    With an `entrant`, only those that are its own or shared. A `reader` owns nothing.
    """
    if not _START.fullmatch(start):
        return []
    table = _TABLES[tag]
    query = select(table.c.id).where(
        or_(table.c.id.startswith(start), table.c.id.startswith(f"{tag}-{start}"))
    )
    if reader:
        its_set = schema.item_sets.c.number == schema.evaluations.c.item_set
        query = query.where(its_set & evaluations.LISTED if tag == "ev" else table.c.shared)
    elif entrant is not None:
        query = query.where(_open_to(table, entrant))
    return list(connection.execute(query.order_by(table.c.id).limit(limit)).scalars())


def _open_to(table: Table, entrant: str) -> ColumnElement[bool]:
    if table is schema.item_sets:
        return (table.c.owner == entrant) | table.c.shared
    return evaluations.readable_by(entrant)
