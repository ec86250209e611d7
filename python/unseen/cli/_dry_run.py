"""What `unseen eval --dry-run` prints."""

import json
from collections.abc import Sequence
from dataclasses import asdict

import click

from unseen._catalog import usable_here
from unseen.cli._tables import print_line, print_table
from unseen.runner.forecast import Forecast

_COLUMNS = {
    "samples": "samples",
    "calls": "calls",
    "input_tokens": "tokens in",
    "least_output_tokens": "out, at least",
    "most_output_tokens": "out, at most",
}


def print_forecasts(forecasts: Sequence[Forecast], as_json: bool) -> None:
    cells = [asdict(found) | {"over_cap": bool(found.over_cap)} for found in forecasts]
    columns = {name: [cell[name] for cell in cells] for name in _COLUMNS}
    total = {name: None if None in counts else sum(counts) for name, counts in columns.items()}
    for name in dict.fromkeys(each.puzzle for each in forecasts if not usable_here(each.puzzle)):
        click.echo(f"warning: only the server has {name}, so its prompts aren't counted", err=True)
    if as_json:
        click.echo(json.dumps({"dry_run": True, **total, "cells": cells}, indent=2))
        return

    def figures(row: dict[str, int | None]) -> list[str]:
        return ["no cap" if row[name] is None else f"{row[name]:,}" for name in _COLUMNS]

    rows = [
        [
            f"{c['puzzle']} {c['variant']}",
            _levels(c["level"], c["top_level"]),
            *figures(c),
            "over cap" * c["over_cap"],
        ]
        for c in cells
    ]
    header = ["puzzle", ">level", *(f">{title}" for title in _COLUMNS.values()), ""]
    print_table(header, [*rows, ["total", "", *figures(total), ""]])
    print_line(
        f"Expect {total['calls']:,} calls. Tokens are estimates: at least the shortest right "
        "answers (or the move limit, where none is proved) with no thinking, and at most every "
        "reply at the cap. Nothing was spent."
    )
    if any(found.top_level for found in forecasts):
        print_line("Adaptive: the least is at the cheapest level, and the rest at the dearest.")


def _levels(level: int, top: int | None) -> str:
    return f"{level}-{top}" if top else str(level)
