"""`unseen keys`."""

import json

import click

from unseen.cli import _connect
from unseen.runner.service import Service

_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group("keys")
def command() -> None:
    """Make, list and revoke API keys."""


@command.command()
@click.argument("entrant")
@click.option(
    "--role",
    type=click.Choice(["entrant", "operator", "reader"]),
    default="entrant",
    show_default=True,
    help="An entrant runs its own evaluations, a reader only reads, an operator does everything.",
)
@click.option(
    "--daily-items",
    type=click.IntRange(0, 2**31 - 1),
    help="Items it may ask for in any 24 hours.  [default: 10000; no limit for an operator]",
)
@click.option(
    "--calls-per-minute",
    type=click.IntRange(1, 2**31 - 1),
    help="Calls it may make in a minute.  [default: 12000; no limit for an operator]",
)
@click.option(
    "--daily-bytes",
    type=click.IntRange(1, 2**63 - 1),
    help="Bytes of attempts it may store in a day.  [default: 10 GB; no limit for an operator]",
)
@_JSON
@_connect.options
def create(
    entrant: str,
    role: str,
    daily_items: int | None,
    calls_per_minute: int | None,
    daily_bytes: int | None,
    as_json: bool,
    connection: Service,
) -> None:
    """Make a key for ENTRANT, and print its token. It can't be shown again.

    ENTRANT is the name of whoever will hold the key, whatever its role. Once a database has a key,
    its server asks every caller for one.
    """
    with connection.client() as client:
        made = client.create_key(
            entrant,
            role=role,
            daily_items=daily_items,
            calls_per_minute=calls_per_minute,
            daily_bytes=daily_bytes,
        )
    if as_json:
        click.echo(json.dumps(made.to_dict()))
    else:
        click.echo(f"Made {role} key {made.key.id}. Its token is shown only now:", err=True)
        click.echo(made.token)


@command.command("list")
@_JSON
@_connect.options
def list_(as_json: bool, connection: Service) -> None:
    """List the keys, without their tokens."""
    from unseen.cli._tables import print_table, when

    with connection.client(create=False) as client:
        keys = list(client.list_keys())
    if as_json:
        click.echo(json.dumps([key.to_dict() for key in keys]))
        return
    print_table(
        [
            "key",
            "entrant",
            "role",
            "daily items",
            "calls a minute",
            "daily bytes",
            "made",
            "revoked",
        ],
        (
            [
                *(key.id, key.entrant, key.role),
                *(
                    "no limit" if limit is None else f"{limit:,}"
                    for limit in (key.daily_items, key.calls_per_minute, key.daily_bytes)
                ),
                *(when(key.create_time), when(key.revoke_time)),
            ]
            for key in keys
        ),
    )


@command.command()
@click.argument("key_id")
@_connect.options
def revoke(key_id: str, connection: Service) -> None:
    """Stop a key from working, at once and on every replica."""
    with connection.client(create=False) as client:
        click.echo(f"Revoked {client.revoke_key(key_id).id}")
