import os
import re
import shlex
import subprocess

import pytest

from tests.support.pages import ROOT, blocks

PAGE = "integrations/environments.md"
QUIET = {"GRADIO_ANALYTICS_ENABLED": "False", "HF_HUB_DISABLE_TELEMETRY": "1"}


@pytest.fixture
def run(inside):
    return inside(".tools/openenv", **QUIET)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    program, *arguments = shlex.split(blocks(PAGE, "sh", {"--port 8001": "--port 0"})[1])
    command = [ROOT / ".tools/openenv/bin" / program, *arguments, "--no-access-log"]
    folder = tmp_path_factory.mktemp("server")
    env = QUIET | {"PATH": os.environ["PATH"]}
    with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True) as it:
        try:
            lines = (re.search(r"running on (http://\S+)", line) for line in it.stderr)
            yield next(filter(None, lines))[1]
        finally:
            it.terminate()


def test_the_page(run, url, tmp_path):
    (tmp_path / "page.py").write_text(*blocks(PAGE, "python", {"http://127.0.0.1:8001": url}))
    assert [run("python page.py")] == blocks(PAGE, "text")


def test_concurrent_sessions_bad_input_and_the_validator(run, url):
    run(f"python {ROOT}/tests/support/in_openenv.py {url}")
