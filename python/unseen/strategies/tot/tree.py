"""The states of one search, as the simulator gives them for the public item."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from unseen import _core
from unseen._search_trace import MAX_DEPTH, MAX_NODES, Entry, Fate, Ruling, Trace

SPARE_VISITS = 100
DEEPEST_ALLOWED_FOR = 256


def usual_visits(width: int, depth: int) -> int:
    """Without a cap, a search gets what its depth needs, up to a point, and some to spare."""
    return SPARE_VISITS + width * min(depth, DEEPEST_ALLOWED_FOR)


@dataclass(eq=False)
class Node:
    state: _core.State
    parent: "Node | None" = field(default=None, repr=False)
    step: str | None = None
    depth: int = 0
    fate: Fate = "waiting"
    ruling: Ruling | None = None
    value: float | None = None

    @property
    def is_final(self) -> bool:
        return _core.is_final(self.state)


def rough_depth(item: _core.Item) -> int:
    """How deep a search may go: the move limit, or else the distinct states of a random walk."""
    if limit := _core.move_limit(item):
        return min(limit, DEEPEST_ALLOWED_FOR)
    state, random = _core.start(item), Random(0)
    seen = set()
    for _ in range(DEEPEST_ALLOWED_FOR):
        if _core.is_final(state) or not (step := _core.stray_step(state, random.getrandbits(63))):
            break
        seen.add(state.key)
        state = _core.advance(state, [step])
    return max(len(seen), 1)


class Tree:
    def __init__(self, item: _core.Item, max_visits: int | None, width: int) -> None:
        """`width` is how many states the search visits at each depth when all goes well."""
        self.root = Node(_core.start(item))
        self.nodes = [self.root]
        self.goal: Node | None = None
        self._public_goal = _core.has_goal(item)
        self._max_visits = max_visits
        self._width = width
        self._visited: set[str] = set()
        self._depth = 0
        self._illegal = 0

    @property
    def visits_left(self) -> int:
        if len(self.nodes) >= MAX_NODES or self._depth >= MAX_DEPTH:
            return 0
        return (self._max_visits or usual_visits(self._width, self._depth)) - len(self._visited)

    def is_new(self, node: Node) -> bool:
        return node.state.key not in self._visited

    def visit(self, node: Node) -> None:
        """From now on, equivalent states merge into this one."""
        self._visited.add(node.state.key)

    def grow(self, parent: Node, proposals: Iterable[Iterable[tuple[str, float]]]) -> list[Node]:
        """Adds what some replies propose, and gives the children that are left to explore.

        They are ranked by summed confidence. A reply counts once for a state, however often it
        repeats itself. A finished state is compared with the public goal, where there is one.
        """
        children: dict[str, Node] = {}
        totals: dict[str, float] = {}
        for reply in proposals:
            counted = set()
            for step, confidence in dict.fromkeys(reply):
                state = _core.advance(parent.state, [step])
                if state.violation:
                    self._illegal += 1
                elif (key := state.key) not in counted:
                    counted.add(key)
                    children.setdefault(key, Node(state, parent, step, parent.depth + 1))
                    totals[key] = round(totals.get(key, 0) + confidence, 6)
        ranked = [children[key] for key in sorted(totals, key=lambda key: -totals[key])]
        del ranked[MAX_NODES - len(self.nodes) :]
        parent.fate = "expanded"
        for child in ranked:
            self.nodes.append(child)
            self._depth = max(self._depth, child.depth)
            if not self.is_new(child):
                child.fate = "merged"
            elif self._public_goal and child.is_final:
                child.fate = "finished"
                self.goal = self.goal or (child if child.state.is_goal else None)
        return [child for child in ranked if child.fate == "waiting"]

    def deepest(self) -> Node:
        """The best so far: of the deepest states, the first that the evaluator liked most."""
        return max(
            (node for node in self.nodes if node.fate != "merged"),
            key=lambda node: (node.depth, node.ruling != "pruned", node.value or 0),
        )

    def trace(self, answer: Node) -> Trace:
        index: dict[Node | None, int] = {node: at for at, node in enumerate(self.nodes)}
        entries = [
            Entry(index.get(node.parent), node.step, node.fate, node.ruling, node.value)
            for node in self.nodes
        ]
        return Trace(entries, index[answer], self._illegal)
