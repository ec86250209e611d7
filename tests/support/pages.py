"""The code in the pages under docs/, so that tests can run it."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def read(page, replace=None):
    """A page's text, with `replace`'s keys swapped for its values."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    for example, real in (replace or {}).items():
        assert example in text, f"{page} no longer holds {example}"
        text = text.replace(example, str(real))
    return text


def blocks(page, language, replace=None):
    """The fenced blocks of one language in a page."""
    return re.findall(rf"^```{language}\n(.*?)^```$", read(page, replace), re.MULTILINE | re.DOTALL)


def shell(script, cwd, env=None):
    """Run commands as a reader would, stopping at the first failure, and return their output."""
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, f"{script}\n{done.stdout}\n{done.stderr}"
    return done.stdout
