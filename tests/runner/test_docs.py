import re
import shlex

from click.testing import CliRunner

from tests.support.pages import ROOT, blocks
from tests.support.scripted_model import ScriptedModel
from unseen.cli import main


def test_the_commands_of_the_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ScriptedModel(lambda call: "no") as model:
        commands = "".join(blocks("eval.md", "sh", {"http://127.0.0.1:8000/v1": model.url}))
        for command in commands.splitlines():
            result = CliRunner().invoke(main, shlex.split(command)[1:], catch_exceptions=False)
            assert result.exit_code == 0, f"{command}\n{result.output}"
    assert model.calls


def test_the_page_names_only_flags_that_exist():
    named = set(re.findall(r"--[a-z][a-z-]*", (ROOT / "docs/eval.md").read_text(encoding="utf-8")))
    assert named <= {
        flag for option in main.get_command(None, "eval").params for flag in option.opts
    }
