import os
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support.postgres import connected, require_driver
from tests.support.server import free_port
from tests.support.service import WRONG, Service, cli, hanoi, play, refused
from unseen.store import Database, database, migrations, schema


def one_line(*arguments):
    (line,) = cli(*arguments, status=1).output.splitlines()
    return line


def test_the_migrations_give_the_schema(db):
    with closing(Database(db)) as opened, opened.read() as connection:
        assert migrations.is_current(connection)
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert compare_metadata(context, schema.metadata) == []


def test_replicas_may_set_up_one_database_at_once(db):
    with ThreadPoolExecutor(4) as threads:
        for opened in threads.map(Database, [db] * 4):
            opened.close()


def test_a_newer_database_is_refused_and_left_alone(db):
    cli("serve", "--db", db, "--migrate-only")
    with connected(db) as connection:
        connection.exec_driver_sql("UPDATE unseen_version SET version_num = '999'")
    assert "newer version" in one_line("keys", "list", "--db", db)
    with connected(db) as connection:
        assert connection.exec_driver_sql("SELECT * FROM unseen_version").all() == [("999",)]


def test_another_program_s_database_is_refused(db):
    with connected(db) as connection:
        connection.exec_driver_sql("CREATE TABLE items (name TEXT)")
    assert "another program" in one_line("serve", "--db", db, "--migrate-only")


def test_only_its_owner_can_read_a_new_file(tmp_path):
    Database(tmp_path / "a b%s?#é.db").close()
    (made,) = tmp_path.iterdir()
    assert (made.name, stat.S_IMODE(made.stat().st_mode)) == ("a b%s?#é.db", 0o600)


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("missing/unseen.db", "No such file or directory"),
        ("notes.txt/unseen.db", "Not a directory"),
        ("notes.txt", "not a database"),
        (".", "must be a file"),
        (":memory:", "must be a file"),
        ("mysql://localhost/unseen", "postgresql://"),
        ("postgresql://u:secret@localhost:port/unseen", "can't be read"),
    ],
)
def test_a_bad_location_gets_one_line(tmp_path, monkeypatch, location, cause):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("Not a database. " * 100)
    line = one_line("serve", "--db", location, "--migrate-only")
    assert cause in line
    assert "secret" not in line
    assert Path("notes.txt").read_text() == "Not a database. " * 100


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write to any file")
def test_a_read_only_file_is_refused(tmp_path):
    (tmp_path / "unseen.db").touch(0o400)
    assert "not writable" in one_line("serve", "--db", tmp_path / "unseen.db", "--migrate-only")


def test_an_unreachable_server_is_named_without_its_password():
    require_driver()
    url = f"postgresql://user:secret@127.0.0.1:{free_port()}/unseen?password=secret"
    line = one_line("serve", "--db", url, "--migrate-only")
    assert "can't be reached" in line
    assert "secret" not in line


def test_a_locked_database_says_so_and_recovers(db, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.2)
    with Service(db) as service:
        run = hanoi(service.operator)
        item = next(iter(run.items()))
        with connected(db) as other:
            other.exec_driver_sql("UPDATE evaluations SET label = label")
            with refused("UNAVAILABLE", "DATABASE_UNAVAILABLE", "locked"):
                run.submit(item.id, 0, WRONG)
            assert service.operator.get_evaluation(run.id).attempt_count == 0
        assert run.submit(item.id, 0, WRONG).outcome == "illegal"


def test_a_damaged_file_says_so(tmp_path):
    path = tmp_path / "unseen.db"
    with Service(str(path)) as service:
        run = play(hanoi(service.operator), right=2)
    with closing(sqlite3.connect(path)) as connection:
        (page,) = connection.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = 'attempts'"
        ).fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    with Service(str(path)) as service, refused("DATA_LOSS", "DATABASE_CORRUPT", "corrupt"):
        service.operator.get_evaluation(run.id).summary()
    path.write_bytes(path.read_bytes()[: 3 * size])
    assert "corrupt" in one_line("keys", "list", "--db", path)


@pytest.mark.parametrize(
    "change", ["RENAME COLUMN token_hash TO other", "RENAME TO other"], ids=["column", "table"]
)
def test_tables_of_another_release_are_not_called_corrupt(db, change):
    Database(db).close()
    with connected(db) as connection:
        connection.exec_driver_sql(f"ALTER TABLE {schema.keys.name} {change}")
    line = one_line("keys", "list", "--db", db)
    assert "doesn't have the tables that this release expects" in line
    assert "corrupt" not in line
