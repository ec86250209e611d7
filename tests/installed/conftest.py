"""These tests use `unseen` as it is installed. `make test-integrations` builds what they need."""

import os

import pytest

from tests.support.pages import ROOT, shell


@pytest.fixture
def inside(tmp_path):
    """Gives a function that runs commands in a virtual environment, outside the checkout."""

    def inside(environment, **variables):
        programs = ROOT / environment / "bin"
        assert programs.is_dir(), f"{programs} is missing: run make test-integrations"
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        env |= {"PATH": f"{programs}{os.pathsep}{env['PATH']}", "COLUMNS": "200"}
        env |= {"HF_HOME": str(tmp_path / "hf"), "XDG_DATA_HOME": str(tmp_path / "data")}
        env["CARGO_TARGET_DIR"] = str(ROOT / ".tools" / "target")
        return lambda script, cwd=tmp_path: shell(script, cwd, env | variables)

    return inside
