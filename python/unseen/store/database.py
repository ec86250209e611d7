"""Opens a database, brings its schema up to date, and hands out transactions."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy import Connection, event, exc

from unseen._extras import require
from unseen._types import InputError
from unseen.store import keys, migrations
from unseen.store.failures import StoreError, explain

LOCK_WAIT_SECONDS = 10

_SQLITE_SETUP = (
    # An acknowledged attempt must outlast a power cut too, not only a crash.
    "PRAGMA synchronous = FULL",
    "PRAGMA foreign_keys = ON",
    # Fingerprints are random, so in a large ledger each new one dirties a page of its own. Keep
    # those in memory until the commit, and copy the log back less often.
    "PRAGMA cache_size = -8000",
    "PRAGMA wal_autocheckpoint = 10000",
    "PRAGMA journal_size_limit = 67108864",
)
# For each transaction, since a pooler such as PgBouncer may give each one another session.
_POSTGRES_SETUP = (
    "SET LOCAL lock_timeout = '{lock_wait}s';"
    # A replica that freezes inside a transaction must not hold its locks for good.
    "SET LOCAL idle_in_transaction_session_timeout = '60s'"
)


class Database:
    """A SQLite file, made if it is missing, or a PostgreSQL URL. Threads may share it."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        url = _url(os.fspath(location))
        self._sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database if self._sqlite else url.set("postgresql", query={}))
        """Where it is, without a password."""
        if self._sqlite:
            _prepare_file(Path(self.name))
        self._engine = _engine(url, self._sqlite)
        # Apart, so that neither a busy pool nor an earlier check that hangs holds up a check.
        self._checks = _engine(url, self._sqlite, pool_size=1, max_overflow=-1)
        self._writer = threading.Lock()
        try:
            self._upgrade()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()
        self._checks.dispose()

    def answers(self) -> bool:
        """Whether a table can be read. On a frozen server this may never return."""
        try:
            with self._checks.connect() as connection:
                keys.ever_made(connection)
        except (exc.SQLAlchemyError, sqlite3.Error):
            return False
        return True

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                if not self._sqlite:
                    connection.exec_driver_sql(_POSTGRES_SETUP.format(lock_wait=LOCK_WAIT_SECONDS))
                yield connection
        except exc.SQLAlchemyError as error:
            raise explain(error, self.name) from None
        # From what `bulk` does straight on the driver.
        except sqlite3.Error as error:
            wrapped = exc.DBAPIError.instance(None, None, error, sqlite3.Error)
            raise explain(wrapped, self.name) from None

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction, committed on the way out. Rows read `for_update` stay as they are."""
        with self._turn(), self.read() as connection:
            if self._sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Queue our own writers: SQLite would have them poll, and starve the unlucky ones."""
        if not self._sqlite:
            yield
            return
        if not self._writer.acquire(timeout=2 * LOCK_WAIT_SECONDS):
            raise StoreError("unavailable", "is locked, or too busy", self.name)
        try:
            yield
        finally:
            self._writer.release()

    def _upgrade(self) -> None:
        with self.read() as connection:
            if migrations.is_current(connection):
                return
        with self.write() as connection:
            migrations.upgrade(connection, self.name)


def _url(location: str) -> sql.URL:
    if "://" not in location:
        return sql.URL.create("sqlite", database=os.path.expanduser(location))
    try:
        url = sql.make_url(location)
    except (exc.ArgumentError, ValueError):
        raise InputError("the database URL can't be read") from None
    if url.drivername == "sqlite":
        return _url(url.database or "")
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError(f"the database must be a path or postgresql://, not {url.drivername}://")
    require("postgres", "psycopg")
    return url.set(drivername="postgresql+psycopg")


def _prepare_file(path: Path) -> None:
    if str(path) in (".", ":memory:") or path.is_dir():
        raise InputError(f"the database must be a file, which {str(path)!r} is not")
    try:
        # Only its owner may read it, as it holds the seeds and solutions of live sets.
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        if not os.access(path, os.W_OK):
            raise StoreError("unusable", "is not writable", str(path)) from None
    except OSError as error:
        raise StoreError("unusable", "can't be created", str(path), str(error.strerror)) from None


def _engine(url: sql.URL, sqlite: bool, pool_size: int = 8, max_overflow: int = 16) -> sql.Engine:
    pooled = partial(
        sql.create_engine,
        url,
        hide_parameters=True,
        pool_use_lifo=True,
        pool_size=pool_size,
        max_overflow=max_overflow,
    )
    if not sqlite:
        return pooled(
            # A prepared statement belongs to a session too.
            connect_args={"connect_timeout": 5, "prepare_threshold": None, **url.query},
            # Whatever the database's default is: a read after a lock must see what the lock's last
            # holder wrote, or a quota could be spent twice.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
        )
    # With no isolation level, Python's sqlite3 leaves it to `write` to begin transactions.
    engine = pooled(connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def set_up(connection: sqlite3.Connection, _record: object) -> None:
        for statement in _SQLITE_SETUP:
            connection.execute(statement)
        _use_write_ahead_log(connection)
        connection.commit()

    return engine


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Lets readers go on during a write. SQLite doesn't wait for a racing process to switch."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
