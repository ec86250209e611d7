"""Attempts to browse: a spread of failures, each with the board where its plan broke."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import TypeVar

from unseen import _core
from unseen._catalog import by_name
from unseen._types import UnseenError
from unseen.client import Evaluation, Record, StateError

T = TypeVar("T")
Box = tuple[float, float, float, float, str, str]

_MARGIN = 0.15
_LOOKED_AT = 50
"""Failures of one cell to choose from, so that a large run needn't be downloaded whole."""


@dataclass(frozen=True)
class Board:
    caption: str
    text: str
    boxes: list[Box]
    rules: list[str] = field(default_factory=list)
    """The item's own rules, where its puzzle draws them. They are shown beside the board."""
    broken: int | None = None
    """An index into `rules`."""

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """(x, y, width, height)."""
        corners = [(x, y, x + width, y + height) for x, y, width, height, _, _ in self.boxes]
        lefts, tops, rights, bottoms = zip(*corners, strict=True)
        left, top = min(lefts) - _MARGIN, min(tops) - _MARGIN
        right, bottom = max(rights) + _MARGIN, max(bottoms) + _MARGIN
        return left, top, right - left, bottom - top


@dataclass(frozen=True)
class Failure:
    item: Record
    graded: Record
    boards: list[Board]


def failures(evaluation: Evaluation, limit: int) -> list[Failure] | None:
    """Up to `limit` failed attempts, spread over puzzles, levels and outcomes.

    None while the verdicts are withheld.
    """
    cells = evaluation.item_set.cells
    try:
        found = [_varied(evaluation, cell, limit) for cell in range(len(cells) if limit else 0)]
    except StateError:
        return None
    by_puzzle: dict[str, list[list[Record]]] = {}
    for cell, attempts in zip(cells, found, strict=False):
        if attempts:
            by_puzzle.setdefault(cell.puzzle, []).append(attempts)
    for levels in by_puzzle.values():
        # With more levels than room, every few of them come first, and not just the lowest.
        step = math.ceil(len(levels) * len(by_puzzle) / limit)
        levels[:] = [level for start in range(step) for level in levels[start::step]]
    chosen = islice(_in_turns(map(_in_turns, by_puzzle.values())), limit)
    return [_failure(evaluation, graded) for graded in sorted(chosen, key=lambda one: one.cell)]


def _failure(evaluation: Evaluation, graded: Record) -> Failure:
    (item,) = evaluation.items(item_id=graded.attempt.item_id)
    return Failure(item, graded, boards(item, graded, evaluation.method.markers))


def _varied(evaluation: Evaluation, cell: int, limit: int) -> list[Record]:
    by_reason: dict[str, list[Record]] = {}
    for graded in islice(evaluation.attempts(cell=cell, unsolved_only=True), _LOOKED_AT):
        by_reason.setdefault(graded.grading.verdict.reason, []).append(graded)
    return list(islice(_in_turns(by_reason.values()), limit))


def _in_turns(groups: Iterable[Iterable[T]]) -> Iterator[T]:
    return (one for one in chain.from_iterable(zip_longest(*groups)) if one is not None)


def boards(
    served: Record, graded: Record, markers: Sequence[str] = (), *, also_solved: bool = False
) -> list[Board]:
    """The start, and the state in which a failed plan broke a rule or ended."""
    attempt, verdict = graded.attempt, graded.grading.verdict
    played = verdict.outcome in ("illegal", "wrong") or (also_solved and verdict.solved)
    if not played or (item := _drawable(served)) is None:
        return []
    _, answer = _core.split_thinking(attempt.reply, attempt.starts_in_thinking, markers=markers)
    end = _core.replay(item, answer)
    if end is None:
        return []
    caption = f"Before move {end.violation.step:,}" if end.violation else "Where the answer ends"
    start = _core.start(item)
    first = [Board("Start", start.text, _core.drawing(start))] if start.text != end.text else []
    rules = _core.drawn_rules(item)
    return [*first, Board(caption, end.text, _core.drawing(end), rules, _core.broken_rule(end))]


def start_board(served: Record) -> list[Board]:
    """The start alone, or nothing for an item that can't be drawn."""
    if (item := _drawable(served)) is None:
        return []
    start = _core.start(item)
    return [Board("Start", start.text, _core.drawing(start), _core.drawn_rules(item))]


def _drawable(served: Record) -> _core.Item | None:
    puzzle = by_name().get(served.puzzle)
    if not (puzzle and puzzle.stepwise):
        return None
    try:
        return _core.load(served.puzzle, served.instance_json)
    except UnseenError:
        # A newer server may serve an instance that this version can't load.
        return None
