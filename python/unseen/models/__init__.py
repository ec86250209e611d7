"""The models that can be evaluated, behind one asynchronous interface."""

from collections.abc import Callable
from dataclasses import replace

from unseen._extras import require
from unseen.models.access import Access
from unseen.models.base import Model
from unseen.models.diagnosing import Diagnosing
from unseen.models.open_files import fitting_concurrency
from unseen.models.retrying import Retrying
from unseen.models.settings import Connection, Sampling


def connect(sampling: Sampling, connection: Connection, tell: Callable[[str], None]) -> Model:
    """The model that `sampling` names. Makes no call; `tell` prints waits and warnings.

    Each back end is imported only when chosen, as an SDK takes seconds to load.
    """
    if sampling.simulated:
        from unseen.models.simulated import Simulated

        return Simulated(sampling, tell)
    model: Model
    if sampling.backend == "anthropic":
        require("anthropic", "anthropic")
        access = Access.from_environment("anthropic", connection)
        from unseen.models.anthropic_native import Anthropic

        model = Anthropic(sampling, access, tell)
    else:
        access = Access.from_environment("openai", connection)
        from unseen.models.openai_compatible import OpenAICompatible
        from unseen.models.openai_responses import OpenAIResponses

        api = OpenAIResponses if sampling.uses_responses else OpenAICompatible
        model = api(sampling, access, connection.stream, tell)
    concurrency = fitting_concurrency(connection.concurrency, tell)
    model = Retrying(model, replace(connection, concurrency=concurrency), tell)
    return Diagnosing(model, sampling, tell)
