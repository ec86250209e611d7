"""`unseen probe`."""

from typing import Any

import click

from unseen.cli import _connect, _eval_options
from unseen.cli._options import stacked
from unseen.runner.service import Service

_options = stacked(
    *_eval_options.MODEL,
    click.option(
        "--puzzle",
        multiple=True,
        metavar="NAME[:LEVELS]",
        help="A puzzle to test. Repeat it for several. By default those in --leaked.",
    ),
    click.option(
        "--leaked",
        metavar="FILE",
        help="Items that the model may have trained on, as unseen generate writes them.",
    ),
    click.option(
        "--baseline",
        metavar="NAME",
        help="The model as it was before the training that you suspect.",
    ),
    click.option(
        "--baseline-base-url",
        metavar="URL",
        help="The baseline's endpoint. By default the model's.",
    ),
    click.option(
        "--baseline-api-key-env",
        metavar="VARIABLE",
        help="The variable that holds the baseline's key.",
    ),
    _eval_options.count(
        "--items", "Items at each level, on each side of a test. By default the levels share 60."
    ),
    click.option(
        "--seed", help="The same seed gives the same items. A new seed starts a new probe."
    ),
    *_eval_options.CALLING,
    _eval_options.DRY_RUN,
    click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON."),
)


@click.command("probe")
@_options
@_connect.options
def command(connection: Service, **flags: Any) -> None:
    """Test whether a model's score was trained in.

    \b
    Four tests each ask one question:
      leak      Is it better on the items in --leaked than on fresh ones?
      famous    Is it better on the published items than on fresh ones?
      wording   Is it worse when the same item is told in made-up words?
      transfer  Did it gain more over --baseline here than on drawn rules?

    The same command again pays only for the replies that are still missing.
    """
    from unseen.cli._probe_run import probe

    probe(flags, connection)
