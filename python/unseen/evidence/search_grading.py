"""Grades a search with the exact solver, which the search itself never saw."""

import heapq
import json
from collections import Counter

from unseen import _core, _search_trace
from unseen._catalog import by_name, facts
from unseen._search_trace import Trace
from unseen._types import InputError
from unseen.stats.records import SearchGrade

# Anyone can send a trace, so the work on one is bounded. The bounds are counts and not times,
# because an audit must get the same marks.
_MOST_SOLVER_CALLS = 2000
_MOST_FRUITLESS_CALLS = 5
# Under drawn rules every call is a blind search, which may come close to its budget.
_MOST_BLIND_CALLS = 500


class _Solver:
    """The exact solver, for as long as one trace's allowance lasts."""

    def __init__(self, most_calls: int) -> None:
        self._most_calls = most_calls
        self._known: dict[str, str] = {}
        self.fruitless = 0

    def solvable(self, state: _core.State, key: str) -> str:
        spent = len(self._known) >= self._most_calls or self.fruitless >= _MOST_FRUITLESS_CALLS
        if key not in self._known and not spent:
            self._known[key] = _core.solvable(state)
            self.fruitless += self._known[key] == "unknown"
        return "yes" if state.is_goal else self._known.get(key, "unknown")


def grade(item: _core.Item, trace_json: str) -> tuple[str, SearchGrade]:
    """The solver's marks as JSON text, and their counts.

    Whether it raises InputError never depends on the solution, so an error gives none away.
    """
    trace = _search_trace.loads(trace_json)
    if not by_name()[item.puzzle].stepwise:
        raise InputError(f"search_trace_json is for stepwise puzzles, not {item.puzzle}")
    children = trace.children()
    solvable, returns = _replay(item, trace, children)
    counts: Counter[str] = Counter()
    faults: dict[str, list[int]] = {"pruned_solvable": [], "kept_dead": [], "no_good_step": []}

    def count(index: int, chances: str, fault: str, happened: bool) -> None:
        counts[chances] += 1
        if happened:
            counts[fault] += 1
            faults[fault].append(index)

    for index, (node, truth) in enumerate(zip(trace.nodes, solvable, strict=True)):
        if truth == "unknown":
            counts["undecided"] += 1
        elif node.ruling and truth == "yes":
            count(index, "judged_solvable", "pruned_solvable", node.ruling == "pruned")
        elif node.ruling:
            count(index, "judged_dead", "kept_dead", node.ruling == "kept")
        offered = {solvable[child] for child in children[index] if child not in returns}
        decided = "yes" in offered or "unknown" not in offered
        if node.fate == "expanded" and truth == "yes" and decided:
            count(index, "expanded_solvable", "no_good_step", "yes" not in offered)
    lost = _lost_at_depth(trace, solvable)
    marks = {"solvable": solvable, **faults, "lost_at_depth": lost}
    return json.dumps(marks, separators=(",", ":")), SearchGrade(**counts, lost_at_depth=lost)


def _replay(
    item: _core.Item, trace: Trace, children: list[list[int]]
) -> tuple[list[str], set[int]]:
    """Whether each node is solvable, and the nodes that only return to a state on their own path.

    An illegal step leads to a dead node.
    """
    depths = trace.depths()
    path: list[str] = []
    returns = set()
    found = ["no"] * len(trace.nodes)
    blind = facts(item.puzzle).planted
    solver = _Solver(_MOST_BLIND_CALLS if blind else _MOST_SOLVER_CALLS)
    deepest_unknown: list[tuple[int, int, _core.State]] = []
    pending = [(0, _core.start(item))]
    while pending:
        index, state = pending.pop()
        if (step := trace.nodes[index].step) is not None:
            state = _core.advance(state, [step])
        if state.violation:
            continue
        key = state.key
        del path[depths[index] :]
        if key in path:
            returns.add(index)
        path.append(key)
        if blind and _core.is_final(state):
            found[index] = "yes" if state.is_goal else "no"
        else:
            found[index] = solver.solvable(state, key)
        if blind and found[index] == "unknown":
            keep = (
                heapq.heappushpop if len(deepest_unknown) == _MOST_BLIND_CALLS else heapq.heappush
            )
            keep(deepest_unknown, (depths[index], index, state))
        # Whatever follows a dead state is dead.
        if found[index] != "no":
            pending += [(child, state) for child in reversed(children[index])]
    # The solver can't decide a planted item's first states, but may decide those near its goal.
    # So the undecided states get another try, the deepest first.
    solver.fruitless = 0
    for _, index, state in sorted(deepest_unknown, reverse=True):
        leads_on = any(found[child] == "yes" for child in children[index])
        found[index] = "yes" if leads_on else solver.solvable(state, state.key)
    # Whatever leads to a solvable state is solvable.
    for index in reversed(range(len(found))):
        if any(found[child] == "yes" for child in children[index]):
            found[index] = "yes"
    return found, returns


def _lost_at_depth(trace: Trace, solvable: list[str]) -> int | None:
    """The first depth at which the search went on with no solvable state.

    None if it reached the goal, never had a chance, or may still have had one when it stopped.
    """
    alive = [
        (depth, truth, node.fate)
        for depth, truth, node in zip(trace.depths(), solvable, trace.nodes, strict=True)
        if truth != "no"
    ]
    if any(fate in ("waiting", "finished") for *_, fate in alive):
        return None
    expanded = [(depth, truth == "yes") for depth, truth, fate in alive if fate == "expanded"]
    depth, certain = max(expanded, default=(0, False))
    return depth + 1 if certain else None
