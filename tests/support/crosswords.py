"""Crossword rules written the slow and obvious way, and the built-in lexicon as plain data."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "rust/core/src/puzzles/crossword/lexicon"

OPEN = {
    "solution": ["BAT", "ORE", "WEN"],
    "across": ["Cave flier", "Mined rock", "Cyst"],
    "down": ["Violinist's stick", "Exist (for several)", "Five: doubled"],
}
BLOCKED = {
    "solution": ["#ASH", "ACHE", "SEEN", "K###"],
    "across": ["Fire's residue", "Dull pain", "Spotted"],
    "down": ["Top card", "That woman", "Egg layer", "Inquire"],
}


@cache
def lexicon_rows():
    lines = [
        line for file in sorted(FOLDER.glob("*.tsv")) for line in file.read_text().splitlines()
    ]
    return [line.split("\t") for line in lines]


def transposed(rows):
    return ["".join(column) for column in zip(*rows, strict=True)]


def entries(rows):
    """Each entry's label and cells, across and then down."""

    def runs(lines):
        found = [
            (at, run) for at, line in enumerate(lines) for run in re.finditer("[^#]{2,}", line)
        ]
        return [[(at, step) for step in range(*run.span())] for at, run in found]

    down = sorted([(row, column) for column, row in run] for run in runs(transposed(rows)))
    labelled = [("h", runs(rows)), ("v", down)]
    return {f"{way}{n}": cells for way, found in labelled for n, cells in enumerate(found, 1)}


def words(rows, shape=None):
    """Each entry's label and letters. The entries are those of `shape`, if it is given."""
    found = entries(shape or rows).items()
    return {label: "".join(rows[row][column] for row, column in cells) for label, cells in found}


def fills(rows, choices):
    """How many ways there are to finish `rows` from `choices[label]`, with no word twice."""

    def extend(letters, left, used):
        options = {}
        for label, cells in left.items():
            shape = re.compile("".join(letters[cell] for cell in cells))
            options[label] = [it for it in choices[label] if shape.fullmatch(it) and it not in used]
        if not options:
            return 1
        label = min(options, key=lambda label: len(options[label]))
        rest = {other: cells for other, cells in left.items() if other != label}
        return sum(
            extend(letters | dict(zip(left[label], word, strict=True)), rest, used | {word})
            for word in options[label]
        )

    letters = {(y, x): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    return extend(letters, entries(rows), set())
