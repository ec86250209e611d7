"""`unseen check-plugin`."""

import click

from unseen._types import InputError, PluginError


@click.command("check-plugin")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option(
    "--items",
    type=click.IntRange(10),
    default=50,
    show_default=True,
    help="How many items of each level to try.",
)
def command(names: tuple[str, ...], items: int) -> None:
    """Test plug-in puzzles for scoring mistakes.

    With no NAME, every installed plug-in is tested. The exit status is 1 if any check fails.
    """
    from unseen._plugins import loading

    chosen = names or loading.names()
    if not chosen:
        raise InputError(
            f"no plug-in is installed: no package has an entry point in the group {loading.GROUP}"
        )
    failed = [name for name in chosen if not _passes(name, items)]
    if failed:
        click.get_current_context().exit(1)


def _passes(name: str, items: int) -> bool:
    from unseen._plugins.conformance import examine

    click.echo(name)
    passes = True
    try:
        for claim, problem in examine(name, items):
            click.echo(f"  FAIL  {claim}: {problem}" if problem else f"  ok    {claim}")
            passes &= not problem
    except PluginError as error:
        click.echo(f"  FAIL  {error}")
        return False
    return passes
