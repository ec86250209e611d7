"""`unseen generate`"""

import json
import sys
from typing import Any

import click

import unseen
from unseen import _core
from unseen._catalog import FRESH
from unseen._files.items import read_fingerprints
from unseen._spec import build_cells, choose_levels
from unseen.cli._parameters import parameter_option


@click.command("generate")
@click.argument("puzzles", metavar="PUZZLE...", nargs=-1, required=True)
@click.option("--level", "--levels", "levels", metavar="LEVELS", help="Such as 7, 3-10 or 3,5,8.")
@click.option(
    "--count",
    type=click.IntRange(min=0),
    default=1,
    show_default=True,
    help="Items for each puzzle and level.",
)
@click.option("--seed", help="The same seed gives the same items. By default it is random.")
@click.option("--variant", default=FRESH, show_default=True, help="fresh or classic.")
@parameter_option
@click.option(
    "--exclude",
    multiple=True,
    metavar="FILE",
    help="Leave out the items of an earlier file, to keep training and test sets apart.",
)
@click.option("--solutions", is_flag=True, help="Add a reply that passes to each row.")
def command(
    puzzles: tuple[str, ...],
    levels: str | None,
    count: int,
    seed: str | None,
    variant: str,
    parameters: dict[str, Any],
    exclude: tuple[str, ...],
    solutions: bool,
) -> None:
    """Print new items as JSON Lines. A PUZZLE may have its own levels, as in hanoi:3-10."""
    cells = build_cells(choose_levels(puzzles, levels, {}, variant), variant, parameters, count)
    for cell in cells:
        cell.examples(0)  # Refuse a bad cell before printing anything.
    excluded = read_fingerprints(exclude)
    for cell in cells:
        items = unseen.generate(
            cell.puzzle, cell.level, count, seed, variant, exclude=excluded, **cell.parameters
        )
        for item in items:
            sys.stdout.write(json.dumps(_row(item, variant, solutions)) + "\n")
        sys.stdout.flush()
        if repeats := count - len({item.fingerprint for item in items}):
            name = f"{variant} {cell.puzzle} level {cell.level}"
            click.echo(f"warning: {name} ran out, so {repeats} items are repeats", err=True)


def _row(item: unseen.Item, variant: str, with_solution: bool) -> dict[str, Any]:
    # No value is ever null or an object: table readers fix a column's type from its first rows.
    row = {
        "puzzle": item.puzzle,
        "variant": variant,
        "level": item.level,
        "instance": _core.instance_json(item),
        "fingerprint": item.fingerprint,
        "prompt": item.prompt,
    }
    if with_solution:
        solution = unseen.solve(item)
        row["solution"] = solution.text if solution else _core.IMPOSSIBLE_REPLY
    return row
