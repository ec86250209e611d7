import pytest

from tests.support.evaluating import Evals


@pytest.fixture
def local(tmp_path):
    """With a database of its own, which is made only if a command gets that far."""
    return Evals("--db", tmp_path / "unseen.db")
