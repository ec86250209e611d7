"""One call to a model, made as the runner makes it."""

import asyncio

import unseen
from unseen import models
from unseen.models.base import Message, Request
from unseen.models.intents import Solve
from unseen.models.settings import Connection, Sampling


def request(item=None, key="key", max_tokens=None):
    item = item or unseen.generate("hanoi", level=3, count=1, variant="classic")[0]
    return Request((Message("user", item.prompt),), Solve(item), key, max_tokens)


def complete_all(sampling, connection, requests, tell=print):
    async def calls():
        model = models.connect(sampling, connection, tell)
        try:
            return await asyncio.gather(*map(model.complete, requests))
        finally:
            await model.close()

    return asyncio.run(calls())


def complete(url, sampling=None, **connection):
    sampling = sampling or Sampling("m")
    return complete_all(sampling, Connection(base_url=url, **connection), [request()])[0]
