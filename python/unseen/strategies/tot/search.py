"""The order in which states are visited. A search never talks to a model itself."""

from dataclasses import dataclass
from typing import Protocol

from unseen.strategies.tot.evaluator import Evaluator, Opinion
from unseen.strategies.tot.proposer import Proposer
from unseen.strategies.tot.tree import Node, Tree


class Search(Protocol):
    @property
    def width(self) -> int:
        """States visited at each depth when all goes well."""

    async def run(self, tree: Tree, proposer: Proposer, evaluator: Evaluator) -> Node | None:
        """The state that ends the search, or None if it ran out of states or of budget."""


@dataclass(frozen=True)
class BreadthFirst:
    """Keeps the best `width` states of each depth."""

    width: int

    async def run(self, tree: Tree, proposer: Proposer, evaluator: Evaluator) -> Node | None:
        beam = [tree.root]
        while beam := beam[: tree.visits_left]:
            children = await self._expand(tree, beam, proposer)
            if tree.goal:
                return tree.goal
            opinions = await evaluator.evaluate([child.state for child in children])
            judged = {child: it for child, it in zip(children, opinions, strict=True) if it}
            for child, opinion in judged.items():
                child.value = opinion.value
            if len(judged) < len(children):
                break
            beam = self._select(judged)
            for node in beam:
                if node.is_final:
                    node.fate = "finished"
                    if node.ruling == "kept":
                        return node
            beam = [node for node in beam if node.fate == "waiting"]
        return None

    async def _expand(self, tree: Tree, beam: list[Node], proposer: Proposer) -> list[Node]:
        for node in beam:
            tree.visit(node)
        distinct: dict[str, Node] = {}
        proposed = await proposer.propose([node.state for node in beam])
        for node, proposals in zip(beam, proposed, strict=True):
            for child in tree.grow(node, proposals) if proposals else ():
                if distinct.setdefault(child.state.key, child) is not child:
                    child.fate = "merged"
        return list(distinct.values())

    def _select(self, judged: dict[Node, Opinion]) -> list[Node]:
        ranked = sorted(judged, key=lambda node: -judged[node].value)
        beam = ranked[: self.width]
        # A ruling is moot where the beam's width decided: a hopeless state that there was room
        # for, or a state that lost only a tie.
        for node in beam:
            node.ruling = "moot" if judged[node].hopeless else "kept"
        for node in ranked[self.width :]:
            outranked = judged[node].value < judged[beam[-1]].value
            node.fate = "dropped"
            node.ruling = "pruned" if outranked or judged[node].hopeless else "moot"
        return beam


@dataclass(frozen=True)
class DepthFirst:
    """Follows the most confident step, and goes back where the evaluator sees no hope."""

    children: int
    prune: bool = True
    backtrack: bool = True
    width = 1

    async def run(self, tree: Tree, proposer: Proposer, evaluator: Evaluator) -> Node | None:
        stack = [tree.root]
        while stack and tree.visits_left > 0:
            node = stack.pop()
            if not tree.is_new(node):
                node.fate = "merged"
                continue
            tree.visit(node)
            if self.prune and node.parent:
                (opinion,) = await evaluator.evaluate([node.state])
                if opinion is None:
                    break
                node.value, node.ruling = opinion.value, "pruned" if opinion.hopeless else "kept"
                if opinion.hopeless:
                    node.fate = "dropped"
                    continue
            if node.is_final:
                node.fate = "finished"
                return node
            (proposals,) = await proposer.propose([node.state])
            if not proposals:
                break
            children = tree.grow(node, proposals)
            if tree.goal:
                return tree.goal
            abandoned = children[self.children :]
            if not self.backtrack:
                abandoned, stack = abandoned + stack, []
            for other in abandoned:
                other.fate = "dropped"
            stack += reversed(children[: self.children])
        return None
