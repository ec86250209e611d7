import pytest

from tests.support.plugins import Sums, installed


@pytest.fixture
def sums():
    with installed(sums=(puzzle := Sums())):
        yield puzzle


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "unseen.db")
