"""What the modules that declare options share."""

import math
from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def stacked(*options: Decorator) -> Decorator:
    """One decorator that adds them all, in the order that --help then shows."""

    def add(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def finite(_context: click.Context, _option: click.Parameter, value: float | None) -> Any:
    """A callback. A `FloatRange` lets NaN through."""
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("it must be a finite number")
    return value
