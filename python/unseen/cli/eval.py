"""`unseen eval`."""

from typing import Any

import click

from unseen.cli import _connect, _eval_options
from unseen.runner.service import Service


@click.command("eval")
@_eval_options.options
@_connect.options
@click.pass_context
def command(context: click.Context, /, connection: Service, **flags: Any) -> None:
    """Run a model on puzzles, and print its verified scores.

    \b
      unseen eval --model simulated:0.02 --puzzle hanoi --levels 3-7
      unseen eval --model NAME --base-url http://127.0.0.1:8000/v1 --preset quick
      unseen eval --config study.toml
    """
    from unseen.cli._eval_output import evaluate

    typed = {
        option.name: option.opts[0]
        for option in context.command.params
        if option.name
        and context.get_parameter_source(option.name) is click.core.ParameterSource.COMMANDLINE
    }
    context.exit(evaluate(context, flags, typed, connection))
