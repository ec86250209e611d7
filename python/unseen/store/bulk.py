"""Statements over many rows, sent straight to the driver.

SQLAlchemy's handling of each value costs more than the database's, and Python's sqlite3 gives up
the GIL for every row of an `executemany`, which is slow to win back on a busy server.
"""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, CursorResult, Executable, Table

_ROWS_A_STATEMENT = 100


def insert(
    connection: Connection, table: Table, names: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> None:
    """Insert rows of plain values, in the order of `names`."""
    if not rows:
        return
    head = f"INSERT INTO {table.name} ({', '.join(names)}) VALUES "
    row = _placeholders(connection, len(names))
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql(head + row, rows)
        return
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[start : start + _ROWS_A_STATEMENT]
        connection.exec_driver_sql(head + ",".join([row] * len(some)), tuple(chain(*some)))


def select_among(
    connection: Connection, query: str, values: Collection[int]
) -> list[tuple[Any, ...]]:
    """The rows of a query that ends in IN, for these values."""
    if not values:
        return []
    among = _placeholders(connection, len(values))
    return _fetched(connection.exec_driver_sql(f"{query} {among}", tuple(values)))


def tuples(connection: Connection, query: Executable) -> list[tuple[Any, ...]]:
    """The rows as the driver gives them, so not for booleans or JSON, which SQLite lacks."""
    return _fetched(connection.execute(query))


def _fetched(result: CursorResult[Any]) -> list[tuple[Any, ...]]:
    with result:
        return list(result.cursor.fetchall())


def _placeholders(connection: Connection, count: int) -> str:
    mark = "?" if connection.dialect.name == "sqlite" else "%s"
    return f"({','.join([mark] * count)})"
