"""`unseen sets`."""

import json
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import click

from unseen._catalog import FRESH, VARIANTS
from unseen._spec import build_cells, choose_levels
from unseen.cli import _connect
from unseen.cli._parameters import parameter_option
from unseen.runner.service import Service

if TYPE_CHECKING:
    from unseen.client import Record

_COUNT = click.IntRange(1, 2**31 - 1)
_ORIGINS = {
    "secret": "secret seed",
    "seeded": "seeded by its maker",
    "imported": "imported items",
}
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _time(context: click.Context, option: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter("it must look like 2030-01-31 or 2030-01-31T18:00+01:00") from None
    return time.replace(tzinfo=time.tzinfo or UTC)


@click.group("sets")
def command() -> None:
    """Make, inspect and retire item sets that many models share."""


@command.command()
@click.option(
    "--puzzle",
    required=True,
    multiple=True,
    metavar="NAME[:LEVELS]",
    help="A puzzle, such as rulebook:4,8. Repeat it for more.",
)
@click.option(
    "--levels", metavar="LEVELS", help="For each puzzle that names none: such as 3, 3-10 or 3,5,8."
)
@click.option("--items", type=_COUNT, default=20, show_default=True, help="Items at each level.")
@click.option("--samples", type=_COUNT, default=1, show_default=True, help="Replies to each item.")
@click.option("--variant", type=click.Choice(VARIANTS), default=FRESH, show_default=True)
@parameter_option
@click.option(
    "--seed", help="Draw the items from this seed, not a secret one. They may not be new."
)
@click.option(
    "--require-unseen", is_flag=True, help="Refuse a level that has run out of new items."
)
@click.option("--title", help="The name that its leaderboard shows.")
@click.option(
    "--sealed/--unsealed",
    default=True,
    show_default=True,
    help="Hide which items were solved until the set is retired.",
)
@click.option(
    "--max-labels", type=_COUNT, help="How many entries each entrant may have.  [default: 3]"
)
@click.option(
    "--operator-only",
    is_flag=True,
    help="Only operators run models, so entrants can't fetch the items.",
)
@click.option(
    "--time-limit",
    "time_limit_seconds",
    type=_COUNT,
    metavar="SECONDS",
    help="How long an evaluation may stay open.  [default: 7 days]",
)
@click.option(
    "--expires",
    "expire_time",
    metavar="TIME",
    callback=_time,
    help="When it stops taking evaluations: ISO 8601, in UTC unless it says otherwise.",
)
@_JSON
@_connect.options
def create(
    puzzle: tuple[str, ...],
    levels: str | None,
    items: int,
    variant: str,
    parameters: dict[str, Any],
    as_json: bool,
    connection: Service,
    **terms: Any,
) -> None:
    """Generate a shared set, and print its id and the commitment to publish."""
    cells = build_cells(choose_levels(puzzle, levels, {}, variant), variant, parameters, items)
    with connection.client() as client:
        _print(client.create_item_set(spec=[cell._asdict() for cell in cells], **terms), as_json)


@command.command("list")
@_JSON
@_connect.options
def list_(as_json: bool, connection: Service) -> None:
    """List the shared sets, newest first."""
    from unseen.cli._tables import print_table, when

    with connection.client(create=False) as client:
        found = list(client.list_item_sets())
    if as_json:
        click.echo(json.dumps([item_set.to_dict() for item_set in found]))
        return
    rows = (
        [
            each.id,
            each.title,
            f"{each.item_count:,}",
            *map(when, (each.create_time, each.expire_time, each.retire_time)),
        ]
        for each in found
    )
    print_table(["set", "title", ">items", "made", "expires", "retired"], rows)


@command.command()
@click.argument("item_set")
@_JSON
@_connect.options
def show(item_set: str, as_json: bool, connection: Service) -> None:
    """Describe a set, without its items."""
    with connection.client(create=False) as client:
        _print(client.get_item_set(item_set), as_json)


@command.command()
@click.argument("item_set")
@_JSON
@_connect.options
def fetches(item_set: str, as_json: bool, connection: Service) -> None:
    """List who fetched a set's items while it was live, and when."""
    from unseen.cli._tables import print_table, when

    with connection.client(create=False) as client:
        found = list(client.list_fetches(item_set))
    if as_json:
        click.echo(json.dumps([fetch.to_dict() for fetch in found]))
        return
    rows = (
        [
            each.entrant,
            each.key_id,
            each.evaluation_id,
            f"{each.items:,}",
            when(each.first_time),
            when(each.last_time),
        ]
        for each in found
    )
    print_table(["entrant", "key", "evaluation", ">items", "first", "last"], rows)


@command.command()
@click.argument("item_set")
@_JSON
@_connect.options
def retire(item_set: str, as_json: bool, connection: Service) -> None:
    """Close a set for good, and print the closing hash to publish.

    This finalises its open evaluations, and reveals its seed, solutions and verdicts.
    """
    with connection.client(create=False) as client:
        _print(client.retire_item_set(item_set), as_json)


def _print(item_set: "Record", as_json: bool) -> None:
    from unseen.cli._tables import print_line, print_table, when

    if as_json:
        click.echo(json.dumps(item_set.to_dict()))
        return
    facts = {
        "Item set": item_set.id,
        "Title": item_set.title,
        "Commitment": item_set.commitment,
        "Origin": _ORIGINS[item_set.origin],
        "Sealed": "yes" if item_set.sealed else "no",
        "Samples": f"{item_set.samples} of each item",
        "Labels": item_set.max_labels and f"up to {item_set.max_labels} for each entrant",
        "Runs": "by operators only" if item_set.operator_only else None,
        "Expires": when(item_set.expire_time),
        "Retired": when(item_set.retire_time),
        "Seed": item_set.seed,
        "Closing": item_set.closing,
        "Amended": item_set.amended_closing,
    }
    for name, value in facts.items():
        if value:
            print_line(f"{name:<12}{value}")
    print_line()
    rows = (
        [
            cell.puzzle,
            cell.variant,
            *map(str, (cell.level, cell.items, cell.repeats)),
            cell.parameters_json.strip("{}"),
        ]
        for cell in item_set.cells
    )
    print_table(["puzzle", "variant", ">level", ">items", ">repeats", "parameters"], rows)
