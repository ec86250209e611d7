"""A PostgreSQL cluster of a test's own, from the installed binaries."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import pytest
import sqlalchemy

from tests.support.server import free_port, listens


def require_driver():
    if find_spec("psycopg") is None:
        pytest.skip("psycopg is not installed")


class Cluster:
    """Skips the test where PostgreSQL isn't installed."""

    def __init__(self):
        require_driver()
        # Debian keeps the server's programs off the PATH.
        found = shutil.which("initdb") or max(
            Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
        )
        if found is None:
            pytest.skip("PostgreSQL is not installed")
        self._bin = Path(found).resolve().parent
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="unseen-postgres-"))
        self._port = free_port()
        self.url = f"postgresql://unseen@127.0.0.1:{self._port}/postgres"

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k '' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", "log", "--options", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode", "immediate")

    @contextmanager
    def frozen(self):
        """Stop this cluster's processes, so that it neither answers nor refuses."""
        server = int((self._folder / "data" / "postmaster.pid").read_text().split()[0])
        os.kill(server, signal.SIGSTOP)
        children = []
        try:
            for stat in Path("/proc").glob("[0-9]*/stat"):
                with suppress(OSError):
                    if int(stat.read_text().rpartition(")")[2].split()[1]) == server:
                        children.append(int(stat.parent.name))
                        os.kill(children[-1], signal.SIGSTOP)
            yield
        finally:
            for process in [*children, server]:
                with suppress(ProcessLookupError):
                    os.kill(process, signal.SIGCONT)

    def __enter__(self):
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(
            "initdb", "--username=unseen", "--auth=trust", "--no-sync", "--no-locale", "-EUTF8"
        )
        self.start()
        return self

    def __exit__(self, *exception):
        if (self._folder / "data" / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self._bin / program, "--pgdata", "data", *arguments]
        done = subprocess.run(
            command, cwd=self._folder, user=self._user, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def connected(db):
    """A connection of the test's own, to a SQLite path or a PostgreSQL URL."""
    url = sqlalchemy.make_url(db if "://" in db else f"sqlite:///{db}")
    if url.drivername != "sqlite":
        url = url.set(drivername="postgresql+psycopg")
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as connection:
        yield connection


@contextmanager
def empty_schema(url):
    """A URL under which the server looks like an empty database."""
    name = f"test_{uuid.uuid4().hex}"
    with connected(url) as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {name}")
    try:
        inside = sqlalchemy.make_url(url).update_query_dict({"options": f"-csearch_path={name}"})
        yield inside.render_as_string(hide_password=False)
    finally:
        with connected(url) as connection:
            connection.exec_driver_sql(f"DROP SCHEMA {name} CASCADE")


@contextmanager
def pgbouncer(url):
    """A URL that reaches `url` through PgBouncer, where all clients take turns on two sessions."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        pytest.skip("PgBouncer is not installed")
    target, port = sqlalchemy.make_url(url), free_port()
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        (settings := Path(folder, "pgbouncer.ini")).write_text(
            f"[databases]\n* = host={target.host} port={target.port} user={target.username}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n"
        )
        user = "nobody" if os.geteuid() == 0 else None
        with subprocess.Popen([program, "--quiet", settings], user=user) as process:
            try:
                while not listens(port):
                    assert process.poll() is None
                    time.sleep(0.02)
                yield target.set(port=port).render_as_string()
            finally:
                process.kill()
