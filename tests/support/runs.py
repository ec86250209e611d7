"""Builds the records of an evaluation from a table of results."""

from unseen.stats.records import Attempt, Cell, Item, Run


def run_of(levels, *, name="m", puzzle="toy", **fields):
    """`levels` maps a level, or a Cell, to its items.

    An item is a string with a character for each sample: 1 solved, 0 illegal, e a provider
    error, r refused, t cut off, - missing.
    """
    cells, items, attempts = [], [], []
    for level, results in levels.items():
        cell = level if isinstance(level, Cell) else Cell(puzzle, "fresh", level)
        for number, samples in enumerate(results):
            fingerprint = f"{cell.variant}{cell.level}/{number}"
            attempts += [_attempt(len(items), mark) for mark in samples if mark != "-"]
            items.append(Item(len(cells), fingerprint, 2**cell.level - 1, samples=len(samples)))
        cells.append(cell)
    fields = {"evaluation": name, "model": name, "samples": items[0].samples} | fields
    return Run(cells=cells, items=items, attempts=attempts, **fields)


def _attempt(item, mark):
    outcome = {"1": "solved", "0": "illegal", "e": "error", "r": "refused", "t": "truncated"}[mark]
    return Attempt(item, outcome, errors=int(mark == "e"))
