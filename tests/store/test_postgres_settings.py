"""The store relies on no default of the database's, and on no state of a session."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.postgres import Cluster, connected, pgbouncer
from tests.support.service import WRONG, Service, hanoi
from unseen.store import Database, database

SETTINGS = ("transaction_isolation", "lock_timeout", "idle_in_transaction_session_timeout")


@pytest.fixture(scope="module")
def pooled():
    with Cluster() as cluster:
        with connected(cluster.url) as connection:
            connection.exec_driver_sql(
                "ALTER DATABASE postgres SET default_transaction_isolation = 'repeatable read'"
            )
        with pgbouncer(cluster.url) as url:
            yield url


def settings(connection):
    return [connection.exec_driver_sql(f"SHOW {name}").scalar() for name in SETTINGS]


def test_each_transaction_has_our_settings_and_leaves_none_behind(pooled):
    ours = ["read committed", f"{database.LOCK_WAIT_SECONDS}s", "1min"]
    with closing(Database(pooled)) as opened, opened.write() as one, opened.read() as other:
        assert settings(one) == settings(other) == ours
    with connected(pooled) as stranger:
        assert settings(stranger) == ["repeatable read", "0", "0"]


def test_evaluations_run_together_behind_pgbouncer(pooled):
    with Service(pooled) as service, ThreadPoolExecutor(4) as threads:

        def evaluate(number):
            run = hanoi(service.operator, model=f"m{number}", items=10)
            run.submit_many([(item.id, 0, WRONG) for item in run.items()])
            run.finalize()
            return sum(run.summary().to_dict()["points"][0]["outcomes"].values()), run.attempt_count

        assert list(threads.map(evaluate, range(12))) == [(10, 10)] * 12
