"""Each guide works as written, and shows what its commands really print."""

import pytest

from tests.support.following import follow, follow_text
from tests.support.pages import ROOT

# A guide that needs a port or a package of its own is followed by a test beside those.
FOLLOWED_ELSEWHERE = {"add-a-puzzle.md", "leaderboard.md"}
GUIDES = sorted({page.name for page in ROOT.glob("docs/guides/*.md")} - FOLLOWED_ELSEWHERE)


@pytest.mark.parametrize("guide", GUIDES)
def test_guide(guide, tmp_path):
    assert any(follow(f"guides/{guide}", tmp_path))


@pytest.mark.parametrize("page", ["../README.md", "probe.md"])
def test_other_page(page, tmp_path):
    assert any(follow(page, tmp_path))


def fenced(language, body, before=""):
    return f"{before}\n\n```{language}\n{body}\n```\n"


def test_a_page_is_followed_in_order_with_its_files_and_real_ids(tmp_path):
    page = [
        fenced("toml", "a = 1", "Save this as `in/a.toml`:"),
        fenced("toml", "b = 2", "Add a line to `in/a.toml`:"),
        fenced("sh", "cd in; id=ev-0123456789ab; sleep 60 &\ncat a.toml; echo $id in 3.1 s"),
        fenced("text", "...\nb = ...\n\nev-ffffffffff11 in 12 s"),
        fenced("sh", "test $id = ev-ffffffffff11; ls"),
        fenced("sh", "exit 1", "<!-- not run: needs a model -->"),
        fenced("text", "never checked"),
        fenced("sh", "echo no >&2; false", "<!-- fails -->"),
        fenced("text", "no"),
        fenced("python", "x = 2"),
        fenced("python", "print(x)"),
    ]
    assert follow_text("".join(page), tmp_path)[1:] == ["a.toml\n", "", "", "2\n"]


@pytest.mark.parametrize(
    "page",
    [
        fenced("sh", "echo 80%") + fenced("text", "81%"),
        fenced("sh", "echo a; echo b") + fenced("text", "a"),
        fenced("sh", "echo a; echo b") + fenced("text", "b\n...\na"),
        fenced("sh", "false\necho a"),
        fenced("sh", "true", "<!-- fails -->"),
        fenced("python", "1 / 0"),
    ],
)
def test_a_wrong_page_fails(page, tmp_path):
    with pytest.raises(AssertionError):
        follow_text(page, tmp_path)
