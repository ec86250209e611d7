"""`unseen season`."""

import json

import click

from unseen._results import Season
from unseen.cli import _connect
from unseen.runner.service import Service


@click.command("season")
@click.argument("item_sets", metavar="[ITEM_SET]...", nargs=-1)
@click.option("--include-unverified", is_flag=True, help="Also rank the runs that entrants made.")
@click.option("--json", "as_json", is_flag=True, help="Print the ranking as JSON.")
@_connect.options
def command(
    item_sets: tuple[str, ...],
    include_unverified: bool,
    as_json: bool,
    connection: Service,
) -> None:
    """Rank models across the shared sets that you name, or across all of them."""
    with connection.client(create=False) as client:
        season = client.season(item_sets, include_unverified=include_unverified).to_dict()
    if as_json:
        click.echo(json.dumps(season))
    else:
        _print(season)


def _print(season: Season) -> None:
    from unseen.cli._tables import print_line, print_table
    from unseen.report import season as words
    from unseen.report import wording as say

    for group in season["groups"]:
        print_line(say.division(group["division"]), "bold")
        sets = [f">{name}" for name in words.set_names(season, group)]
        print_table(
            [">rank", ">rank CI", "model", "entrant", ">accuracy", ">95% CI", *sets],
            (
                [
                    *(str(row["rank"]), say.rank_range(row)),
                    *(words.model_name(row), say.one_line(row["entrant"])),
                    *(say.percent(row["accuracy"]), say.interval(row)),
                    *words.scores(group, row),
                ]
                for row in group["standings"]
            ),
        )
        if notice := words.unlinked_notice(season, group):
            print_line(notice, "yellow")
        print_line()
    print_line(words.METHOD if season["groups"] else "No evaluation is ranked yet.", "dim")
