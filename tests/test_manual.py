"""The pages about the library run as written, and every link in the manual leads somewhere."""

import re

import pytest

import unseen
from tests.support.following import follow
from tests.support.pages import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PUZZLE_PAGES = [f"puzzles/{puzzle.name}.md" for puzzle in unseen.catalog()]


@pytest.mark.parametrize("page", ["data.md", "grading.md", "library.md", *PUZZLE_PAGES])
def test_examples_print_what_the_page_shows(page, tmp_path):
    assert any(follow(page, tmp_path))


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


def test_the_readme_lists_every_page():
    """The puzzles' own pages are listed in puzzles.md."""
    listed = set(re.findall(r"\]\(([^)#]*)\)", PAGES[0].read_text("utf-8")))
    pages = {page.relative_to(ROOT).as_posix() for page in PAGES[1:]}
    assert {page for page in pages if not page.startswith("docs/puzzles/")} <= listed
