"""The flags of `unseen eval` that tune a strategy. Each has the name of the field that it sets."""

import click

from unseen.strategies.base import Options

_FEW = click.IntRange(1, 1000)
_COUNTS = {
    "proposals": "Calls that propose steps from a state. By default 1 in tot-bfs, 8 in tot-dfs.",
    "judgements": "tot-bfs, tot-dfs: calls that judge a state. By default 3, or 1 a grid entry.",
    "breadth": "tot-bfs: states kept at each depth.",
    "children": "tot-dfs: children tried from each state.",
    "drafts": "tot-vote: plans, and then answers, to choose from.",
    "votes": "tot-vote: votes in each round.",
    "chains": "cot-sc: chains of thought that vote.",
    "refinements": "refine: the most rounds of checking.",
}

TUNING = (
    click.option(
        "--max-nodes",
        metavar="N",
        type=click.IntRange(1, 2**31 - 1),
        help="tot-bfs, tot-dfs: the cap on states visited for one sample.",
    ),
    *(
        click.option(
            f"--{name}",
            metavar="N",
            type=_FEW,
            default=getattr(Options, name),
            show_default=True,
            help=text,
        )
        for name, text in _COUNTS.items()
    ),
    click.option("--no-prune", is_flag=True, help="tot-dfs: judge nothing, and prune nothing."),
    click.option("--no-backtrack", is_flag=True, help="tot-dfs: never return to an earlier state."),
    click.option(
        "--judge",
        metavar="MODEL",
        help="A model that rates the coherence of writing. It changes no score.",
    ),
    click.option(
        "--judge-base-url", metavar="URL", help="The judge's endpoint. By default the model's."
    ),
    click.option(
        "--judge-api-key-env", metavar="VARIABLE", help="The variable that holds the judge's key."
    ),
)
