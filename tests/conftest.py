import pytest
from hypothesis import HealthCheck, settings

from tests.support.evaluating import Evals
from unseen import Client
from unseen.service import local_server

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
        patch.setattr("unseen.models.patient.FIRST_PAUSE", 0.001)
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
