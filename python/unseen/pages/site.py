"""The pages' routes: who is looking, signing in, and a thread to build each page on."""

import asyncio
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from weakref import WeakValueDictionary

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from unseen._types import InputError
from unseen.client import ServiceError
from unseen.pages import attempts, downloads, overviews, rendering, sessions
from unseen.pages.calls import Viewer, as_error
from unseen.pages.rendering import Frame, PageCache
from unseen.pages.visit import Unchanged, Visit
from unseen.server.front import Front
from unseen.server.places import Party, Places, Ticket, busy

PAGES: dict[str, Callable[[Visit], str]] = {
    "/": overviews.home,
    "/boards/{id}": overviews.board,
    "/season": overviews.season,
    "/model": overviews.model,
    "/runs/{id}": overviews.run,
    "/runs/{id}/attempts": attempts.page,
    "/runs/{id}/report": overviews.report,
}
QUERY_KEYS = ("after", "level", "name", "outcome", "puzzle", "unverified")
"""All that a page may read from its address. People keep links, so these are promised."""
_BUNDLES = {
    "/boards/{id}/bundle.jsonl": "ExportItemSet",
    "/runs/{id}/bundle.jsonl": "ExportEvaluation",
}
_THREADS = 4
_MOST_WAITING_PER_VIEWER = 200
_STATUSES = {
    "INVALID_ARGUMENT": 400,
    "UNAUTHENTICATED": 401,
    "PERMISSION_DENIED": 403,
    "NOT_FOUND": 404,
    "FAILED_PRECONDITION": 409,
    "RESOURCE_EXHAUSTED": 429,
    "UNAVAILABLE": 503,
}


class Pages:
    """An ASGI application. With `public`, whoever has no key sees the boards."""

    def __init__(self, front: Front, *, public: bool = False) -> None:
        self._front, self._public = front, public
        self._threads = ThreadPoolExecutor(_THREADS)
        self._places = Places(_THREADS, each=2)
        self._parties: WeakValueDictionary[object, Party] = WeakValueDictionary()
        self._cache = PageCache()
        self.routes = [
            *(Route(path, partial(self._show, build)) for path, build in PAGES.items()),
            *(Route(path, partial(self._bundle, method)) for path, method in _BUNDLES.items()),
            Route("/sign-in", self._sign_in, methods=["GET", "POST"]),
            Route("/sign-out", sessions.sign_out, methods=["POST"]),
        ]
        handlers = dict.fromkeys(
            (ServiceError, InputError, HTTPException, ClientDisconnect), _failure
        )
        self._app = Starlette(routes=self.routes, exception_handlers=handlers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)

    async def _show(self, build: Callable[[Visit], str], request: Request) -> Response:
        if "secret" in request.query_params:
            return sessions.from_link(self._front, request)
        viewer, caller = await sessions.identify(self._front, request, public=self._public)
        frame = Frame(
            name=caller.entrant if caller.key else None,
            may_sign_in=not (caller.key or caller.operator),
            may_export_sets=caller.operator or caller.reader,
        )
        request.state.frame = frame
        stamp = request.headers.get("if-none-match", "").strip('"')
        id_ = request.path_params.get("id", "")
        query = {key: value for key, value in request.query_params.items() if key in QUERY_KEYS}
        visit = Visit(viewer, viewer.client(), id_, query, frame, self._cache, stamp)
        # All visitors together have one viewer's share, which leaves room for those with keys.
        party = self._parties.setdefault(caller.key and caller.key.id, Party())
        if party.calls >= _MOST_WAITING_PER_VIEWER:
            raise as_error(busy("too many pages are waiting already"))
        ticket, leaving = Ticket(party), asyncio.create_task(_cancel_on_disconnect(request, viewer))
        party.calls += 1
        try:
            await self._places.take(ticket)
            building = asyncio.get_running_loop().run_in_executor(self._threads, build, visit)
            return _html(await building)
        except Unchanged:
            return Response(status_code=304)
        finally:
            party.calls -= 1
            ticket.leave(self._places)
            leaving.cancel()

    async def _bundle(self, method: str, request: Request) -> Response:
        viewer, _ = await sessions.identify(self._front, request, public=self._public)
        return downloads.Bundle(viewer, method, request.path_params["id"])

    async def _sign_in(self, request: Request) -> Response:
        if request.method == "POST":
            return await sessions.sign_in(self._front, request)
        return _html(rendering.render("sign_in.html", Frame(), problem=None))


async def _cancel_on_disconnect(request: Request, viewer: Viewer) -> None:
    await downloads.wait_for_disconnect(request.receive)
    viewer.cancel()


def _html(text: str, status: int = 200) -> Response:
    body = text.encode(errors="replace")
    return HTMLResponse(body, status, {"content-security-policy": rendering.POLICY})


async def _failure(request: Request, error: Exception) -> Response:
    status, message = 400, str(error)
    if isinstance(error, ServiceError):
        status = _STATUSES.get(error.code, 500)
    elif isinstance(error, HTTPException):
        status, message = error.status_code, "there is no such page"
    if status == 401:
        problem = message if request.method == "POST" else None
        response = _html(rendering.render("sign_in.html", Frame(), problem=problem), status)
        response.headers["www-authenticate"] = "Bearer"
        return response
    frame = getattr(request.state, "frame", Frame())
    response = _html(rendering.render("failure.html", frame, status=status, why=message), status)
    if isinstance(error, ServiceError) and error.retry_after is not None:
        response.headers["retry-after"] = str(math.ceil(error.retry_after))
    return response
