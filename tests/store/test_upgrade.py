"""The upgrade from database format 1."""

import itertools
import multiprocessing
import signal

import pytest
import sqlalchemy

from tests.support import upgrades
from tests.support.postgres import connected
from tests.support.service import cli
from unseen.store import Database


def test_an_upgrade_killed_at_any_statement_loses_nothing_and_runs_again(db, tmp_path):
    upgrades.restore(db, scratch=tmp_path / "scratch")
    before = upgrades.dump(db)
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["unseen.store", "alembic.command", "tests.support.upgrades"])
    for changes in itertools.count(1):
        upgrading = processes.Process(target=upgrades.upgrade_until_killed, args=(db, changes))
        upgrading.start()
        upgrading.join()
        if upgrading.exitcode == 0:
            break
        assert upgrading.exitcode == -signal.SIGKILL
        assert upgrades.dump(db) == before
    assert changes > 5

    cli("serve", "--db", db, "--migrate-only")
    after = upgrades.dump(db)
    assert after.pop("unseen_version") != before.pop("unseen_version")
    for row in after["item_sets"]:
        row["request_digest"] = row["request_hash"]
    assert upgrades.holds(after, before)


def test_a_server_of_format_1_that_was_left_running_can_read_no_set(db, tmp_path):
    upgrades.restore(db, scratch=tmp_path / "scratch")
    with connected(db) as connection:
        its_query = sqlalchemy.Table(
            "item_sets", sqlalchemy.MetaData(), autoload_with=connection
        ).select()
    Database(db).close()
    with (
        pytest.raises(sqlalchemy.exc.DBAPIError, match="request_digest"),
        connected(db) as connection,
    ):
        connection.execute(its_query)
