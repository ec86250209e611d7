"""The public names, arguments, flags, keys and routes, which later releases must keep.

After adding to them, run this file with UNSEEN_RECORD=1. No line that a release had may ever leave
surface.txt. `buf breaking` guards the protos, and so the RPCs and the JSON that mirrors them.
"""

import ast
import csv
import dataclasses
import inspect
import json
import os
import pkgutil
import tomllib
from pathlib import Path

import click
import yaml

import unseen
import unseen.client
from tests.support.service import cli
from unseen import integrations
from unseen._plugins import loading
from unseen.cli import _study_file, main
from unseen.evidence import refusals
from unseen.integrations import curriculum, lm_eval, rewards
from unseen.integrations._episodes.options import ItemOptions, PlayOptions
from unseen.pages import site

IMPORTED = (unseen, unseen.client, curriculum, lm_eval, rewards)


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
        if parameter.envvar:
            yield f"environment {parameter.envvar}"
        choices = getattr(parameter.type, "choices", ())
        for flag in [*parameter.opts, *parameter.secondary_opts]:
            yield f"{name} {flag}"
            yield from (f"{name} {flag} {choice}" for choice in choices)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from flags(f"{name} {child}", command.get_command(context, child))


def python_names():
    for module in IMPORTED:
        for name in module.__all__:
            if not (module is unseen.client and name in unseen.__all__):
                yield from members(f"{module.__name__}.{name}", getattr(module, name))
    imported = {module.__name__ for module in IMPORTED}
    for found in pkgutil.iter_modules(integrations.__path__):
        name, path = f"{integrations.__name__}.{found.name}", Path(found.module_finder.path)
        if found.name[0] != "_" and name not in imported:
            files = path.glob(f"{found.name}/*.py" if found.ispkg else f"{found.name}.py")
            yield from names_in_source(name, files)


def names_in_source(module, files):
    """For an integration that can't be imported without its harness."""
    nodes = [node for file in files for node in ast.parse(file.read_text("utf-8")).body]
    (listed,) = (node.value for node in nodes if ast.unparse(node).startswith("__all__ ="))
    for name in ast.literal_eval(listed):
        yield f"{module}.{name}"
        for node in nodes:
            if getattr(node, "name", None) == name:
                yield from parts_in_source(f"{module}.{name}", node)


def parts_in_source(name, node):
    if isinstance(node, ast.FunctionDef):
        places = [*enumerate(node.args.args), *(("keyword", it) for it in node.args.kwonlyargs)]
        yield from (f"{name}({where}: {it.arg})" for where, it in places if it.arg != "self")
        return
    for part in node.body:
        if isinstance(part, ast.AnnAssign):
            yield f"{name}.{part.target.id}"
        elif isinstance(part, ast.FunctionDef) and part.name[0] != "_":
            yield from parts_in_source(f"{name}.{part.name}", part)


def declared_names():
    for puzzle in unseen.catalog():
        yield f"puzzle {puzzle.name}"
        yield from (f"puzzle {puzzle.name} {it.name}" for it in puzzle.parameters)
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
    plugin = {field.name for field in dataclasses.fields(loading.Plugin)} - {"methods"}
    tasks = lm_eval.include_path().glob("*.yaml")
    kinds = {
        "extra": settings["project"]["optional-dependencies"],
        "lm-eval task": [yaml.load(file.read_text(), yaml.BaseLoader)["task"] for file in tasks],
        "page": [route.path for route in site.Pages(front=None).routes],
        "page query": site.QUERY_KEYS,
        f"plug-in {loading.GROUP}": [*plugin, *loading._METHODS],
        "training option": [*ItemOptions.model_fields, *PlayOptions.model_fields],
        "top-level module": settings["tool"]["maturin"]["python-packages"],
        "refusal": [f"{reason} {code}" for reason, code in refusals.CODES.items()],
        "study": _study_file._OF_STUDY - {"adaptive"},
        "study [[models]]": ["name", *_study_file._OF_MODEL],
        "study [[puzzles]]": ["name", *_study_file._OF_PUZZLE],
    }
    yield from (f"{kind} {name}" for kind, names in kinds.items() for name in names)


def output_keys(folder):
    """The keys and columns that no proto describes, from real runs."""
    db = ("--db", folder / "runs.db")

    def printed(command, *more):
        return json.loads(cli(*command.split(), *more).stdout)

    def columns(*command):
        cli(*command, table := folder / "table.csv", *db)
        return next(csv.reader(table.read_text("utf-8-sig").splitlines()))

    run = unseen.evaluate(str.upper, ["hanoi"], 3, items=1, db=db[1])
    yield from (f"unseen.evaluate().{name}" for name in dir(run) if name[0] != "_")
    play = "--model simulated:0.1 --puzzle hanoi:4 --items 2 --json"
    probe = printed(f"probe {play}", *db)
    forecast = printed(f"eval {play} --model simulated:0.2 --dry-run", *db)[0]
    (item,) = unseen.generate("hanoi", 3, 1)
    kinds = {
        "eval --dry-run": forecast,
        "eval --dry-run cells": forecast["cells"][0],
        "evaluate().rows()": run.rows()[0],
        "export": columns("export", run.id, "-o"),
        "generate": printed("generate hanoi:3 --solutions"),
        "probe": probe,
        "probe tests": [key for test in probe["tests"] for key in test],
        "probe tests sides": [key for t in probe["tests"] for side in t["sides"] for key in side],
        "report --csv": columns("report", run.id, "-o", folder / "report.html", "--csv"),
        "verdict": unseen.verify(item, "").to_dict(),
    }
    yield from (f"key of {kind}: {key}" for kind, keys in kinds.items() for key in keys)


def test_the_surface_is_as_recorded(tmp_path):
    lines = {*flags("$ unseen", main), *python_names(), *declared_names(), *output_keys(tmp_path)}
    path = Path(__file__).with_name("surface.txt")
    promised = set(path.read_text().splitlines())
    assert promised - lines == set(), "these were promised, and are gone"
    if os.environ.get("UNSEEN_RECORD"):
        path.write_text("\n".join(sorted(lines)) + "\n")
    else:
        assert lines - promised == set(), (
            "these are new: record them if they are meant to be public"
        )
