import os
import re
import shlex
import subprocess

import pytest

from tests.support.pages import ROOT, blocks

PAGE = "integrations/environments.md"
QUIET = {"GRADIO_ANALYTICS_ENABLED": "False", "HF_HUB_DISABLE_TELEMETRY": "1"}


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


def test_the_page_then_concurrent_sessions_bad_input_and_the_validator(inside, url, tmp_path):
    """They share one process, as OpenEnv takes seconds to import."""
    (page,) = blocks(PAGE, "python", {"http://127.0.0.1:8001": url})
    checks = ROOT / "tests/support/in_openenv.py"
    (tmp_path / "page.py").write_text(f"{page}import runpy\nrunpy.run_path({str(checks)!r})")
    assert [inside(".tools/openenv", **QUIET)(f"python page.py {url}")] == blocks(PAGE, "text")
