"""`unseen generate`"""

import json

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import unseen
from tests.support.plugins import Sums, installed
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


def fingerprints(*arguments):
    result, rows = generate(*arguments)
    assert result.exit_code == 0, result.stderr
    return [row["fingerprint"] for row in rows]


@pytest.mark.parametrize(
    ("puzzle", "level", "count", "variant", "parameters"),
    [
        ("hanoi", 3, 150, "fresh", {}),
        ("hanoi", 3, 40, "fresh", {"length": 2}),
        ("hanoi", 4, 3, "classic", {}),
        ("river", 2, 60, "fresh", {}),
        ("game24", 4, 600, "fresh", {}),
    ],
)
def test_the_stream_is_the_librarys_batch(puzzle, level, count, variant, parameters):
    flags = [f"{puzzle}:{level}", f"--count={count}", "--seed=3", f"--variant={variant}"]
    flags += [f"--param={name}={value}" for name, value in parameters.items()]
    items = unseen.generate(puzzle, level, count, 3, variant, **parameters)
    expected = [item.fingerprint for item in items]
    assert fingerprints(*flags) == fingerprints(*flags, "--shard=0/1") == expected


def test_repeats_are_passed_over_among_more_fingerprints_than_memory_holds(monkeypatch, tmp_path):
    generator, count = _core.Generator("hanoi", "fresh", 7, "{}", "1"), 220_000
    stream = generator.stream(count, [], (0, 1))
    last = stream.take(count)[-1]
    index, expected = generator.batch(count)[-1]
    assert (last, stream.tally) == (expected, (index + 1, count, 0))
    assert index > count * 1.1
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))
    with pytest.raises(unseen.InputError, match=r"missing: .*set TMPDIR"):
        generator.stream(count, [], (0, 1)).take(count)


def test_a_level_that_exclusion_empties_is_refused(tmp_path):
    generate("hanoi:3", "--count=60", "-o", path := str(tmp_path / "train"))
    result, _ = generate("hanoi:3", "--count=9", "--exclude", path)
    assert result.stderr == "Error: hanoi level 3 has only 8 items that are not excluded\n"


@pytest.mark.parametrize(("count", "sizes"), [(11, [4, 4, 3]), (2, [1, 1, 0])])
def test_shards_split_one_seeds_items(count, sizes):
    flags = ["hanoi:15", f"--count={count}", "--seed=1"]
    shards = [fingerprints(*flags, f"--shard={i}/3") for i in range(3)]
    assert list(map(len, shards)) == sizes
    assert shards == [fingerprints(*flags)[i::3] for i in range(3)]


def test_a_shard_does_only_its_share():
    result, rows = generate("hanoi:20", "--count=300000000", "--seed=1", "--shard=7/100000000")
    assert (result.exit_code, len(rows)) == (0, 3)


def test_shards_of_a_small_level_warn_of_their_overlap():
    runs = [generate("hanoi:3", "--count=60", "--seed=1", f"--shard={i}/2") for i in range(2)]
    for result, rows in runs:
        assert "about 68 items, so about 22.1% of the 60" in result.stderr  # 30 * 30 / 68 of 60
        assert len({row["fingerprint"] for row in rows}) == 30
    assert not generate("hanoi:15", "--count=60", "--seed=1", "--shard=0/2")[0].stderr


def test_a_level_of_unknown_size_warns_from_its_repeats():
    flags = ["sums:2", "--count=60", "--seed=1", "--shard=0/2"]
    with installed(sums=Sums()):
        result, rows = generate(*flags)
        assert (len(rows), result.stderr) == (30, "")
    small = Sums(generate=lambda _, rng: {"numbers": [n := rng.randrange(50)], "total": n})
    with installed(sums=small):
        assert "repeat an item of another shard" in generate(*flags)[0].stderr


@pytest.mark.parametrize("shard", ["4/4", "0/0", "-1/4", "1", "1/2/3", "a/b", ""])
def test_a_bad_shard_is_refused(shard):
    result, rows = generate("hanoi:5", "--seed=1", f"--shard={shard}")
    assert (result.exit_code, rows) == (2, [])
    assert "I from 0 to N - 1" in result.stderr


def test_a_shard_needs_a_seed():
    result, rows = generate("hanoi:5", "--shard=0/2")
    assert (result.exit_code, rows) == (2, [])
    assert "the same --seed" in result.stderr


def test_files_hold_what_is_printed(tmp_path):
    flags = ["hanoi:3", "game24:4", "--count=5", "--seed=1", "--solutions"]
    printed, rows = generate(*flags)
    for name in ("x.jsonl", "x.PARQUET"):
        assert generate(*flags, "-o", str(tmp_path / name))[1] == []
    assert (tmp_path / "x.jsonl").read_text() == printed.stdout
    assert pq.read_table(tmp_path / "x.PARQUET").to_pylist() == rows


@pytest.mark.parametrize("name", ["x.jsonl.gz", "x.parquet.GZ", "x.jsonl.xz", "x.bz2"])
def test_plain_text_is_never_written_under_a_compressed_name(tmp_path, name):
    result, _ = generate("hanoi:3", "-o", str(tmp_path / name))
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "doesn't compress" in result.stderr


@pytest.mark.parametrize("name", ["x.jsonl", "x.parquet"])
def test_a_failure_leaves_the_old_file(tmp_path, name):
    generate("hanoi:3", "--count=60", "-o", train := str(tmp_path / "train"))
    (path := tmp_path / name).write_text("good")
    result, _ = generate("hanoi:3", "--count=9", "--exclude", train, "-o", str(path))
    assert (result.exit_code, path.read_text()) == (1, "good")
    assert {each.name for each in tmp_path.iterdir()} == {"train", name}


def test_a_parquet_file_can_be_left_out(tmp_path):
    path = tmp_path / "train.parquet"
    generate("hanoi:3", "--count=60", "-o", str(path))
    flags = ["hanoi:3", "--count=8", "--exclude", str(path)]
    assert "--exclude reads" in generate(*flags, "-o", str(path))[0].stderr
    assert len({*pq.read_table(path)["fingerprint"].to_pylist(), *fingerprints(*flags)}) == 68
    path.write_bytes(path.read_bytes()[:-20])
    assert "damaged or cut-off Parquet" in generate(*flags)[0].stderr


def test_a_split_that_reaches_only_some_puzzles_gets_a_warning(tmp_path):
    def warned(*flags):
        return "not a parameter of hanoi, whose" in generate("rulebook:4", *flags)[0].stderr

    assert warned("hanoi:5", "--param=split=test", "-o", test := str(tmp_path / "test.jsonl"))
    assert not warned("hanoi:5", "--param=split=train", "--exclude", test)
    assert not warned("hanoi:5", "--param=split=all")
    assert not generate("rulebook:4", "--param=split=train")[0].stderr
