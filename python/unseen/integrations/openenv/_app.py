"""The server that openenv.yaml names."""

from openenv.core.env_server import create_app
from starlette.requests import Request
from starlette.responses import JSONResponse

from unseen._types import InputError
from unseen.integrations.openenv._environment import (
    UnseenAction,
    UnseenEnvironment,
    UnseenObservation,
)

_MAX_SESSIONS = 1024


def _refuse(_request: Request, error: Exception) -> JSONResponse:
    """OpenEnv passes an error's words on over the WebSocket, but over HTTP it answers 500."""
    return JSONResponse({"detail": str(error)}, status_code=400)


app = create_app(
    UnseenEnvironment,
    UnseenAction,
    UnseenObservation,
    env_name="unseen",
    max_concurrent_envs=_MAX_SESSIONS,
)
app.add_exception_handler(InputError, _refuse)
