"""`unseen generate`"""

import json

import pytest
from click.testing import CliRunner

import unseen
from unseen import _core
from unseen.cli import main


def generate(*arguments):
    result = CliRunner().invoke(main, ["generate", *arguments])
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def test_rows_are_the_librarys_items():
    _, rows = generate(
        "hanoi", "--level", "5", "--count", "4", "--seed", "7", "--param", "length=9"
    )
    items = unseen.generate("hanoi", 5, 4, seed=7, length=9)
    assert [unseen.load(row["puzzle"], row["instance"]) for row in rows] == items
    assert [row["prompt"] for row in rows] == [item.prompt for item in items]


def test_puzzles_mix_and_their_solutions_pass():
    _, rows = generate("hanoi:2-3", "game24", "--level=4", "--solutions", "--param=unsolvable=1")
    assert [row["level"] for row in rows] == [2, 3, 4]
    for row in rows:
        assert unseen.verify(unseen.load(row["puzzle"], row["instance"]), row["solution"]).solved


def test_an_earlier_file_can_be_left_out(tmp_path):
    result, train = generate("hanoi:3", "--count", "60")
    (tmp_path / "train").write_text(result.stdout)
    _, test = generate("hanoi:3", "--count", "8", "--exclude", str(tmp_path / "train"))
    assert len({row["fingerprint"] for row in train + test}) == 68


def test_repeats_are_announced():
    result, rows = generate("hanoi:3", "--count", "70")
    assert len(rows) == 70
    assert "2 items are repeats" in result.stderr


def test_a_bad_level_prints_no_items():
    result, rows = generate("hanoi:19-21")
    assert (result.exit_code, rows) == (1, [])
    assert result.stderr == "Error: level must be from 1 to 20 for fresh hanoi, not 21\n"


def test_a_planted_plan_is_written_only_as_the_solution():
    flags = ["rulebook:40", "operators:10", "--seed=1", "--param=split=test", "--param=slack=2"]
    (_, plain), (_, solved) = generate(*flags), generate(*flags, "--solutions")
    assert len(plain) == 2
    for row, with_solution in zip(plain, solved, strict=True):
        item = unseen.load(row["puzzle"], row["instance"])
        assert _core.planted(item) is None
        assert unseen.verify(item, with_solution.pop("solution")).solved
        assert with_solution == row


def test_a_puzzle_with_no_classic_variant_says_so():
    result, rows = generate("hanoi:3", "operators", "--variant=classic")
    assert (result.exit_code, rows) == (1, [])
    assert result.stderr == "Error: operators has no classic variant, only fresh\n"


@pytest.mark.parametrize("text", ["", "\n\n", "[]", "puzzle,instance\n"])
def test_an_exclude_file_without_items_is_named(tmp_path, text):
    (path := tmp_path / "test.jsonl").write_text(text)
    result = CliRunner().invoke(main, ["generate", "hanoi:3", "--exclude", str(path)])
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 1)
    assert f"warning: {path} holds no items" in result.stderr
