import itertools
import os
import time
from types import SimpleNamespace

import pytest

from tests.support import postgres
from tests.support.service import Service
from unseen.service import calls


@pytest.fixture(scope="package")
def postgres_url():
    if url := os.environ.get("UNSEEN_TEST_POSTGRES"):
        yield url
    else:
        with postgres.Cluster() as cluster:
            yield cluster.url


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    if request.param == "sqlite":
        yield str(tmp_path / "unseen.db")
    else:
        with postgres.empty_schema(request.getfixturevalue("postgres_url")) as url:
            yield url


@pytest.fixture
def service(db):
    with Service(db) as running:
        yield running


@pytest.fixture
def operator(service):
    return service.operator


@pytest.fixture
def clock(monkeypatch):
    """Add to `clock.days` to move the service's time on."""
    clock = SimpleNamespace(days=0)
    clock.time_ns = lambda: time.time_ns() + int(clock.days * 86_400e9)
    monkeypatch.setattr(calls, "time", clock)
    return clock


@pytest.fixture(scope="session")
def private_lexicon():
    """Every three-letter string over six letters, so that any small grid can be filled."""
    words = map("".join, itertools.product("ABCDEF", repeat=3))
    return [[word, f"Private clue {number}"] for number, word in enumerate(words)]
