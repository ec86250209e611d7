"""What the first release stored, and ways to play another release."""

import itertools
import json
import os
import shutil
import signal
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
import sqlalchemy
from alembic import command
from alembic.config import Config

from tests.support.bundles import FIXTURES
from tests.support.postgres import connected
from unseen import _catalog
from unseen.evidence import grading
from unseen.store import Database, migrations

RELEASED = FIXTURES / "b94a882"
SAID = json.loads((RELEASED / "said.json").read_text())
ONLY_LATER = "<think>"
"""Before a right reply, this makes one that only `later_grader` passes."""


def restore(db, fixture=RELEASED / "season.sqlite", *, scratch):
    """Fill `db` with a fixture's rows, in database format 1."""
    if "://" not in db:
        shutil.copy(fixture, db)
        return
    with connected(str(shutil.copy(fixture, scratch))) as source, connected(db) as target:
        config = Config(attributes={"connection": target})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, "1")
        for table in _tables(source):
            if table.name != "unseen_version" and (rows := source.execute(table.select()).all()):
                target.execute(table.insert(), [row._asdict() for row in rows])
                if "number" in table.c:
                    counter = f"pg_get_serial_sequence('{table.name}', 'number')"
                    target.exec_driver_sql(f"SELECT setval({counter}, {len(rows)})")


def upgrade_until_killed(db, changes):
    """Dies after that many statements that change the database."""
    counted = itertools.count(1)

    @sqlalchemy.event.listens_for(sqlalchemy.Engine, "after_cursor_execute")
    def count(_connection, _cursor, statement, *_):
        changing = statement.split()[0] in ("ALTER", "CREATE", "UPDATE", "INSERT", "DROP")
        if changing and next(counted) == changes:
            os.kill(os.getpid(), signal.SIGKILL)

    Database(db).close()


def dump(db):
    """Every row of every table."""
    with connected(db) as connection:
        return {
            table.name: sorted(
                (row._asdict() for row in connection.execute(table.select())), key=repr
            )
            for table in _tables(connection)
        }


def _tables(connection):
    found = sqlalchemy.MetaData()
    found.reflect(connection)
    return found.sorted_tables


@contextmanager
def later_grader(puzzle="hanoi", by=1):
    """Play a later release, whose grader of one puzzle overlooks ONLY_LATER."""
    entry, verify = _catalog.by_name()[puzzle], grading.verify

    def lenient(items, attempts, markers):
        read = [type(each)(reply=each.reply.replace(ONLY_LATER, "")) for each in attempts]
        return verify(items, read, markers)

    with pytest.MonkeyPatch.context() as patch:
        later = replace(entry, grader_version=entry.grader_version + by)
        patch.setitem(_catalog.by_name(), puzzle, later)
        patch.setattr(grading, "verify", lenient)
        yield later.grader_version


def holds(now, said):
    """Whether `now` has every value of `said`, whatever keys it adds."""
    if isinstance(said, dict):
        return all(key in now and holds(now[key], value) for key, value in said.items())
    if isinstance(said, list):
        return len(now) == len(said) and all(map(holds, now, said))
    return now == said
