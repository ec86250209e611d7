"""Who is looking at a page: a key in a header, a pass in a cookie, or a visitor."""

import asyncio
import secrets
from contextlib import suppress
from urllib.parse import parse_qs

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from unseen._types import InputError
from unseen.client import AccessError
from unseen.evidence.refusals import Refusal
from unseen.pages.calls import Viewer, as_error
from unseen.server import passes
from unseen.server.dispatch import Exchange
from unseen.server.front import Front
from unseen.server.passes import Pass
from unseen.supply.context import Caller
from unseen.v1.catalog_pb2 import GetServerInfoRequest

_FORM_BYTES = 1024
_FORM_SECONDS = 10


async def identify(front: Front, request: Request, *, public: bool) -> tuple[Viewer, Caller]:
    if token := Exchange.of("", request.headers.items()).token:
        return await _admitted(front, request, token)
    if held := request.cookies.get(_cookie_name(request)):
        # Whoever holds an expired pass is treated like a visitor who has none.
        with suppress(AccessError):
            return await _admitted(front, request, Pass(held))
    return await _admitted(front, request, Pass() if public else None)


async def sign_in(front: Front, request: Request) -> Response:
    """The key comes in a form's body, so that it is in no address, history or proxy's log."""
    body = b""
    async with asyncio.timeout(_FORM_SECONDS):
        async for chunk in request.stream():
            if len(body := body + chunk) > _FORM_BYTES:
                raise InputError("that is too long for a key")
    token = parse_qs(body.decode(errors="replace")).get("key", [""])[0].strip()
    _, caller = await _admitted(front, request, token or None)
    return _redirect_with_cookie(request, passes.issue(caller.key) if caller.key else "")


async def sign_out(request: Request) -> Response:
    return _redirect_with_cookie(request, "")


def from_link(front: Front, request: Request) -> Response:
    """The link that `unseen view` prints. Its secret is no key, and ends with the command."""
    secret, own = request.query_params["secret"], front.dispatcher.access.token
    if not (own and secrets.compare_digest(secret.encode(errors="replace"), own.encode())):
        raise as_error(Refusal("KEY_REQUIRED", "the link is out of date"))
    return _redirect_with_cookie(request, secret)


async def _admitted(front: Front, request: Request, token: str | None) -> tuple[Viewer, Caller]:
    async def ignore(_: bytes) -> None: ...

    viewer = Viewer(front, token, request.client.host if request.client else "")
    caller = (await viewer.stream("GetServerInfo", GetServerInfoRequest(), ignore)).caller
    assert caller is not None
    return viewer, caller


def _redirect_with_cookie(request: Request, value: str) -> Response:
    response = RedirectResponse("/", 303)
    # Behind a proxy that ends TLS, only the form's Origin tells that the browser used it.
    secure = request.headers.get("origin", request.scope["scheme"]).startswith("https")
    age = passes.DAYS * 86_400 if value else 0
    response.set_cookie(
        _cookie_name(request), value, age, secure=secure, httponly=True, samesite="lax"
    )
    return response


def _cookie_name(request: Request) -> str:
    """Cookies don't tell ports apart, and two servers may run on one machine."""
    port = request.url.port
    return f"unseen-{port}" if port else "unseen"
