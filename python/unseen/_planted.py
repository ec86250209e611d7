"""Derives planted plans again from a seed. They are in no instance, and are never stored."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from unseen import _core

FindPlan = Callable[[str], str | None]
"""From an item's id to its planted plan, as a reply. None where that isn't to be had."""


def derive(
    cell: Mapping[str, Any], seed: str, draws: Iterable[int]
) -> Iterator[tuple[str, str | None]]:
    """The instance's JSON text and the plan of each draw, one at a time."""
    parameters = json.dumps(cell["parameters"] or {})
    generator = _core.Generator(cell["puzzle"], cell["variant"], cell["level"], parameters, seed)
    for draw in draws:
        (item,) = generator.draw([draw])
        yield _core.instance_json(item), _core.planted(item)
