"""Tree of Thoughts by vote: several plans and a vote, then several answers and a vote."""

from collections import Counter
from collections.abc import Sequence

from unseen import _core
from unseen.models.base import Completion
from unseen.models.intents import Outline, Solve, Vote
from unseen.strategies import reading
from unseen.strategies.base import Answer, Strategy
from unseen.strategies.meter import Meter

_PLAN = "Do not answer yet. Write a short plan for your answer, and nothing else."
_BALLOT = (
    "Do not answer yourself. Below are {count} {kind} for this task. Weigh each briefly: keeping "
    "every rule comes first, and then being coherent. Then end with the line "
    '"Best: N", where N is the number of the best choice.'
)


class Voting(Strategy):
    reads: tuple[str, ...] = ("drafts", "votes")

    def calls(self, item: _core.Item) -> int:
        return 2 * (self.options.drafts + self.options.votes)

    async def answer(self, item: _core.Item, model: Meter) -> Answer:
        question = self.prompt(item)
        # A plan is no answer, so planning must leave some of a cap for answering.
        with model.holding_back_half():
            call = (f"{self.statement(item)}\n\n{_PLAN}", Outline())
            replies = await model.ask_all([call] * self.options.drafts)
            plans = [it for it in replies if it and reading.visible(it.text)]
            if plan := await self._elect(item, model, "plans", plans):
                question += f"\n\nFollow this plan:\n{reading.visible(plan.text)}"
        drafts = await model.ask_all([(question, Solve(item))] * self.options.drafts)
        readable = [draft for draft, _ in reading.with_answers(item, drafts)]
        return Answer.of(await self._elect(item, model, "answers", readable) or drafts[0])

    async def _elect(
        self, item: _core.Item, model: Meter, kind: str, drafts: Sequence[Completion]
    ) -> Completion | None:
        """The draft with most votes. The earliest wins a tie."""
        if len(drafts) < 2:
            return next(iter(drafts), None)
        choices = tuple(reading.visible(draft.text) for draft in drafts)
        listed = (f"Choice {number}:\n{choice}" for number, choice in enumerate(choices, 1))
        ballot = [self.statement(item), _BALLOT.format(count=len(choices), kind=kind), *listed]
        call = ("\n\n".join([*ballot, 'End with "Best: N".']), Vote(item, choices))
        replies = await model.ask_all([call] * self.options.votes)
        votes = Counter(reading.vote(reply, len(choices)) for reply in replies if reply)
        return drafts[max(range(len(drafts)), key=votes.__getitem__)]
