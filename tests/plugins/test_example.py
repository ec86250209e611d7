"""The example package and the guide work as written."""

import os
import sys
import tomllib
from pathlib import Path

from tests.support.pages import ROOT, blocks, shell
from tests.support.plugins import declare
from tests.support.service import cli


def test_the_example_package(tmp_path):
    package = ROOT / "examples" / "plugin"
    project = tomllib.loads((package / "pyproject.toml").read_text())["project"]
    declare(tmp_path, **project["entry-points"]["unseen.puzzles"])
    environment = os.environ | {
        "PATH": os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)]),
        "PYTHONPATH": os.pathsep.join([str(tmp_path), str(package), *sys.path]),
    }
    output = shell("\n".join(blocks("plugins.md", "sh")), tmp_path, environment)
    assert output.count("  ok  ") == 9
    assert "Swap the letters" in output


def test_the_guides_puzzle(tmp_path, monkeypatch):
    (source,) = blocks("plugins.md", "python")
    (tmp_path / "my_package.py").write_text(source)
    (tmp_path / "hashing.py").write_text(
        source.replace('"sums"', '"hashing"').replace(
            "rng.randrange(10**6)", "hash(str(rng.random()))"
        )
    )
    declare(tmp_path, sums="my_package:puzzle", hashing="hashing:puzzle")
    monkeypatch.syspath_prepend(tmp_path)
    assert "FAIL" not in cli("check-plugin", "sums").output
    assert "in another process: they differ" in cli("check-plugin", "hashing", status=1).output
