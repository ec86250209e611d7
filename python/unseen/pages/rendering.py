"""Puts the report's templates, and those here, in the frame of a served page."""

import hashlib
import threading
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

import jinja2
from cachetools import LRUCache
from markupsafe import Markup

from unseen.report import page
from unseen.report.charts import Panel, inline_svg
from unseen.report.gathering import Report

_SCRIPT = files("unseen.pages").joinpath("templates", "live.js").read_text("utf-8")
_SCRIPT_HASH = b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
# The figures are SVG with style attributes, which no hash can cover.
POLICY = (
    f"default-src 'none'; script-src 'sha256-{_SCRIPT_HASH}'; style-src 'unsafe-inline'; "
    "img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_CACHE_CHARACTERS = 16 << 20
# Matplotlib's settings are global.
_drawing = threading.Lock()


@dataclass(frozen=True)
class Frame:
    """What surrounds every page."""

    name: str | None = None
    """Whose key the viewer holds."""
    may_sign_in: bool = False
    may_export_sets: bool = False
    stamp: str | None = None
    """Set on a page that follows a run. It changes whenever the page would."""


def render(template: str, frame: Frame, **values: Any) -> str:
    return _environment().get_template(template).render(frame=frame, **values)


def report(found: Report, frame: Frame, template: str, **values: Any) -> str:
    """Render a template that uses the same values as the report's own templates."""
    return render(template, frame, **page.values(found), **values)


class PageCache:
    """Pages that are slow to make. Each is kept under a hash of all the data that it shows."""

    def __init__(self) -> None:
        self._pages: LRUCache[bytes, str] = LRUCache(_CACHE_CHARACTERS, getsizeof=len)
        self._lock = threading.Lock()

    def get(self, data: object, draw: Callable[[], str]) -> str:
        key = hashlib.sha256(repr(data).encode()).digest()
        with self._lock:
            if key in self._pages:
                return self._pages[key]
        if len(text := draw()) <= _CACHE_CHARACTERS:
            with self._lock:
                self._pages[key] = text
        return text


def link(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


@cache
def _environment() -> jinja2.Environment:
    environment = page.environment()
    loaders = [jinja2.PackageLoader("unseen.pages"), jinja2.PackageLoader("unseen.report")]
    environment.loader = jinja2.ChoiceLoader(loaders)
    environment.globals |= {"svg": _svg, "link": link, "script": Markup(_SCRIPT)}
    return environment


def _svg(panel: Panel, name: str) -> Markup:
    with _drawing:
        return Markup(inline_svg(panel, name))
