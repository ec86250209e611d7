"""The manual's commands work, and its tables say what the code does."""

import re
import shutil

import pytest

from tests.support.following import follow, follow_text
from tests.support.pages import read
from tests.support.service import cli
from tests.support.web import fetch, with_http
from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import CODES

PAGE = read("service.md")
# Ranks, scores and skipped items depend on a secret seed, so they differ in every run.
BY_CHANCE = re.compile(r"^ +\d+ +[\d-]+  simulated.*|^Skipped indices.*|(rank \d, )?\d+%", re.M)


def follow_loosely(text, folder):
    return follow_text(BY_CHANCE.sub("...", text), folder)


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not installed")
@pytest.mark.parametrize("page", ["service.md", "server.md"])
def test_grpcurl_gets_what_the_page_shows(page, service, tmp_path):
    assert any(follow(page, tmp_path, {"127.0.0.1:50051": service.address}))


def test_the_leaderboard_guide(tmp_path):
    with with_http(tmp_path / "unseen.db", public=True) as service:
        guide = read("guides/leaderboard.md", {"127.0.0.1:50051": service.address})
        *_, season = follow_loosely(guide, tmp_path)
        assert "simulated:0.04" in fetch(service.http, "/season").text
    scores = re.findall(r"(simulated:\S+) .*? (\d+%|-) +(\d+%|-)$", season, re.MULTILINE)
    assert {model: (first != "-", second != "-") for model, first, second in scores} == {
        "simulated:0.01": (True, False),
        "simulated:0.08": (True, False),
        "simulated:0.2": (True, True),
        "simulated:0.04": (False, True),
    }


def test_the_pages_behind_the_leaderboard_guide(tmp_path):
    pages = ["keys.md", "audit.md", "bundle-format.md", "upgrading.md"]
    follow_loosely("".join(map(read, pages)), tmp_path)
    assert "alice" in cli("keys", "list", "--db", tmp_path / "backup.db").output


def test_the_reasons_are_listed():
    listed = dict(re.findall(r"^\| `([A-Z_]+)` \| `([A-Z_]+)` \|", PAGE, re.MULTILINE))
    assert listed == CODES


def test_the_limits_are_listed():
    listed = dict(re.findall(r"^\| `([a-z_]+)` \| ([0-9,]+) \|", PAGE, re.MULTILINE))
    assert listed == {field.name: f"{value:,}" for field, value in LIMITS.ListFields()}
