"""An endpoint's address and key, and the care that keeps the key out of everything we write."""

import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from ipaddress import ip_address
from urllib.parse import parse_qsl, urlsplit
from urllib.request import getproxies, proxy_bypass

from unseen._types import InputError
from unseen.models.settings import Backend, Connection

_DEFAULT_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
# Anything shorter is a placeholder such as "x" or "none", and hiding it would garble messages.
_SHORTEST_SECRET = 6
_LONGEST_MESSAGE = 400


def public_url(url: str) -> str:
    """The address without the parts that can hold a secret: user, password and query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def endpoint_url(backend: Backend, connection: Connection) -> str:
    variable = f"{backend.upper()}_BASE_URL"
    url = connection.base_url
    if url is None:
        url = os.environ.get(variable) or _DEFAULT_URLS[backend]
    url = url.strip()
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        source = variable if connection.base_url is None else "--base-url"
        raise InputError(f"{source} must be an address such as http://127.0.0.1:8000/v1")
    return url


@dataclass(frozen=True)
class Access:
    url: str = field(repr=False)
    key: str = field(repr=False)
    key_variable: str

    @classmethod
    def from_environment(cls, backend: Backend, connection: Connection) -> "Access":
        url = endpoint_url(backend, connection)
        variable = connection.api_key_env or f"{backend.upper()}_API_KEY"
        key = os.environ.get(variable, "").strip()
        if not key and connection.api_key_env:
            # The value isn't shown, since a key is sometimes pasted here by mistake.
            raise InputError("--api-key-env must name an environment variable that is set")
        if not key and url == _DEFAULT_URLS[backend]:
            raise InputError(f"set {variable}, or give --base-url for a server of your own")
        if not re.fullmatch(r"[ -~]*", key):
            raise InputError(f"{variable} holds a line break or a character that no key has")
        return cls(url, key, variable)

    @property
    def local(self) -> bool:
        """Whether the endpoint is on this machine, where a proxy can't reach it."""
        host = (urlsplit(self.url).hostname or "").removesuffix(".")
        try:
            address = ip_address(host)
        except ValueError:
            return host.rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified

    @cached_property
    def name(self) -> str:
        """The address for error messages. It names any proxy, as the error may be the proxy's."""
        parts, proxies = urlsplit(self.url), getproxies()
        scheme = next((scheme for scheme in (parts.scheme, "all") if scheme in proxies), None)
        if scheme is None or self.local or proxy_bypass(parts.netloc.rpartition("@")[2]):
            return public_url(self.url)
        return f"{public_url(self.url)} (or the proxy in {scheme.upper()}_PROXY)"

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query))

    def quote(self, text: str) -> str:
        """A server's words as one short line that is safe to store and show. Some echo the key."""
        for secret in (self.key, urlsplit(self.url).password or "", *self.query.values()):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[hidden]")
        shown = "".join(c if c.isprintable() else " " for c in text[:_LONGEST_MESSAGE])
        return " ".join(shown.split()) + ("…" if len(text) > _LONGEST_MESSAGE else "")
