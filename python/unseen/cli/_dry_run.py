"""What `--dry-run` prints."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

from unseen._catalog import usable_here
from unseen._prices import in_dollars
from unseen.cli._tables import print_line, print_table
from unseen.runner.forecast import Forecast
from unseen.runner.plan import RunPlan

_COLUMNS = {
    "samples": "samples",
    "calls": "calls",
    "input_tokens": "tokens in",
    "least_output_tokens": "out, at least",
    "most_output_tokens": "out, at most",
}


def print_forecasts(forecasts: Sequence[Forecast], as_json: bool) -> None:
    _warn_of_remote(forecasts)
    if as_json:
        click.echo(json.dumps(_as_json(forecasts), indent=2))
        return
    _print_cells(forecasts)
    _print_total(forecasts)


def print_each(plans: Sequence[RunPlan], each: Sequence[Sequence[Forecast]], as_json: bool) -> None:
    """Of several models."""
    _warn_of_remote(each[0])
    named = [
        (p.setup.sampling.model, p.label or "", its) for p, its in zip(plans, each, strict=True)
    ]
    if as_json:
        found = [{"model": model, "label": label, **_as_json(its)} for model, label, its in named]
        click.echo(json.dumps(found, indent=2))
        return
    for model, label, its in named:
        print_line(f"{model} ({label})" if label else model, "bold")
        _print_cells(its)
        if cost := _cost(its):
            print_line(f"It would cost {cost}.")
        print_line()
    _print_total([forecast for its in each for forecast in its])


def _warn_of_remote(forecasts: Sequence[Forecast]) -> None:
    for name in dict.fromkeys(each.puzzle for each in forecasts if not usable_here(each.puzzle)):
        click.echo(f"warning: only the server has {name}, so its prompts aren't counted", err=True)


def _total(forecasts: Sequence[Forecast]) -> dict[str, Any]:
    names = (*_COLUMNS, "least_dollars", "most_dollars")
    columns = {name: [getattr(found, name) for found in forecasts] for name in names}
    return {name: None if None in counts else sum(counts) for name, counts in columns.items()}


def _as_json(forecasts: Sequence[Forecast]) -> dict[str, Any]:
    cells = [
        {name: value for name, value in asdict(found).items() if name != "prices"}
        | _total([found])
        | {"over_cap": bool(found.over_cap)}
        for found in forecasts
    ]
    return {"dry_run": True, **_total(forecasts), "cells": cells}


def _print_cells(forecasts: Sequence[Forecast]) -> None:
    def figures(row: dict[str, int | None]) -> list[str]:
        return ["no cap" if row[name] is None else f"{row[name]:,}" for name in _COLUMNS]

    rows = [
        [
            f"{c.puzzle} {c.variant}",
            _levels(c.level, c.top_level),
            *figures(asdict(c)),
            "over cap" * bool(c.over_cap),
        ]
        for c in forecasts
    ]
    header = ["puzzle", ">level", *(f">{title}" for title in _COLUMNS.values()), ""]
    print_table(header, [*rows, ["total", "", *figures(_total(forecasts)), ""]])


def _cost(forecasts: Sequence[Forecast]) -> str | None:
    total = _total(forecasts)
    least, most = total["least_dollars"], total["most_dollars"]
    if least is None:
        return None
    if most is None and total["calls"]:
        return f"at least {in_dollars(least)}, with no cap"
    return f"about {in_dollars(least)} to {in_dollars(most)}" if most else in_dollars(0)


def _print_total(forecasts: Sequence[Forecast]) -> None:
    cost = f", costing {cost}" if (cost := _cost(forecasts)) else ""
    print_line(f"Expect {_total(forecasts)['calls']:,} calls{cost}. Nothing was spent.")
    print_line("Tokens are estimates. The least output is a short right answer with no thinking.")
    print_line("The most is every reply at the token cap.")
    if any(found.top_level for found in forecasts):
        print_line("Adaptive: the least assumes the cheapest level, and other figures the dearest.")


def _levels(level: int, top: int | None) -> str:
    return f"{level}-{top}" if top else str(level)
