"""Derives planted plans again from a seed. They are in no instance, and are never stored."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from unseen import _core
from unseen._catalog import is_plugin

FindPlan = Callable[[str], str | None]
"""From an item's id to its planted plan, as a reply. None where that isn't to be had."""


def derive(
    cell: Mapping[str, Any], seed: str, draws: Iterable[int]
) -> Iterator[tuple[str, str | None]]:
    """The served instance's JSON text and the plan of each draw, one at a time."""
    parameters = json.dumps(cell["parameters"] or {})
    generator = _core.Generator(cell["puzzle"], cell["variant"], cell["level"], parameters, seed)
    for draw in draws:
        (item,) = generator.draw([draw])
        yield _core.instance_json(_core.public_view(item)), known_answer(item)


def known_answer(item: _core.Item) -> str | None:
    """What a generated item knows and its served form doesn't: its plan, or a plug-in's answer."""
    if not is_plugin(item.puzzle):
        return _core.planted(item)
    solution = _core.solve(item)
    return solution.text if solution else None
