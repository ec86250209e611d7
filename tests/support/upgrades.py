"""What releases stored, and ways to play another release."""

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
FORMAT_2 = FIXTURES / "format-2"
ONLY_LATER = "<think>"
"""Before a right reply, this makes one that only `later_grader` passes."""


def restore(db, fixture=RELEASED / "season.sqlite", *, scratch):
    """Fill `db` with a fixture's rows, in the database format that the fixture has."""
    if "://" not in db:
        shutil.copy(fixture, db)
        return
    with connected(str(shutil.copy(fixture, scratch))) as source, connected(db) as target:
        config = Config(attributes={"connection": target})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, source.exec_driver_sql("SELECT * FROM unseen_version").scalar())
        for table in _tables(source):
            if table.name != "unseen_version" and (rows := source.execute(table.select()).all()):
                for column in table.c:
                    if isinstance(column.type, sqlalchemy.JSON):
                        column.type.none_as_null = True
                target.execute(table.insert(), [row._asdict() for row in rows])
                if "number" in table.c:
                    counter = f"pg_get_serial_sequence('{table.name}', 'number')"
                    target.exec_driver_sql(f"SELECT setval({counter}, {len(rows)})")


def turn_back(clock, db):
    """To a time when the open runs in `db` have not run out."""
    made = max(row["create_time"] for row in dump(db)["evaluations"])
    clock.days = (made * 1000 - clock.time_ns()) / 86_400e9 + 0.01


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


def statements(operator):
    """All that a service says of its database which no later release may say otherwise.

    That leaves out what follows the grader: an open run's verdicts, and a live board's scores. It
    also leaves out a finalised run's texts, which the bundles hold.
    """
    runs, sets = list(operator.list_evaluations()), list(operator.list_item_sets())
    retired = [each for each in sets if each.retire_time]
    return {
        "evaluations": {run.id: _of_run(run) for run in runs},
        "sets": [each.to_dict() for each in sets],
        "fetches": {s.id: [each.to_dict() for each in operator.list_fetches(s)] for s in retired},
        "leaderboards": [operator.leaderboard(each).to_dict() for each in retired],
        "season": operator.season(retired, include_unverified=True).to_dict(),
        "keys": [key.to_dict() for key in operator.list_keys()],
    }


def _of_run(run):
    found = {
        "evaluation": run.to_dict(),
        "items": [
            [item.fingerprint, item.answer_key and item.answer_key.planted_plan]
            for item in run.items(with_plans=True)
        ],
        "attempts": [each.to_dict() for each in run.attempts(omit_text=bool(run.receipt))],
    }
    if run.receipt:
        return found | {"summary": run.summary().to_dict()}
    del found["evaluation"]["graders"]
    return found | {"attempts": [each["attempt"] for each in found["attempts"]]}


def changes(now, said, path=""):
    """Where `now` lacks a value of `said`. It may add keys."""
    if isinstance(said, dict) and isinstance(now, dict):
        for key, value in said.items():
            yield from changes(now.get(key, ...), value, f"{path}.{key}")
    elif isinstance(said, list) and isinstance(now, list) and len(now) == len(said):
        for index, pair in enumerate(zip(now, said, strict=True)):
            yield from changes(*pair, f"{path}[{index}]")
    elif now != said:
        yield f"{path} was {said!r:.200}, and is {now!r:.200}"


def holds(now, said):
    return not any(changes(now, said))
