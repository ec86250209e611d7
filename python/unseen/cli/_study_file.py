"""Reads a study from TOML. Its keys are the flags of `unseen eval`, with the same checks."""

import difflib
import json
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import click

from unseen import strategies
from unseen._catalog import facts, find_puzzle
from unseen._files import open_text
from unseen._files.items import read_fingerprints
from unseen._levels import levels_text
from unseen._prices import PRICE_NAMES
from unseen._spec import Cell
from unseen._types import InputError
from unseen.cli._eval_flags import EvalFlags
from unseen.models.settings import Connection, Sampling
from unseen.runner.plan import Calling, NewItems, RunPlan, from_fields
from unseen.runner.presets import PRESETS
from unseen.runner.service import Service
from unseen.runner.study import Study
from unseen.strategies.base import Options

Table = dict[str, Any]

_LIMITS = {"budget", "max_total_tokens"}
_OF_MODEL = {
    *(field.name for kind in (Sampling, Options, Connection, Calling) for field in fields(kind)),
    *("label", "step", "samples", "stop_after_collapse", *PRICE_NAMES),
} - {"connection", *_LIMITS}
_OF_PUZZLE = {"levels", "items", "variant", "parameters", "gap"}
_OF_STUDY = {
    "name",
    "seed",
    "preset",
    "exclude",
    "adaptive",
    "models",
    "puzzles",
    *_LIMITS,
    *_OF_PUZZLE,
} | (_OF_MODEL - {"model", "label", "step"})
_BESIDE_THE_FILE = {"concurrency", "retries", "timeout", "stream", *_LIMITS}
_OF_COMMAND = {"config", "dry_run", "as_json", "db", "server", "token", "tls", "ca_file"}


class StudyFile:
    def __init__(
        self, context: click.Context, flags: Table, typed: Mapping[str, str], service: Service
    ) -> None:
        for name in sorted(typed.keys() - _BESIDE_THE_FILE - _OF_COMMAND):
            raise InputError(f"{typed[name]} can't go with --config, as the file holds the study")
        if not flags["config"]:
            raise InputError("--config is empty")
        self._path = Path(flags["config"])
        self._context, self._defaults, self._service = context, flags, service
        self._overrides = {name: flags[name] for name in _BESIDE_THE_FILE & typed.keys()}
        self._options = {option.name: option for option in context.command.params}

    def read(self) -> Study:
        with open_text(self._defaults["config"]) as file:
            text = file.read()
        with self._at(""):
            document = _known(tomllib.loads(text), _OF_STUDY)
            name = document.pop("name", self._path.stem)
            if not (isinstance(name, str) and name.strip()):
                raise InputError("name must be text")
            models = _entries(document.pop("models", []), "models")
            puzzles = _entries(document.pop("puzzles", []), "puzzles")
            excluded = document.pop("exclude", [])
            common = self._checked(document)
            if not models:
                raise InputError("there is no [[models]] table, so nothing would run")
            if not (puzzles or "preset" in common):
                raise InputError("give a [[puzzles]] table, or a preset")
        preset = PRESETS[common["preset"]].flags if "preset" in common else {}
        shared = {**self._defaults, **preset, **common}
        cells = self._cells(puzzles, shared, common)
        plans: list[RunPlan] = []
        for number, entry in enumerate(models, 1):
            with self._at(f", model {number}"):
                plans.append(self._plan(entry, shared, NewItems(cells)))
                names = [(plan.setup.sampling.model, plan.label) for plan in plans]
                if names[-1] in names[:-1]:
                    raise InputError("an earlier model has this name: give each its own label")
        with self._at(", exclude"):
            files = excluded if isinstance(excluded, list) else [excluded]
            levels = {(cell.puzzle, cell.level) for cell in cells}
            exclude = read_fingerprints([self._beside(str(each)) for each in files], within=levels)
        return Study(
            name, cells, common.get("seed"), plans, sorted(exclude), common.get("adaptive")
        )

    def _cells(self, puzzles: list[Table], shared: Table, common: Table) -> list[Cell]:
        cells: dict[str, Cell] = {}
        for number, entry in enumerate(puzzles or [{}], 1):
            with self._at(f", puzzle {number}" if puzzles else ""):
                own = _known(entry, {"name", *_OF_PUZZLE})
                name = own.pop("name", None)
                if puzzles and not isinstance(name, str):
                    raise InputError('give its name, such as name = "hanoi"')
                flags = {**shared, **self._checked(own), "puzzle": [name] if name else []}
                typed = {key: key for key in _OF_PUZZLE & (own.keys() | common.keys())}
                # Prices and the like are the models' concern.
                flags |= dict.fromkeys(PRICE_NAMES)
                flags["parameters"] = self._with_table_found(name, flags["parameters"])
                strategy = strategies.build(from_fields(Options, flags))
                items = EvalFlags(flags, typed, self._service).items(strategy)
                assert isinstance(items, NewItems)
                for cell in items.cells:
                    cell.examples(1)
                    if cells.setdefault(repr(cell._replace(items=0)), cell) != cell:
                        raise InputError(f"{cell.puzzle} level {cell.level} is in the study twice")
        return list(cells.values())

    def _plan(self, entry: Table, shared: Table, items: NewItems) -> RunPlan:
        entry = _known(entry, {"name", *_OF_MODEL})
        # With both, `name` is what to call it and `model` is what to ask the endpoint for.
        if "name" in entry:
            if {"model", "label"} <= entry.keys():
                raise InputError("with model given, name and label mean the same: keep one")
            entry["label" if "model" in entry else "model"] = entry.pop("name")
        if "model" not in entry:
            raise InputError('give its name at the endpoint, such as model = "my-model"')
        own = self._checked(entry)
        flags = {**shared, **own, **self._overrides}
        plan = EvalFlags(flags, {key: key for key in own}, self._service).run_plan(items)
        if plan.label is None and plan.setup.step is not None:
            return replace(plan, label=f"step {plan.setup.step}")
        return plan

    def _checked(self, table: Table) -> Table:
        checked = {}
        for key, value in table.items():
            try:
                checked[key] = self._value(key, value)
            except click.BadParameter as error:
                raise InputError(f"{key}: {error.message}") from None
        return checked

    def _value(self, key: str, value: Any) -> Any:
        if key == "levels":
            return levels_text(value)
        if key in ("parameters", "extra_body"):
            try:
                return {**json.loads(value if isinstance(value, str) else json.dumps(value))}
            except (TypeError, ValueError):
                raise click.BadParameter("it must be a table, such as { a = 1 }") from None
        option = self._options[key]
        if option.multiple and key != "model":
            return tuple(map(str, value if isinstance(value, list) else [value]))
        if isinstance(value, list | dict):
            raise click.BadParameter("it must be a single value")
        if isinstance(value, bool) and option.type is not click.BOOL:
            raise click.BadParameter(f"it can't be {str(value).lower()}")
        # As text, since click would round 2.5 down for a count.
        text = str(value).replace("\r\n", "\n")
        if not text and key != "label":
            raise click.BadParameter("it is empty")
        if key == "template":
            if "{" in text and "prompt" in text:
                raise click.BadParameter("it names a file, so put this text in one")
            text = self._beside(text)
        converted = option.type.convert(text, option, self._context)
        if option.callback and key != "preset":
            return option.callback(self._context, option, converted)
        return converted

    def _with_table_found(self, name: str | None, parameters: Table) -> Table:
        table = facts(find_puzzle(name.partition(":")[0]).name).private_table if name else None
        if table and isinstance(parameters.get(table), str):
            return {**parameters, table: self._beside(parameters[table])}
        return parameters

    def _beside(self, path: str) -> str:
        return str(self._path.parent / Path(path).expanduser())

    @contextmanager
    def _at(self, place: str) -> Iterator[None]:
        try:
            yield
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{self._path} is not valid TOML: {error}") from None
        except InputError as error:
            raise InputError(f"{self._path}{place}: {error}") from None


def _entries(value: object, key: str) -> list[Table]:
    """A bare string stands for a table with only its name."""
    if not (isinstance(value, list) and all(isinstance(each, str | dict) for each in value)):
        raise InputError(f"write each of the {key} under a line [[{key}]]")
    return [{"name": each} if isinstance(each, str) else each for each in value]


def _known(table: Table, allowed: set[str]) -> Table:
    """The table with its keys in one spelling. A slip must not pass for a default."""
    known = {}
    for written, value in table.items():
        key = written.replace("-", "_")
        if key in known:
            raise InputError(f"{key} is given twice")
        if key not in allowed:
            raise InputError(f"unknown key {written!r}; {_advice(key, allowed)}")
        known[key] = value
    return known


def _advice(key: str, allowed: set[str]) -> str:
    if key == "api_key":
        return "keep the key in a variable, and name that in api_key_env"
    if key in _OF_STUDY:
        return "it belongs at the top, above the first [[table]]"
    close = difflib.get_close_matches(key.lower(), allowed, 1)
    return f"did you mean {close[0]}?" if close else f"allowed: {', '.join(sorted(allowed))}"
