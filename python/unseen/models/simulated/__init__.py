"""A built-in player that solves the public item, and slips on each step with a set probability."""

import asyncio
from collections.abc import Callable, Iterable
from random import Random

from unseen._catalog import is_plugin
from unseen._core import Item
from unseen.models import intents
from unseen.models.base import CUT_OFF, Completion, Request
from unseen.models.settings import Sampling
from unseen.models.simulated import searching
from unseen.models.simulated.routes import Route, route
from unseen.models.simulated.slip_rates import SlipRates
from unseen.models.simulated.solving import attempt
from unseen.models.simulated.thinking import think
from unseen.models.tokens import estimate_tokens, lowest_cap

_NO_ANSWER = (
    "warning: the simulated player gives up on {item.puzzle}. It knows a plug-in's answers only "
    "where that is installed, and with --seed or --db"
)
_GAVE_UP = (
    "warning: the simulated player gives up on items that its search can't solve within its "
    "budget, first at {item.puzzle} level {item.level}. It can derive a planted plan only with "
    "--seed or --db, and never for an imported item"
)


class Simulated:
    def __init__(self, sampling: Sampling, tell: Callable[[str], None] | None = None) -> None:
        self._slips = SlipRates.from_name(sampling.model)
        self._cap = sampling.token_cap
        self._tell = tell
        self._planted: dict[Item, str] = {}
        self._given_up: dict[Item, Route] = {}

    def learn(self, item: Item, plan: str) -> None:
        """Give the player an item's planted plan directly, so that no strategy ever holds it."""
        self._planted[item] = plan

    def memorise(self, items: Iterable[Item]) -> None:
        """Treat these items as leaked. Only a player whose name has `leak=P` is affected."""
        self._slips.memorised.update(items)

    async def complete(self, request: Request) -> Completion:
        await asyncio.sleep(0)  # Lets Ctrl-C and the submissions through.
        slip, intent = self._slips.usual, request.intent
        random = Random(f"{slip}/{request.key}")
        if not isinstance(intent, intents.Outline | intents.Rate):
            slip = self._slips.slip(intent.item, "".join(it.content for it in request.messages))
        text, thinking = self._respond(intent, slip, random)
        written, thought = estimate_tokens(text), estimate_tokens(thinking)
        finish_reason = "stop"
        cap = lowest_cap(self._cap, request.max_tokens)
        if cap is not None and written + thought > cap:
            # The thinking gives way first, so only an answer that can't fit is cut off.
            room = max(cap - written, 0)
            thinking, thought = thinking[: len(thinking) * room // max(thought, 1)], room
            if written > cap:
                text, written, finish_reason = text[: len(text) * cap // written], cap, CUT_OFF
        return Completion(
            text=text,
            thinking=thinking,
            finish_reason=finish_reason,
            input_tokens=sum(estimate_tokens(message.content) for message in request.messages),
            output_tokens=written + thought,
            reasoning_tokens=thought,
        )

    def _respond(self, intent: intents.Intent, slip: float, random: Random) -> tuple[str, str]:
        """(the reply, the thinking)."""
        match intent:
            case intents.Solve(item):
                meant = self._route(item)
                reply = attempt(meant, slip, random)
                return reply, think(meant, reply, slip, random)
            case intents.Review(item, reply):
                return searching.review(self._route(item), reply, slip, random), ""
            case intents.Continue(item, state):
                return searching.next_steps(self._route(item), state, slip, random), ""
            case intents.Propose(item, state):
                return searching.propose(self._route(item), state, slip, random), ""
            case intents.Judge(item, state, part):
                return searching.judge(self._route(item), state, part, slip, random), ""
            case intents.Vote(item, choices):
                return searching.vote(self._route(item), choices, slip, random), ""
            case intents.Outline():
                return "I will take what is asked for in order, one piece at a time.", ""
            case intents.Rate():
                return f"Rating: {random.randint(1, 10)}", ""

    def _route(self, item: Item) -> Route:
        found = self._given_up.get(item) or route(item, self._planted.get(item))
        if found.is_out_of_reach:
            if self._tell and not self._given_up:
                self._tell((_NO_ANSWER if is_plugin(item.puzzle) else _GAVE_UP).format(item=item))
            # Kept for the whole run, as each further sample would spend the budget again.
            self._given_up[item] = found
        return found

    async def close(self) -> None:
        pass
