"""The flag that adds a model family's own tokens."""

import click

from unseen._core import split_thinking
from unseen._types import InputError


def _checked(
    _context: click.Context, _flag: click.Parameter, markers: tuple[str, ...]
) -> tuple[str, ...]:
    try:
        split_thinking("", markers=markers)
    except InputError as error:
        raise click.BadParameter(str(error)) from error
    return markers


option = click.option(
    "--marker",
    "markers",
    multiple=True,
    metavar="KIND=TOKENS",
    callback=_checked,
    help="A token of the model's family that isn't built in: thinking=OPEN...CLOSE, "
    "answer=OPEN...CLOSE, answer=LABEL or end=TOKEN. Repeat it for more.",
)
