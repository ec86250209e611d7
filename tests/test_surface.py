"""The public names, arguments and flags, which later releases must keep.

After adding to them, run this file with UNSEEN_RECORD=1. No line may ever leave surface.txt.
"""

import dataclasses
import inspect
import os
from pathlib import Path

import click

import unseen
import unseen.client
from unseen.cli import main
from unseen.integrations import curriculum, rewards


def members(name, value):
    yield name
    if inspect.isclass(value):
        ours = [base for base in value.__mro__ if base.__module__.startswith("unseen")]
        found = {key: getattr(value, key) for base in ours for key in vars(base) if key[0] != "_"}
        if dataclasses.is_dataclass(value):
            found |= dict.fromkeys(field.name for field in dataclasses.fields(value))
        for key, member in found.items():
            yield from members(f"{name}.{key}", member)
        if value in (unseen.Client, unseen.AsyncClient, curriculum.Curriculum):
            yield from members(name, value.__init__)
    elif inspect.isroutine(value):
        for place, argument in enumerate(inspect.signature(value).parameters.values()):
            where = place if argument.kind <= argument.POSITIONAL_OR_KEYWORD else "keyword"
            if argument.name != "self":
                yield f"{name}({where}: {argument.replace(annotation=argument.empty)})"


def flags(name, command):
    yield name
    for parameter in command.params:
        choices = getattr(parameter.type, "choices", ())
        for flag in [*parameter.opts, *parameter.secondary_opts]:
            yield f"{name} {flag}"
            yield from (f"{name} {flag} {choice}" for choice in choices)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from flags(f"{name} {child}", command.get_command(context, child))


def test_the_surface_is_as_recorded():
    lines = set(flags("$ unseen", main))
    for module in (unseen, unseen.client, curriculum, rewards):
        for name in module.__all__:
            if not (module is unseen.client and name in unseen.__all__):
                lines.update(members(f"{module.__name__}.{name}", getattr(module, name)))
    for puzzle in unseen.catalog():
        lines.add(f"puzzle {puzzle.name}")
        lines.update(f"puzzle {puzzle.name} {it.name}" for it in puzzle.parameters)

    path = Path(__file__).with_name("surface.txt")
    promised = set(path.read_text().splitlines())
    assert promised - lines == set(), "these were promised, and are gone"
    if os.environ.get("UNSEEN_RECORD"):
        path.write_text("\n".join(sorted(lines)) + "\n")
    else:
        assert lines - promised == set(), (
            "these are new: record them if they are meant to be public"
        )
