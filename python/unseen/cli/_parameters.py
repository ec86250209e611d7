"""The `--param K=V` option."""

import json
from typing import Any

import click


def _parse(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> Any:
    parameters = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"it must look like NAME=VALUE, not {pair!r}")
        try:
            parameters[name] = json.loads(text.lower() if text in ("True", "False") else text)
        except ValueError:
            parameters[name] = text
    return parameters


parameter_option = click.option(
    "--param",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_parse,
    help="A puzzle's parameter; a table is given as a path. Repeat for several.",
)
