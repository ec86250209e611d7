"""Tree of Thoughts from four parts: states, a proposer, an evaluator and a search.

To swap a part, subclass `Breadth` or `Depth` and override the method that makes it.
"""

from abc import abstractmethod
from functools import partial

from unseen import _core
from unseen._catalog import by_name
from unseen.models.intents import Solve
from unseen.strategies import reading
from unseen.strategies.base import Answer, Strategy
from unseen.strategies.meter import OUT_OF_BUDGET, Meter
from unseen.strategies.prompts import IMPOSSIBLE
from unseen.strategies.tot.evaluator import AskForVerdicts, Evaluator, judgements_of
from unseen.strategies.tot.proposer import AskForSteps, Proposer
from unseen.strategies.tot.search import BreadthFirst, DepthFirst, Search
from unseen.strategies.tot.tree import DEEPEST_ALLOWED_FOR, Tree, rough_depth, usual_visits
from unseen.strategies.voting import Voting

_USUAL_CHILDREN = 5


class TreeOfThoughts(Strategy):
    assisted = True
    answers_in_one_reply = False
    needs_steps = True
    reads: tuple[str, ...] = ("max_nodes", "proposals", "judgements")
    usual_proposals: int

    @property
    def proposals(self) -> int:
        return self.options.proposals or self.usual_proposals

    @abstractmethod
    def search(self) -> Search: ...

    def tree(self, item: _core.Item) -> Tree:
        return Tree(item, self.options.max_nodes, self.search().width)

    def most_steps(self, item: _core.Item) -> int | None:
        # Each step takes a visit and a call. Without a public goal, a step may do the work of two.
        visits = self.options.max_nodes or usual_visits(self.search().width, DEEPEST_ALLOWED_FOR)
        return min(visits, self.options.max_calls or visits) if _core.has_goal(item) else None

    def proposer(self, item: _core.Item, model: Meter) -> Proposer:
        reword = partial(self.reword, item)
        return AskForSteps(item, self.statement(item), model, self.proposals, reword)

    def evaluator(self, item: _core.Item, model: Meter) -> Evaluator:
        reword = partial(self.reword, item)
        return AskForVerdicts(item, self.statement(item), model, self.options.judgements, reword)

    async def answer(self, item: _core.Item, model: Meter) -> Answer:
        tree = self.tree(item)
        end = await self.search().run(tree, self.proposer(item, model), self.evaluator(item, model))
        best = end or tree.deepest()
        trace = tree.trace(best).dumps()
        limit_hit = model.limit_hit if tree.visits_left > 0 else OUT_OF_BUDGET
        reached = Answer.at(best.state, limit_hit, trace)
        if end is None and _core.may_be_impossible(item):
            # A failed search proves nothing, so the claim has to be the model's own.
            news = f"A search for a solution found none, but it may have missed one. {IMPOSSIBLE}"
            last = await model.ask(f"{self.statement(item)}\n\n{news}", Solve(item))
            if last and reading.claims_impossible(item, last):
                return Answer(last.text, last.thinking, last.finish_reason, trace)
        return reached

    def _judgements(self, item: _core.Item) -> int:
        """The calls that judging a typical state takes."""
        start = _core.start(item)
        state = _core.advance(start, list(filter(None, [_core.stray_step(start, 0)])))
        return judgements_of(state, self.options.judgements)


class Breadth(TreeOfThoughts):
    reads = (*TreeOfThoughts.reads, "breadth")
    usual_proposals = 1

    def search(self) -> Search:
        return BreadthFirst(self.options.breadth)

    def calls(self, item: _core.Item) -> int:
        visits = 1 + self.options.breadth * (rough_depth(item) - 1)
        each = self.proposals + _USUAL_CHILDREN * self._judgements(item)
        return min(visits, self.options.max_nodes or visits) * each


class Depth(TreeOfThoughts):
    reads = (*TreeOfThoughts.reads, "children", "no_prune", "no_backtrack")
    usual_proposals = 8

    def search(self) -> Search:
        options = self.options
        return DepthFirst(options.children, not options.no_prune, not options.no_backtrack)

    def calls(self, item: _core.Item) -> int:
        options, depth = self.options, rough_depth(item)
        whole_tree = sum(options.children**level for level in range(depth))
        visits = min(whole_tree, options.max_nodes or usual_visits(1, depth))
        if options.no_backtrack:
            visits = min(visits, depth)
        return visits * (self.proposals + (0 if options.no_prune else self._judgements(item)))


class PaperChoice(Strategy):
    """For each puzzle, the search that the paper gives its kind of task."""

    assisted = True
    answers_in_one_reply = False
    reads = tuple(dict.fromkeys(Breadth.reads + Depth.reads + Voting.reads))

    def _chosen(self, item: _core.Item) -> Strategy:
        if not by_name()[item.puzzle].stepwise:
            return Voting(self.options)
        return Breadth(self.options) if _core.has_goal(item) else Depth(self.options)

    def most_steps(self, item: _core.Item) -> int | None:
        return self._chosen(item).most_steps(item)

    def calls(self, item: _core.Item) -> int:
        return self._chosen(item).calls(item)

    async def answer(self, item: _core.Item, model: Meter) -> Answer:
        return await self._chosen(item).answer(item, model)
