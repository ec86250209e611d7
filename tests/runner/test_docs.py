import json
import re

from click.testing import CliRunner

from tests.support.following import follow
from tests.support.pages import ROOT, blocks
from tests.support.scripted_model import ScriptedModel
from unseen.cli import main


def test_the_page_is_true(tmp_path):
    with ScriptedModel(lambda call: "no") as model:
        follow("eval.md", tmp_path, {"http://127.0.0.1:8000/v1": model.url})
    assert model.calls


def test_the_study_files_of_the_manual_can_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calls = []
    for study in blocks("studies.md", "toml"):
        (tmp_path / "study.toml").write_text(study)
        printed = CliRunner().invoke(main, "eval --config study.toml --dry-run --json").stdout
        calls.append([model["calls"] for model in json.loads(printed)])
    assert calls == [[140, 140], [8, 8]]


def test_the_page_names_only_flags_that_exist():
    named = set(re.findall(r"--[a-z][a-z-]*", (ROOT / "docs/eval.md").read_text(encoding="utf-8")))
    assert named <= {
        flag for option in main.get_command(None, "eval").params for flag in option.opts
    }
