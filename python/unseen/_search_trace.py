"""The record of a tree search: strategies write it, the service grades it, the report draws it."""

import json
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args

from unseen._types import InputError

VERSION = 1
MAX_NODES = 20_000
MAX_DEPTH = 4096
_LONGEST_STEP = 1000
_MOST_VALUES = 100 * MAX_NODES

Fate = Literal["expanded", "finished", "merged", "dropped", "waiting"]
Ruling = Literal["kept", "pruned", "moot"]
"""What the evaluator's opinion did to a state. It is moot where a beam's width decided instead."""


class Entry(NamedTuple):
    """One state. The root comes first, with no parent and no step; a child follows its parent."""

    parent: int | None
    step: str | None
    fate: Fate
    ruling: Ruling | None = None
    value: float | None = None


class Trace(NamedTuple):
    nodes: Sequence[Entry]
    answer: int
    """The node whose steps were submitted."""
    illegal: int = 0
    """Proposals that the simulator dropped."""

    def dumps(self) -> str:
        nodes = [{k: v for k, v in node._asdict().items() if v is not None} for node in self.nodes]
        fields = {"version": VERSION, **self._asdict(), "nodes": nodes}
        return json.dumps(fields, separators=(",", ":"))

    def depths(self) -> list[int]:
        depths: list[int] = []
        for node in self.nodes:
            depths.append(0 if node.parent is None else depths[node.parent] + 1)
        return depths

    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.nodes]
        for index, node in enumerate(self.nodes):
            if node.parent is not None:
                children[node.parent].append(index)
        return children


def loads(text: str) -> Trace:
    """Reads a trace from anyone. Whether it is refused depends on the text alone."""
    # Each value costs far more as an object than as text, so they are counted first.
    values = sum(map(text.count, ",[{"))
    _require(values <= _MOST_VALUES, f"must hold at most {_MOST_VALUES:,} JSON values")
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    _require(isinstance(fields, dict), "must be a JSON object")
    _require(fields.get("version") == VERSION, f"must have version {VERSION}")
    nodes, answer, illegal = fields.get("nodes"), fields.get("answer"), fields.get("illegal", 0)
    counted = isinstance(nodes, list) and 0 < len(nodes) <= MAX_NODES
    _require(counted, f"must have a list of 1 to {MAX_NODES:,} nodes")
    _require(_is_below(answer, len(nodes)), "must give the index of a node as its answer")
    _require(_is_below(illegal, 10**9), "must give a count as illegal")
    trace = Trace([_entry(*pair) for pair in enumerate(nodes)], answer, illegal)
    _require(max(trace.depths()) <= MAX_DEPTH, f"must be at most {MAX_DEPTH:,} steps deep")
    return trace


def _entry(index: int, fields: Any) -> Entry:
    name = f"node {index}"
    _require(isinstance(fields, dict), f"{name} must be an object")
    parent, step, fate, ruling, value = map(fields.get, Entry._fields)
    if index == 0:
        _require(parent is None and step is None, f"{name} is the root, so has no parent or step")
    else:
        _require(_is_below(parent, index), f"{name} must have an earlier node as its parent")
        short = isinstance(step, str) and len(step) <= _LONGEST_STEP
        _require(short, f"{name} must have a step of at most {_LONGEST_STEP:,} characters")
    fates, rulings = get_args(Fate), get_args(Ruling)
    _require(fate in fates, f"{name} must have one of these fates: {', '.join(fates)}")
    _require(ruling in (None, *rulings), f"{name} may have these rulings: {', '.join(rulings)}")
    finite = value is None or (type(value) in (int, float) and abs(value) < 1e300)
    _require(finite, f"{name} must have a finite number as its value, or none")
    return Entry(parent, step, fate, ruling, value)


def _is_below(number: Any, limit: int) -> bool:
    return type(number) is int and 0 <= number < limit


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise InputError(f"search_trace_json {complaint}")
