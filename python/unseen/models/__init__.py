"""The models that can be evaluated, behind one asynchronous interface."""

from collections.abc import Callable

from unseen._extras import require
from unseen.models.access import Access
from unseen.models.base import Model
from unseen.models.retrying import Retrying
from unseen.models.settings import Connection, Sampling


def connect(sampling: Sampling, connection: Connection, tell: Callable[[str], None]) -> Model:
    """The model that `sampling` names. Makes no call; `tell` hears of waits and warnings.

    Each back end is imported only when chosen, as an SDK takes seconds to load.
    """
    if sampling.backend == "simulated":
        from unseen.models.simulated import Simulated

        return Simulated(sampling, tell)
    model: Model
    if sampling.backend == "anthropic":
        require("anthropic", "anthropic")
        access = Access.from_environment("anthropic", connection)
        from unseen.models.anthropic_native import Anthropic

        model = Anthropic(sampling, access)
    else:
        access = Access.from_environment("openai", connection)
        from unseen.models.openai_compatible import OpenAICompatible

        model = OpenAICompatible(sampling, access, connection.stream)
    return Retrying(model, connection, tell)
