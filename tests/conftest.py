import itertools
import os
import time
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from tests.support import postgres
from tests.support.evaluating import Evals
from tests.support.service import Service
from unseen import Client
from unseen.server import local_server
from unseen.supply import context

# Seeded and without deadlines, so that a run means the same on a slow machine.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_real_model(tmp_path_factory):
    """Keep tests from the developer's keys and files, and from a vendor's default address."""
    with pytest.MonkeyPatch.context() as patch:
        for vendor in ("OPENAI", "ANTHROPIC"):
            patch.delenv(f"{vendor}_API_KEY", raising=False)
            patch.setenv(f"{vendor}_BASE_URL", "none://")
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setattr("unseen.models.retrying.FIRST_PAUSE", 0.001)
        yield


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with local_server(str(tmp_path_factory.mktemp("served") / "unseen.db")) as server:
        yield server


@pytest.fixture
def evals(server):
    return Evals("--server", server.address, "--token", server.token)


@pytest.fixture
def client(server):
    with Client(server.address, server.token) as client:
        yield client


@pytest.fixture(scope="session")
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
    monkeypatch.setattr(context, "time", clock)
    return clock


@pytest.fixture(scope="session")
def private_lexicon():
    """Every three-letter string over six letters, so that any small grid can be filled."""
    words = map("".join, itertools.product("ABCDEF", repeat=3))
    return [[word, f"Private clue {number}"] for number, word in enumerate(words)]
