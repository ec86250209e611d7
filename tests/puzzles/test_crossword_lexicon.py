"""The built-in lexicon's mechanical rules, and private lexicons."""

import json
import re
import zlib
from collections import Counter
from pathlib import Path

import pytest

import unseen
from tests.support.crosswords import FOLDER, fills, lexicon_rows, words
from unseen import _core

SCOWL = Path("/usr/share/dict/scowl")


def private(longest=3):
    return [[word, f"Mine, {word[::-1]}"] for word, *_ in lexicon_rows() if len(word) <= longest]


def digest(rows):
    return _core.Generator("crossword", "fresh", 3, json.dumps({"lexicon": rows}), "").parameters


def test_words_are_sorted_distinct_and_mostly_short():
    listed = [word for word, *_ in lexicon_rows()]
    assert listed == sorted(set(listed), key=lambda word: (len(word), word))
    assert all(re.fullmatch("[A-Z]{3,7}", word) for word in listed)
    assert sum(len(word) <= 5 for word in listed) >= 4000


def test_clues_are_plain_distinct_and_keep_their_word_back():
    seen = Counter()
    for word, *clues in lexicon_rows():
        assert clues, word
        stems = {word} | {word.removesuffix(end) for end in ("S", "ES", "ED", "D", "ING")}
        for clue in clues:
            assert re.fullmatch(r"\S([ -~]{0,58}\S)?", clue), word
            parts = re.findall("[A-Z0-9]+", clue.upper())
            assert word not in parts, word
            assert not {stem for stem in stems if len(stem) > 3} & set(parts), word
            assert len(word) == 3 or not any(part.startswith(word) for part in parts), word
            seen[" ".join(parts)] += 1
    assert [clue for clue, count in seen.items() if count > 1] == []


def test_the_words_used_most_have_two_clues():
    lexicon = {word: clues for word, *clues in lexicon_rows()}
    favourites = [line.split()[1] for line in (FOLDER / "favourites.txt").read_text().splitlines()]
    classic = [line.split() for line in (FOLDER / "classic.txt").read_text().splitlines()]
    uses = Counter(word for rows in classic for word in words(rows).values())
    assert set(uses) <= set(lexicon)
    favourites += [word for word, count in uses.items() if count > len(classic) / 50]
    assert sorted({word for word in favourites if len(lexicon[word]) < 2}) == []


@pytest.mark.skipif(not SCOWL.exists(), reason="Debian's scowl is not installed")
def test_words_are_common_and_rightly_spelt():
    names = [f"{kind}-words.{n}" for kind in ("english", "american") for n in (10, 20, 35, 40, 50)]
    common = {word for name in names for word in (SCOWL / name).read_text("latin-1").split()}
    assert {word.lower() for word, *_ in lexicon_rows()} <= common


@pytest.mark.parametrize(("variant", "level"), [("fresh", 3), ("fresh", 5), ("classic", 5)])
def test_a_private_lexicon_supplies_every_clue(variant, level):
    rows = private(5)
    for item in unseen.generate("crossword", level, 5, seed=1, variant=variant, lexicon=rows):
        mine = [f"Mine, {word[::-1]}" for word in words(item.instance["solution"]).values()]
        assert item.instance["across"] + item.instance["down"] == mine


def test_a_private_lexicon_is_weighted_against_its_favourites():
    items = unseen.generate("crossword", 5, 2000, seed=1, lexicon=private(5))
    uses = Counter(word for item in items for word in words(item.instance["solution"]).values())
    assert max(uses.values()) < 0.05 * len(items)


@pytest.mark.parametrize("level", [3, 4])
def test_shared_clues_never_leave_a_second_fill(level):
    # Words that differ only in their last letter share a clue, which often admits a second fill.
    rows = [[word, f"No. {zlib.crc32(word[:-1].encode())}"] for word, _ in private(4)]
    for item in unseen.generate("crossword", level, 60, seed=1, lexicon=rows):
        grid = item.instance["solution"]
        clues = item.instance["across"] + item.instance["down"]
        choices = {
            label: [word for word, own in rows if own == clue]
            for label, clue in zip(words(grid), clues, strict=True)
        }
        assert fills([re.sub("[A-Z]", ".", row) for row in grid], choices) == 1


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: [["Word", "Clue"], *rows],
        lambda rows: [["My words", ""], [], *rows, ["", ""]],
        lambda rows: [["Lexicon", "March"], ["ANSWER", "Clue 1", "Clue 2"], *rows],
        lambda rows: [["Hints", "Notes", "words"], *[[clue, "new", word] for word, clue in rows]],
        lambda rows: [[f" {word.lower()}\xa0", clue.replace(" ", "\n ")] for word, clue in rows],
        lambda rows: [[str(n), "", word, clue, "50"] for n, (word, clue) in enumerate(rows)],
        lambda rows: [["```"], *[[*row, "checked"] for row in rows], ["```"]],
        lambda rows: [*reversed(rows), ["word", "clue"], *rows, ["# checked"]],
        lambda rows: [*rows, ["OX", "Too short"], ["ELEPHANT", "Too long"]],
    ],
)
def test_a_lexicon_is_the_same_however_it_was_saved(save):
    assert digest(save(private())) == digest(private()) != digest(private()[1:])


def test_further_clues_may_stand_in_columns_or_in_rows():
    wide = [[word, clue, f"Also {clue}"] for word, clue in private()]
    assert digest(wide) == digest(private() + [[word, also] for word, _, also in wide])
    items = unseen.generate("crossword", 3, 5, seed=1, lexicon=wide)
    assert {clue[:4] for item in items for clue in item.instance["across"]} == {"Mine", "Also"}


@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ";"), ("utf-16", "\t")])
def test_a_lexicon_file_is_read(tmp_path, encoding, separator):
    path = tmp_path / "lexicon.csv"
    path.write_text("".join(separator.join(row) + "\r\n" for row in private()), encoding)
    made = [unseen.generate("crossword", 3, 3, seed=1, lexicon=it) for it in (path, private())]
    assert made[0] == made[1]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (["ice cream", "Cold treat"], "row 3 needs a word"),
        (["", "Cold treat"], "row 3 needs a word"),
        (["ICE", " "], "row 3 has no clue"),
        (["ICE", "Cold", "hard water"], "row 3 has more cells than the header"),
        (["ICE", "brr" * 400], "row 3 has a clue of over"),
    ],
)
def test_a_bad_row_is_named_but_not_quoted(row, problem):
    with pytest.raises(ValueError, match=problem) as caught:
        digest([["word", "clue"], ["CAT", "Pet"], row, *private()])
    assert "Cold" not in str(caught.value)


@pytest.mark.parametrize(
    ("rows", "level"),
    [
        ([], 3),
        (private()[:12], 3),
        (private(), 5),
        (private(5)[::12], 5),
        (private(4), 7),
        ([[word, "A word"] for word, _ in private(4)], 4),
    ],
)
def test_too_small_a_lexicon_is_refused(rows, level):
    with pytest.raises(ValueError, match=f"lexicon is too small for level {level}"):
        unseen.generate("crossword", level, lexicon=rows)
