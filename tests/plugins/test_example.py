"""The example package and the guide work as written."""

import os
import sys

from tests.support.following import follow
from tests.support.pages import ROOT, blocks
from tests.support.plugins import declare
from tests.support.service import cli

GUIDE = "guides/add-a-puzzle.md"


def test_the_guide(tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    # pip would leave the plug-ins in the environment that every other test uses.
    installer = f"{sys.executable} {ROOT / 'tests/support/plugins.py'} {site}"
    environment = {"PYTHONPATH": os.pathsep.join([str(site), *sys.path])}
    printed = follow(GUIDE, tmp_path, {"pip install": installer}, environment)
    assert "".join(printed).count("  ok  ") == 2 * 9


def test_items_that_differ_between_processes_are_noticed(tmp_path, monkeypatch):
    source = blocks(GUIDE, "python")[0].replace("range(4, 31)", "range(4, 6)")
    salted = source.replace("range(100, 1000)", 'range(hash("salt") % 10**9, 10**10)')
    (tmp_path / "salted.py").write_text(salted)
    declare(tmp_path, subsets="salted:puzzle")
    monkeypatch.syspath_prepend(tmp_path)
    assert "in another process: they differ" in cli("check-plugin", "subsets", status=1).output
