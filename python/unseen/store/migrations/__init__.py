"""Alembic migrations. An older database is upgraded in one transaction; a newer one is refused."""

from pathlib import Path

import sqlalchemy as sql

from unseen.store.failures import StoreError
from unseen.store.schema import REVISION, VERSION_TABLE, metadata

_ADVISORY_LOCK = int.from_bytes(b"unseen")


def is_current(connection: sql.Connection) -> bool:
    return _revision(connection) == REVISION


def upgrade(connection: sql.Connection, where: str) -> None:
    """Apply what is missing, inside the caller's transaction. Racing replicas take turns."""
    # Alembic is slow to import, and only a first start needs it.
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    if connection.dialect.name == "postgresql":
        connection.execute(sql.select(sql.func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    revision = _revision(connection)
    if revision is None and _belongs_to_another_program(connection):
        raise StoreError("unusable", "holds another program's tables", where)
    if revision is not None and revision not in known:
        raise StoreError("unusable", "was written by a newer version: upgrade unseen", where)
    command.upgrade(config, "head")


def _revision(connection: sql.Connection) -> str | None:
    if not sql.inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()


def _belongs_to_another_program(connection: sql.Connection) -> bool:
    tables = set(sql.inspect(connection).get_table_names())
    # Programs may share a PostgreSQL schema, as long as no name clashes.
    return bool(tables if connection.dialect.name == "sqlite" else tables & set(metadata.tables))
