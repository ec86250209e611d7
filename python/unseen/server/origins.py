"""Which requests are meant for this server, and not sent by a page of some other site.

A foreign page can make its own name point at this machine, and then its requests carry that name
as their Host. Or it can post here directly, and then they carry it as their Origin.
"""

import ipaddress
import re
from collections.abc import Collection

from starlette.requests import Request

from unseen._types import InputError

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+?)\.?)(?::[0-9]{1,5})?")


def checked_name(text: str) -> str:
    name = _name(text)
    if name is None:
        raise InputError(f"--http-name must be a name such as board.example.org, not {text!r}")
    return name


def objection(request: Request, names: Collection[str]) -> str | None:
    """Why the request is refused, if it is."""
    host = request.headers.get("host", "").lower()
    name, own_address = _name(host), (request.scope.get("server") or [""])[0]
    if name is None or not (name in names or name == own_address or _is_loopback(name)):
        return "this server doesn't answer to that Host: its operator can add it with --http-name"
    # A proxy that ends TLS may also rewrite the Host.
    own = {f"http://{host}", f"https://{host}", *(f"https://{name}" for name in names)}
    if any(origin.lower() not in own for origin in request.headers.getlist("origin")):
        return "this server takes no request from a page of another Origin"
    # An image or a script is fetched without an Origin. A link may be followed from anywhere.
    foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if foreign and request.headers.get("sec-fetch-dest", "document") != "document":
        return "this server takes no request from a page of another Origin"
    return None


def _name(host: str) -> str | None:
    parts = _HOST.fullmatch(host.lower())
    return parts and (parts[1] or parts[2])


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"
