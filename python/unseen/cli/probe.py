"""`unseen probe`."""

from typing import Any

import click

from unseen.cli import _connect, _eval_options
from unseen.runner.service import Service

_OPTIONS = (
    *_eval_options.MODEL,
    click.option(
        "--puzzle",
        multiple=True,
        metavar="NAME[:LEVELS]",
        help="Repeat for several. By default those of --leaked.",
    ),
    click.option(
        "--leaked", metavar="FILE", help="Items it may have seen, as unseen generate writes them."
    ),
    click.option("--baseline", metavar="NAME", help="The model before the training in question."),
    click.option("--baseline-base-url", metavar="URL", help="By default the model's endpoint."),
    click.option("--baseline-api-key-env", metavar="VARIABLE", help="As --api-key-env."),
    _eval_options.count("--items", "Items a level on each side. By default 60 over all levels."),
    click.option("--seed", help="Makes the items reproducible. Another seed is another probe."),
    *_eval_options.CALLING,
    _eval_options.DRY_RUN,
    click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON."),
)


def _options(command: Any) -> Any:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command("probe")
@_options
@_connect.options
def command(connection: Service, **flags: Any) -> None:
    """Test whether a model's score was trained in.

    \b
      leak      the items of --leaked, against matched fresh ones
      famous    the papers' public items, against matched fresh ones
      wording   the usual words, against the same items in disguise
      transfer  its gain over --baseline here, against its gain on drawn rules

    The same command again pays only for the replies that are still missing.
    """
    from unseen.cli._probe_run import probe

    probe(flags, connection)
