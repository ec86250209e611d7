"""What the extension calls to make, load, solve and check a plug-in's instances.

An instance is the plug-in's own dict with one more key, the label. That holds the level and the
prompt, so a stored item can be served and shown without its plug-in. A public view is the label
alone.
"""

import hashlib
import json
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

from unseen._catalog import FRESH
from unseen._core import MAX_INSTANCE_BYTES
from unseen._core import PLUGIN_LABEL as LABEL
from unseen._plugins import loading
from unseen._plugins.loading import Plugin
from unseen._types import InputError, PluginError


class Parts(NamedTuple):
    level: int
    prompt: str
    private: tuple[str, str] | None
    """The whole instance's JSON, and the canonical form of the plug-in's part."""


def open_cell(puzzle: str, variant: str, level: int, parameters: str) -> tuple[int, int]:
    """The plug-in's version and the level, or InputError if it has no such cell."""
    plugin = loading.find(puzzle)
    if variant != FRESH:
        raise InputError(f"{puzzle} has no {variant:.40} variant, only fresh")
    if level not in plugin.levels:
        low, high = plugin.levels[0], plugin.levels[-1]
        raise InputError(f"level must be from {low} to {high} for fresh {puzzle}, not {level}")
    if names := list(json.loads(parameters)):
        raise InputError(f"{puzzle} takes no parameters, so not {names[0]!r:.40}")
    return plugin.version, level


def generate(puzzle: str, level: int, key: Sequence[int]) -> Parts:
    plugin = loading.find(puzzle)
    rng = random.Random(sum(word << 64 * place for place, word in enumerate(key)))
    made = plugin.call("generate", dict, level, rng)
    if LABEL in made:
        raise plugin.fault(f"returned the key {LABEL} from generate, which is reserved")
    try:
        # From here on the plug-in sees what JSON gives back, as it will after storage.
        data = json.loads(_text(made).encode())
    except (TypeError, ValueError, RecursionError) as error:
        raise plugin.fault("returned a dict from generate that isn't JSON", str(error)) from error
    return _labelled(plugin, data, level)


def read(puzzle: str, text: str) -> Parts:
    """Load an instance. Only one that was written or changed by hand needs the plug-in."""
    try:
        data, label = _split(text)
        level, prompt = label.get("level"), label.get("prompt")
        if type(level) is int and 0 <= level < 2**31 and isinstance(prompt, str):
            if not data and "digest" not in label:
                return Parts(level, prompt, None)
            if label.get("digest") == _digest(puzzle, data):
                return _parts(data, label)
    except InputError:
        loading.find(puzzle)  # A misspelt name is the likelier cause.
        raise
    plugin = loading.find(puzzle)
    level = label.get("level", plugin.levels[0])
    if type(level) is not int or level not in plugin.levels:
        raise InputError(f"instance field {LABEL}.level must be one of the levels of {puzzle}")
    return _labelled(plugin, data, level)


def solve(puzzle: str, text: str) -> str:
    plugin, data = _with_plugin(puzzle, text)
    return _encodable(plugin, "solve", plugin.call("solve", str, data))


def check(puzzle: str, text: str, answer: str) -> bool:
    plugin, data = _with_plugin(puzzle, text)
    return plugin.call("check", bool, data, answer)


def _with_plugin(puzzle: str, text: str) -> tuple[Plugin, dict[str, Any]]:
    """Each call gets its own copy of the data, so a plug-in that changes it harms nothing."""
    if not loading.is_installed(puzzle):
        raise PluginError(f"plug-in {puzzle} isn't installed here")
    plugin, data = loading.find(puzzle), json.loads(text)
    # Another version may have other rules, and would then score the same instance wrongly.
    if (version := data.pop(LABEL).get("version")) != plugin.version:
        raise plugin.fault(f"is at version {plugin.version}, and version {version} made this item")
    return plugin, data


def _labelled(plugin: Plugin, data: dict[str, Any], level: int) -> Parts:
    prompt = _encodable(plugin, "prompt", plugin.call("prompt", str, json.loads(_text(data))))
    digest = _digest(plugin.name, data)
    label = {"digest": digest, "level": level, "prompt": prompt, "version": plugin.version}
    if (size := len(_text(data | {LABEL: label}).encode())) > MAX_INSTANCE_BYTES:
        raise plugin.fault(
            f"made an instance of {size} bytes with its prompt; the limit is {MAX_INSTANCE_BYTES}"
        )
    return _parts(data, label)


def _parts(data: dict[str, Any], label: dict[str, Any]) -> Parts:
    whole = _text(data | {LABEL: dict(sorted(label.items()))})
    return Parts(label["level"], label["prompt"], (whole, _text(data, sort_keys=True)))


def _split(text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The plug-in's data, and the label."""
    try:
        data = json.loads(text)
        _text(data).encode()
    except (ValueError, RecursionError) as error:
        raise InputError(f"instance is not valid JSON: {error}") from None
    if not isinstance(data, dict):
        raise InputError("instance must be a JSON object")
    if not isinstance(label := data.pop(LABEL, {}), dict):
        raise InputError(f"instance field {LABEL} must be an object")
    return data, label


def _digest(puzzle: str, data: dict[str, Any]) -> str:
    """Tells whether a label's prompt was written for this data."""
    return hashlib.sha256(_text([puzzle, data], sort_keys=True).encode()).hexdigest()[:16]


def _encodable(plugin: Plugin, method: str, text: str) -> str:
    try:
        text.encode()
    except UnicodeError:
        raise plugin.fault(f"returned text from {method} that isn't valid Unicode") from None
    if not text.strip():
        raise plugin.fault(f"returned no text from {method}")
    return text


def _text(value: object, sort_keys: bool = False) -> str:
    return json.dumps(
        value, sort_keys=sort_keys, separators=(",", ":"), ensure_ascii=False, allow_nan=False
    )
