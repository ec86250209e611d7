"""An environment for OpenEnv. Serve it with `uvicorn unseen.integrations.openenv:app`."""

from unseen._extras import require

require("openenv", "openenv")

from unseen.integrations.openenv._app import app  # noqa: E402
from unseen.integrations.openenv._environment import (  # noqa: E402
    UnseenAction,
    UnseenEnvironment,
    UnseenObservation,
)

__all__ = ["UnseenAction", "UnseenEnvironment", "UnseenObservation", "app"]
