"""The manual's commands work, and its tables say what the code does."""

import re
import shutil
import sys
from os import environ, pathsep
from pathlib import Path

import pytest

from tests.support.pages import ROOT, blocks, shell
from tests.support.service import Service
from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import CODES

PAGE = (ROOT / "docs" / "service.md").read_text()


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not installed")
def test_grpcurl_runs_an_evaluation(service, tmp_path):
    script = "\n".join(blocks("service.md", "sh", {"127.0.0.1:50051": service.address}))
    output = shell(script, tmp_path)
    assert re.findall(r'"outcome": "(\w+)"', output) == ["solved", "illegal", "solved"]
    for expected in ('"prompt": "', '"receipt": "sha256:', '"accuracy": 0.5', '"SERVING"'):
        assert expected in output
    # The page names fields as grpcurl prints them, which is not in camel case.
    assert '"instance_json": "' in output


def test_a_leaderboard_round_runs(tmp_path, monkeypatch):
    with Service(str(tmp_path / "board.db")) as service:
        script = "\n".join(blocks("leaderboard.md", "sh", {"127.0.0.1:50051": service.address}))
        path = pathsep.join([str(Path(sys.executable).parent), environ["PATH"]])
        output = shell(script, tmp_path, environ | {"PATH": path})
    assert re.search(r"alice.*unverified", output)
    assert "Audit passed" in output
    assert output.count("Round 1") >= 3
    monkeypatch.chdir(tmp_path)
    (check,) = blocks("leaderboard.md", "python")
    exec(check, {})


def test_the_reasons_are_listed():
    listed = dict(re.findall(r"^\| `([A-Z_]+)` \| `([A-Z_]+)` \|", PAGE, re.MULTILINE))
    assert listed == CODES


def test_the_limits_are_listed():
    listed = dict(re.findall(r"^\| `([a-z_]+)` \| ([0-9,]+) \|", PAGE, re.MULTILINE))
    assert listed == {field.name: f"{value:,}" for field, value in LIMITS.ListFields()}
