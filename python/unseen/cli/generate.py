"""`unseen generate`"""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import click

import unseen
from unseen import _core
from unseen._catalog import FRESH
from unseen._files.items import read_fingerprints
from unseen._files.output import replacing
from unseen._files.parquet import write_parquet
from unseen._library import seed_text
from unseen._spec import Cell, build_cells, choose_levels, unsplit_warning
from unseen._stream import Shard, Stream
from unseen.cli._parameters import parameter_option

_COLUMNS = {
    "puzzle": str,
    "variant": str,
    "level": int,
    "instance": str,
    "fingerprint": str,
    "prompt": str,
}
_OVERLAP_THAT_MATTERS = 0.001


def _parse_shard(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> Shard | None:
    if text is None:
        return None
    parts = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", text)
    if not parts or int(parts[1]) >= int(parts[2]):
        raise click.BadParameter(
            f"give I/N with I from 0 to N - 1, so 0/4 to 3/4 for four shards, not {text!r:.40}"
        )
    return Shard(int(parts[1]), int(parts[2]))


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
@click.option(
    "--shard",
    metavar="I/N",
    callback=_parse_shard,
    help="Make only share I of N of the --count items. I counts from 0. It needs --seed.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, writable=True, allow_dash=True),
    default="-",
    help="Write this file: Parquet if its name ends in .parquet, else JSON Lines.",
)
def command(
    puzzles: tuple[str, ...],
    levels: str | None,
    count: int,
    seed: str | None,
    variant: str,
    parameters: dict[str, Any],
    exclude: tuple[str, ...],
    solutions: bool,
    shard: Shard | None,
    output: str,
) -> None:
    """Print new items as JSON Lines. A PUZZLE may have its own levels, as in hanoi:3-10."""
    if shard is not None and seed is None:
        raise click.UsageError("--shard splits one seed's items: give every shard the same --seed")
    if not output:
        raise click.UsageError("-o needs the name of a file")
    if output.lower().endswith((".gz", ".bz2", ".xz", ".zst", ".zip")):
        raise click.UsageError("-o doesn't compress: name a .parquet file, or pipe the output")
    cells = build_cells(choose_levels(puzzles, levels, {}, variant), variant, parameters, count)
    for cell in cells:
        cell.examples(0)  # Refuse a bad cell before printing anything.
    if not exclude and (warning := unsplit_warning(cells, "--exclude TEST_FILE")):
        click.echo(f"warning: {warning}", err=True)
    excluded = read_fingerprints(exclude)
    if os.path.isfile(output) and any(p != "-" and os.path.samefile(p, output) for p in exclude):
        raise click.UsageError(f"-o would replace {output}, which --exclude reads: name another")
    rows = (
        _row(item, variant, solutions)
        for cell in cells
        for item in _items(cell, seed_text(seed), shard or Shard(), excluded)
    )
    _write(rows, output, _COLUMNS | ({"solution": str} if solutions else {}))


def _items(cell: Cell, seed: str, shard: Shard, excluded: set[str]) -> Iterator[unseen.Item]:
    name = f"{cell.variant} {cell.puzzle} level {cell.level}"
    stream = Stream(cell, seed, shard, excluded)

    def warn_of_overlap() -> bool:
        overlap = shard.overlap(cell.items, stream.size)
        if matters := overlap >= _OVERLAP_THAT_MATTERS:
            click.echo(
                f"warning: {name} is small, with about {stream.size:,.0f} items, so about "
                f"{overlap:.1%} of the {cell.items:,} will repeat an item of another shard: "
                "drop repeats by fingerprint, or make this level without --shard",
                err=True,
            )
        return matters

    warned = warn_of_overlap()
    yield from stream
    if not warned:
        warn_of_overlap()  # The draws may have shown a size that wasn't known.
    if stream.repeats:
        click.echo(f"warning: {name} ran out, so {stream.repeats} items are repeats", err=True)


def _write(rows: Iterable[dict[str, Any]], output: str, columns: dict[str, type]) -> None:
    lines = (json.dumps(row) + "\n" for row in rows)
    if output in ("-", "/dev/stdout"):
        sys.stdout.writelines(lines)
        sys.stdout.flush()
        return
    with replacing(output) as file:
        if output.lower().endswith(".parquet"):
            write_parquet(file, columns, rows)
        else:
            file.writelines(line.encode() for line in lines)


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
