"""One sample of a strategy, against a model that is a plain function."""

import asyncio
from dataclasses import dataclass

import unseen
from unseen import _core, _search_trace, strategies
from unseen.models.base import Completion
from unseen.models.settings import Sampling
from unseen.models.simulated import Simulated
from unseen.strategies.base import Answer, Options
from unseen.strategies.meter import Caps, Meter


class Script:
    """Replies with what `respond(intent)` gives: a text or a Completion."""

    def __init__(self, respond):
        self.respond = respond
        self.requests = []
        self.in_flight = self.most_in_flight = 0

    async def complete(self, request):
        self.requests.append(request)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        await asyncio.sleep(0)
        self.in_flight -= 1
        reply = self.respond(request.intent)
        if isinstance(reply, Completion):
            return reply
        return Completion(reply, finish_reason="stop", input_tokens=10, output_tokens=5)

    def intents(self, kind):
        return [request.intent for request in self.requests if isinstance(request.intent, kind)]


def in_turn(*replies):
    left = iter(replies)
    return Script(lambda intent: next(left))


def simulated(slip, *knows, tell=None, **settings):
    """`knows` are generated items whose planted plans it is given."""
    model = Simulated(Sampling(f"simulated:{slip}", **settings), tell)
    for item in knows:
        model.learn(_core.public_view(item), _core.planted(item))
    return model


@dataclass
class Played:
    item: unseen.Item
    answer: Answer
    meter: Meter

    @property
    def verdict(self):
        return unseen.verify(self.item, self.answer.reply, self.answer.finish_reason)

    @property
    def trace(self):
        return _search_trace.loads(self.answer.search_trace)


def play(strategy, item, model, key=None, **settings):
    options = Options(strategy, **settings)
    player = strategies.build(options)
    meter = Meter(model, key or item.fingerprint, Caps(options.max_calls, options.max_item_tokens))
    return Played(item, asyncio.run(player.answer(_core.public_view(item), meter)), meter)
