"""What was stored in format 1 must still open whole."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support.bundles import FIXTURES, lines_of
from tests.support.service import Service, cli, play

BUNDLES = ["shared.jsonl", "seeded.jsonl", "imported.jsonl"]


@pytest.fixture
def old(tmp_path):
    with Service(str(shutil.copy(FIXTURES / "v1.sqlite", tmp_path))) as service:
        yield service.operator


@pytest.mark.parametrize("name", BUNDLES)
def test_an_old_bundle_passes_the_audit(name):
    cli("audit", FIXTURES / name)


def test_the_audit_loads_neither_grpc_nor_a_database_library():
    command = [sys.executable, "-v", "-m", "unseen", "audit", FIXTURES / "shared.jsonl"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = set(re.findall(r"^import '(\w+)", done.stderr, re.MULTILINE))
    assert "numpy" in loaded
    assert not loaded & {"grpc", "sqlalchemy", "alembic", "sqlite3", "psycopg"}


@pytest.mark.parametrize("name", BUNDLES)
def test_an_old_database_exports_what_it_did(old, tmp_path, name):
    header, *rest = lines_of(FIXTURES / name)
    old.get_evaluation(header["evaluation"]["id"]).export(tmp_path / name)
    assert lines_of(tmp_path / name)[:-1] == [header, *rest[:-1]]
    cli("audit", tmp_path / name, "--receipt", header["receipt"])


def test_an_old_database_opens_whole_and_goes_on(old):
    runs = list(old.list_evaluations())
    assert len(runs) == 4
    for run in runs:
        assert len(list(run.items())) == run.item_set.item_count
        assert len(list(run.attempts())) == run.attempt_count > 0
    live, retired = old.list_item_sets()
    assert (live.seed, len(retired.seed)) == (None, 64)
    assert [entry.standing for entry in old.leaderboard(retired).entries] == ["ranked"]
    assert len(list(old.list_fetches(retired))) == 1
    assert [key.entrant for key in old.list_keys()] == ["alice"]
    assert play(runs[0], right=0).summary().complete
