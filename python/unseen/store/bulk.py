"""Statements that run often or over many rows, sent straight to the driver.

SQLAlchemy's handling of a statement, and of each value, costs more than SQLite's. And Python's
sqlite3 gives up the GIL for every row of an `executemany`, which is slow to win back on a busy
server.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, CursorResult, Executable, Select, Table, Update
from sqlalchemy.dialects import sqlite

_ROWS_A_STATEMENT = 100
_SQLITE = sqlite.dialect(paramstyle="named")


class Prepared:
    """A statement that most calls run. It takes text and numbers, and gives at most one row."""

    def __init__(self, statement: Select[Any] | Update) -> None:
        self._statement = statement
        compiled = statement.compile(dialect=_SQLITE)
        self._text, self._constants = str(compiled), dict(compiled.params)
        kinds = (column.type.dialect_impl(_SQLITE) for column in statement.exported_columns)
        readers = (kind.result_processor(_SQLITE, None) for kind in kinds)
        self._readers = [(at, reader) for at, reader in enumerate(readers) if reader]

    def row(self, connection: Connection, **values: object) -> Sequence[Any] | None:
        if connection.dialect.name != "sqlite":
            return connection.execute(self._statement, values).first()
        if not (rows := _on_sqlite(connection, self._text, self._constants | values)):
            return None
        row = list(rows[0])
        for at, reader in self._readers:
            row[at] = reader(row[at])
        return row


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
        _on_sqlite(connection, head + ",".join([row] * len(some)), tuple(chain(*some)))


def select_among(
    connection: Connection, query: str, values: Collection[int]
) -> list[tuple[Any, ...]]:
    """The rows of a query that ends in IN, for these values."""
    if not values:
        return []
    query += _placeholders(connection, len(values))
    if connection.dialect.name == "sqlite":
        return _on_sqlite(connection, query, tuple(values))
    return _fetched(connection.exec_driver_sql(query, tuple(values)))


def tuples(connection: Connection, query: Executable) -> list[tuple[Any, ...]]:
    """The rows as the driver gives them, so not for booleans or JSON, which SQLite lacks."""
    return _fetched(connection.execute(query))


def _on_sqlite(
    connection: Connection, text: str, values: Sequence[object] | Mapping[str, object]
) -> list[tuple[Any, ...]]:
    driver: Any = connection.connection.driver_connection
    return list(driver.execute(text, values).fetchall())


def _fetched(result: CursorResult[Any]) -> list[tuple[Any, ...]]:
    with result:
        return list(result.cursor.fetchall())


def _placeholders(connection: Connection, count: int) -> str:
    mark = "?" if connection.dialect.name == "sqlite" else "%s"
    return f"({','.join([mark] * count)})"
