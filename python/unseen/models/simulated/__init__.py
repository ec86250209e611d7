"""A built-in player that solves the public item, and slips on each step with a set probability."""

import asyncio
from random import Random

from unseen._types import InputError
from unseen.models import intents
from unseen.models.base import CUT_OFF, Completion, Request
from unseen.models.settings import Sampling
from unseen.models.simulated import searching
from unseen.models.simulated.solving import attempt
from unseen.models.simulated.thinking import think
from unseen.models.tokens import estimate_tokens, lowest_cap


def _slip_probability(model: str) -> float:
    try:
        if 0 <= (slip := float(model.partition(":")[2])) <= 1:
            return slip
    except ValueError:
        pass
    raise InputError(
        f"--model {model!r} needs a slip probability from 0 to 1, as in simulated:0.01"
    )


class Simulated:
    def __init__(self, sampling: Sampling) -> None:
        self._slip = _slip_probability(sampling.model)
        self._cap = sampling.token_cap

    async def complete(self, request: Request) -> Completion:
        await asyncio.sleep(0)  # Lets Ctrl-C and the submissions through.
        text, thinking = self._respond(request.intent, Random(f"{self._slip}/{request.key}"))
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

    def _respond(self, intent: intents.Intent, random: Random) -> tuple[str, str]:
        """(the reply, the thinking)."""
        slip = self._slip
        match intent:
            case intents.Solve(item):
                reply = attempt(item, slip, random)
                return reply, think(item, reply, slip, random)
            case intents.Review(item, reply):
                return searching.review(item, reply, slip, random), ""
            case intents.Continue(item, state):
                return searching.go_on(item, state, slip, random), ""
            case intents.Propose(item, state):
                return searching.propose(item, state, slip, random), ""
            case intents.Judge(item, state, part):
                return searching.judge(item, state, part, slip, random), ""
            case intents.Vote(item, choices):
                return searching.vote(item, choices, slip, random), ""
            case intents.Outline():
                return "I will take what is asked for in order, one piece at a time.", ""
            case intents.Rate():
                return f"Rating: {random.randint(1, 10)}", ""

    async def close(self) -> None:
        pass
