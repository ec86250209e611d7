"""The pages about the library run as written, and every link in the manual leads somewhere."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.support.pages import ROOT, blocks, shell

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("page", ["../README.md", "grading.md", "library.md"])
def test_python_examples(page):
    examples = blocks(page, "python")
    assert examples
    exec("\n".join(examples), {})


def test_commands(tmp_path):
    path = os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)])
    script = "\n".join(blocks("library.md", "sh") + blocks("grading.md", "sh"))
    assert shell(script, tmp_path, os.environ | {"PATH": path}).count('"solved": true') == 2
    assert len((tmp_path / "test.jsonl").read_text().splitlines()) == 80


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]
