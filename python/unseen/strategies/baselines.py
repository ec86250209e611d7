"""Strategies that ask for whole answers: once, many times, or again after a check."""

from collections.abc import Mapping

from unseen import _core
from unseen.models.base import Completion, Message
from unseen.models.intents import Review, Solve
from unseen.strategies import reading
from unseen.strategies.base import Answer, Options, Strategy
from unseen.strategies.meter import Meter

_CHECK = (
    "Check that answer against every rule, step by step. If it is right, end with the line "
    '"Verdict: correct". If it is not, end with a whole corrected answer in the form asked for.'
)


class Plain(Strategy):
    """The item's prompt as it stands, in one call."""

    instruction = ""

    def question(self, item: _core.Item) -> str:
        prompt = self.prompt(item)
        return f"{prompt}\n\n{self.instruction}" if self.instruction else prompt

    def calls(self, item: _core.Item) -> int:
        return 1

    async def answer(self, item: _core.Item, model: Meter) -> Answer:
        return Answer.of(await model.ask(self.question(item), Solve(item)))


class Verbatim(Plain):
    """Sends the caller's own prompt for each item that has one."""

    def __init__(self, options: Options, prompts: Mapping[_core.Item, str]) -> None:
        super().__init__(options)
        self._prompts = {_core.public_view(item): prompt for item, prompt in prompts.items()}

    def prompt(self, item: _core.Item) -> str:
        return self._prompts.get(item) or super().prompt(item)


class InputOutput(Plain):
    instruction = "Give the answer alone, with no working and no explanation."


class ChainOfThought(Plain):
    instruction = "Work it out step by step, writing down each step, before you give the answer."


class SelfConsistency(ChainOfThought):
    """The answer that most chains give, however each wrote it. The earliest wins a tie."""

    reads = ("chains",)

    def calls(self, item: _core.Item) -> int:
        return self.options.chains

    async def answer(self, item: _core.Item, model: Meter) -> Answer:
        chains = await model.ask_all([(self.question(item), Solve(item))] * self.options.chains)
        by_answer: dict[str, list[Completion]] = {}
        for chain, answer in reading.with_answers(item, chains):
            by_answer.setdefault(answer, []).append(chain)
        return Answer.of(max(by_answer.values(), key=len)[0] if by_answer else chains[0])


class Refine(ChainOfThought):
    """The model checks its own answer until it is content. No verifier tells it when to stop."""

    reads = ("refinements",)

    def calls(self, item: _core.Item) -> int:
        return 1 + self.options.refinements

    async def answer(self, item: _core.Item, model: Meter) -> Answer:
        best = await super().answer(item, model)
        for _ in range(self.options.refinements):
            dialogue = (
                Message("user", self.question(item)),
                Message("assistant", reading.visible(best.reply) or "I have no answer yet."),
                Message("user", _CHECK),
            )
            if (review := await model.ask(dialogue, Review(item, best.reply))) is None:
                break
            old, new = (_core.canonical_answer(item, text) for text in (best.reply, review.text))
            if old is not None:
                if review.unfinished:
                    continue
                if new == old:
                    break
                if reading.approves(review):
                    # It may correct the answer and approve of that. Read after the old reply, a
                    # correction is the final answer, whereas a mere quotation is not.
                    both = "\n\n".join(map(reading.visible, (best.reply, review.text)))
                    corrects = new is not None and new == _core.canonical_answer(item, both)
                    return Answer.of(review) if corrects else best
            if new is not None:
                best = Answer.of(review)
        return best
