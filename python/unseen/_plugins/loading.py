"""Finds plug-ins by their entry points, and is the only place that runs their code."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

from unseen._core import built_in_names
from unseen._types import InputError, PluginError

GROUP = "unseen.puzzles"

# Names turn up in `NAME:LEVELS`, in lists with commas, in `NAME.prompt` and in metrics' names.
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_METHODS = ("generate", "prompt", "solve", "check")
_HIGHEST_LEVEL = 999
_HIGHEST_VERSION = 2**31 - 1

T = TypeVar("T")


@dataclass(frozen=True)
class Plugin:
    """A plug-in whose attributes have been checked."""

    name: str
    description: str
    version: int
    levels: range
    methods: Mapping[str, Any]

    def call(self, method: str, returns: type[T], *arguments: object) -> T:
        with _guard(self.name, f"in {method}"):
            result = self.methods[method](*arguments)
            # NumPy's booleans and strings stand for Python's.
            result = result.tolist() if hasattr(result, "tolist") else result
        if not isinstance(result, returns):
            kind = type(result).__name__
            raise self.fault(f"returned {kind} from {method}, which must return {returns.__name__}")
        return result

    def fault(self, predicate: str, private_detail: str = "") -> PluginError:
        return PluginError(f"plug-in {self.name} {predicate}", private_detail)


def names() -> list[str]:
    """The names of all installed plug-ins, whether they load or not. It imports none of them."""
    return sorted(_entry_points())


def is_installed(name: str) -> bool:
    return name in _entry_points()


def find(name: str) -> Plugin:
    """Imports this plug-in and no other, so that one can't harm the rest."""
    points = _entry_points().get(name)
    if not points and name in built_in_names():
        raise InputError(f"{name} is built in, not a plug-in")
    if not points:
        known = dict.fromkeys([*built_in_names(), *names()])
        shown = json.dumps(name[:40]) + "..." * (len(name) > 40)
        raise InputError(f"unknown puzzle {shown}; the puzzles are {', '.join(known)}")
    if isinstance(found := _load_once(name, points), PluginError):
        # The whole message is safe to show: no instance exists yet that it could give away.
        raise PluginError(str(found)) from found.__cause__
    return found


@cache
def _load_once(name: str, points: tuple[EntryPoint, ...]) -> Plugin | PluginError:
    try:
        return _load(name, points)
    except PluginError as error:
        return error


def _load(name: str, points: tuple[EntryPoint, ...]) -> Plugin:
    sources = " and ".join(point.value for point in points)
    if name in built_in_names():
        raise PluginError(f"plug-in {sources} takes the name of the built-in {name}: rename it")
    if len(points) > 1:
        raise PluginError(f"plug-ins {sources} take the same name, {name}: rename or remove one")
    with _guard(f"{name} ({sources})", "while loading"):
        puzzle = points[0].load()
        fields = ("name", "description", "version", "levels", *_METHODS)
        stated: dict[str, Any] = {field: getattr(puzzle, field, None) for field in fields}
    if isinstance(puzzle, type):
        raise PluginError(f"plug-in {name} ({sources}) is a class: name an object of it instead")
    if problem := _problem(name, stated):
        raise PluginError(f"plug-in {name} ({sources}) can't be used: {problem}")
    methods = {method: stated.pop(method) for method in _METHODS}
    return Plugin(**stated, methods=methods)


def _problem(name: str, stated: Mapping[str, Any]) -> str | None:
    own, version, levels = stated["name"], stated["version"], stated["levels"]
    if not isinstance(own, str) or not _NAME.fullmatch(own):
        return "its name must be a lower-case letter, then up to 31 of a-z, 0-9, _ and -"
    if own in built_in_names():
        return f"it takes the name of the built-in {own}"
    if own != name:
        return f"its name, {own}, must be that of its entry point"
    if not isinstance(stated["description"], str):
        return "its description must be a string"
    if type(version) is not int or not 0 <= version <= _HIGHEST_VERSION:
        return f"its version must be a whole number from 0 to {_HIGHEST_VERSION}"
    is_span = isinstance(levels, range) and levels and levels.step == 1
    if not (is_span and levels[0] >= 0 and levels[-1] <= _HIGHEST_LEVEL):
        return f"its levels must be a range with no gaps within 0 to {_HIGHEST_LEVEL}"
    missing = [method for method in _METHODS if not callable(stated[method])]
    return f"it has no method {' or '.join(missing)}" if missing else None


@contextmanager
def _guard(plugin: str, where: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise
    # A plug-in that calls `sys.exit` mustn't end the program that uses it.
    except BaseException as error:
        what = f"plug-in {plugin} raised {type(error).__name__} {where}"
        raise PluginError(what, " ".join(str(error).split())) from error


def _entry_points() -> Mapping[str, tuple[EntryPoint, ...]]:
    return _entry_points_on(tuple(sys.path))


@cache
def _entry_points_on(_path: tuple[str, ...]) -> Mapping[str, tuple[EntryPoint, ...]]:
    found: dict[str, dict[str, EntryPoint]] = {}
    for point in entry_points(group=GROUP):
        found.setdefault(point.name, {})[point.value] = point
    return {name: tuple(by_value.values()) for name, by_value in found.items()}
