"""`unseen lm-eval-path`."""

import click

from unseen.integrations.lm_eval import include_path


@click.command("lm-eval-path")
def command() -> None:
    """Print the folder to give lm-eval as --include_path."""
    click.echo(include_path())
