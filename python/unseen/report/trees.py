"""Stored search trees, laid out for the page with the solver's marks."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from unseen import _search_trace
from unseen._results import Search
from unseen._search_trace import Entry
from unseen.client import Evaluation, Record
from unseen.report import wording as say

FAULTS = {
    "pruned_solvable": ("×", "pruned, though solvable"),
    "kept_dead": ("!", "kept, though dead"),
    "no_good_step": ("∅", "no good step proposed"),
}
_TRUTHS = {"yes": "solvable", "no": "dead", "unknown": "not known"}
_MOST_DOTS = 30_000
"""For one evaluation, shared among its cells. More makes a page too heavy to open."""
_DEEPEST_WITH_LABELS = 12
_LONGEST_LABEL = 24
_ROW, _NARROW_COLUMN, _CHARACTER, _MARGIN = 17, 28, 6, 22


class Dot(NamedTuple):
    x: int
    y: int
    label: str
    classes: str
    faults: str
    title: str


@dataclass(frozen=True)
class Drawing:
    cell: int
    name: str
    attempt: Record
    outcome: str
    remarks: str
    dots: list[Dot]
    edges: str
    answer: str
    """Like `edges`, SVG path data."""
    lost_x: int | None
    width: int
    height: int


@dataclass(frozen=True)
class SearchTrees:
    evaluation: str
    searches: int
    drawings: list[Drawing] | None
    """None while the marks are withheld."""


def of_evaluation(evaluation: Evaluation, search: Search) -> SearchTrees:
    """Every tree of an evaluation, or of each cell as many as fit."""
    searches, cells = search["searches"], evaluation.item_set.cells
    drawings = []
    for index, cell in enumerate(cells):
        room = _MOST_DOTS // len(cells)
        for graded in evaluation.attempts(cell=index):
            if graded.grading is None:
                return SearchTrees(evaluation.id, searches, None)
            if graded.attempt.search_trace_json:
                drawings.append(draw(f"{cell.puzzle} {cell.level}", graded))
                if (room := room - len(drawings[-1].dots)) <= 0:
                    break
    return SearchTrees(evaluation.id, searches, drawings)


def draw(name: str, graded: Record) -> Drawing:
    """A column for each depth. States that merged into another are left out."""
    trace = _search_trace.loads(graded.attempt.search_trace_json)
    marks = json.loads(graded.grading.search_json)
    faulty = {fault: set(marks[fault]) for fault in FAULTS}
    depths, children = trace.depths(), trace.children()
    labelled = max(depths) <= _DEEPEST_WITH_LABELS
    labels = [say.one_line(it.step or "start", _LONGEST_LABEL) * labelled for it in trace.nodes]
    reach = max(map(_span, labels))
    column = reach + 48 if labelled else _NARROW_COLUMN

    dots: dict[int, Dot] = {}
    edges: dict[int, str] = {}
    free_rows: Counter[int] = Counter()
    pending = [(0, 0)]
    while pending:
        index, parent_row = pending.pop()
        node, depth, truth = trace.nodes[index], depths[index], marks["solvable"][index]
        row = max(free_rows[depth], parent_row * labelled)
        free_rows[depth] = row + 1
        faults = [words for fault, words in FAULTS.items() if index in faulty[fault]]
        dots[index] = dot = Dot(
            x=_MARGIN + depth * column,
            y=_MARGIN // 2 + row * _ROW,
            label=labels[index],
            classes=truth + " unvisited" * (node.fate not in ("expanded", "finished")),
            faults="".join(sign for sign, _ in faults),
            title="; ".join([*_facts(node, truth), *(words for _, words in faults)]),
        )
        if node.parent is not None:
            start = dots[node.parent]
            edges[index] = (
                f"M{start.x + _span(start.label)} {start.y}H{start.x + reach}"
                f"L{dot.x - 14 * labelled} {dot.y}H{dot.x}"
            )
        shown = (child for child in children[index] if trace.nodes[child].fate != "merged")
        pending += [(child, row) for child in reversed(list(shown))]

    answer, at = [], trace.answer
    while at in edges:
        answer.append(edges[at])
        at = trace.nodes[at].parent or 0
    lost = marks["lost_at_depth"]
    remarks = [say.counted(len(dots), "state"), say.counted(graded.attempt.calls or 1, "call")]
    remarks += [f"{say.counted(trace.illegal, 'illegal step')} dropped"] * bool(trace.illegal)
    remarks += [f"last solvable state lost at depth {lost}"] * bool(lost)
    return Drawing(
        cell=graded.cell,
        name=name,
        attempt=graded.attempt,
        outcome=graded.grading.verdict.outcome,
        remarks=", ".join(remarks),
        dots=list(dots.values()),
        edges="".join(edges.values()),
        answer="".join(answer),
        lost_x=lost and _MARGIN + lost * column - 20,
        width=2 * _MARGIN + max(*depths, lost or 0) * column + reach,
        height=_MARGIN + (max(free_rows.values()) - 1) * _ROW,
    )


def _span(label: str) -> int:
    """From a dot's centre to the end of its label."""
    return 12 + _CHARACTER * len(label) if label else 0


def _facts(node: Entry, truth: str) -> list[str]:
    value = [] if node.value is None else [f"value {node.value:g}"]
    return [say.one_line(node.step or "start"), _TRUTHS[truth], *value, node.fate]
