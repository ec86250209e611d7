"""The flags of `unseen eval`. Each has the name of the field that it sets."""

import json
import re
from collections.abc import Callable
from typing import Any

import click

from unseen._catalog import FRESH, VARIANTS
from unseen._files import open_text
from unseen._prices import HIGHEST_PRICE
from unseen._prompts import STYLES
from unseen.cli import _markers
from unseen.cli._options import finite, stacked
from unseen.cli._parameters import parameter_option
from unseen.cli._strategy_options import TUNING
from unseen.models.settings import MIN_THINKING_BUDGET, Connection
from unseen.runner.framing import MOST_SHOTS
from unseen.runner.presets import DEFAULT_ITEMS, GAP_SAMPLES, PRESETS
from unseen.strategies import STRATEGIES

LATEST = "latest"


def _json_object(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
    try:
        if text is None or isinstance(fields := json.loads(text), dict):
            return text and fields
    except ValueError:
        pass
    raise click.BadParameter('it must be a JSON object, such as {"top_k": 20}')


def _template(context: click.Context, parameter: click.Parameter, path: str | None) -> Any:
    if not path:
        return path
    with open_text(path) as file:
        # Editors differ in how they end lines and files, and the model must not see that.
        return re.sub(r"\r\n?", "\n", file.read()).rstrip()


def _apply_preset(context: click.Context, parameter: click.Parameter, name: str | None) -> Any:
    if name is not None:
        context.default_map = dict(PRESETS[name].flags)
    return name


def count(flag: str, help: str, **settings: Any) -> Callable[[Any], Any]:
    settings.setdefault("type", click.IntRange(1))
    return click.option(flag, metavar="N", help=help, **settings)


def switch(flag: str, help: str) -> Callable[[Any], Any]:
    return click.option(flag, is_flag=True, help=help)


_NAMES = (
    "A model at --base-url, responses:NAME for OpenAI's Responses API, anthropic:NAME, "
    "or simulated:P, a stand-in that gets each step wrong with chance P."
)

_MODEL_SETTINGS = (
    click.option(
        "--base-url",
        metavar="URL",
        help="The endpoint. By default $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL, else the vendor's.",
    ),
    click.option(
        "--api-key-env",
        metavar="VARIABLE",
        help="The variable that holds the key. By default OPENAI_API_KEY or ANTHROPIC_API_KEY.",
    ),
    count("--max-tokens", "The cap on each reply, thinking included."),
    click.option(
        "--temperature",
        type=click.FloatRange(0),
        callback=finite,
        help="The sampling temperature. By default the server's.",
    ),
    click.option(
        "--reasoning-effort",
        metavar="LEVEL",
        help="How hard the model is to think, such as low, medium or high.",
    ),
    count(
        "--thinking-budget",
        "Tokens that an anthropic: model before 4.7 may think for.",
        type=click.IntRange(MIN_THINKING_BUDGET),
    ),
    click.option(
        "--extra-body",
        metavar="JSON",
        callback=_json_object,
        help="A JSON object of fields to add to each request.",
    ),
    switch(
        "--starts-in-thinking",
        "Give this if the chat template opens <think> before the reply begins.",
    ),
    _markers.option,
)

MODEL = (click.option("--model", metavar="NAME", help=_NAMES), *_MODEL_SETTINGS)

MODELS = (
    click.option(
        "--model",
        multiple=True,
        metavar="NAME",
        help=f"{_NAMES} Repeat it to run several models on the same items.",
    ),
    click.option(
        "--config",
        metavar="FILE",
        help="A study file in TOML, which names models and puzzles. Earlier replies are reused.",
    ),
    *_MODEL_SETTINGS,
)

RECORDED = (
    count("--step", "A checkpoint's training step, for the report.", type=click.IntRange(0)),
    *(
        click.option(
            f"--{side}-price",
            type=click.FloatRange(0, HIGHEST_PRICE),
            callback=finite,
            metavar="DOLLARS",
            help=f"What a million {side} tokens cost.",
        )
        for side in ("input", "output")
    ),
)

ITEMS = (
    click.option(
        "--preset",
        type=click.Choice(list(PRESETS)),
        is_eager=True,
        callback=_apply_preset,
        help="A ready-made choice of puzzles, levels and settings. Other flags override it.",
    ),
    click.option(
        "--puzzle",
        multiple=True,
        metavar="NAME[:LEVELS]",
        help="A puzzle to play, such as hanoi or hanoi:3-7. Repeat it for several.",
    ),
    click.option(
        "--levels",
        metavar="LEVELS",
        help="The levels of each --puzzle that names none, such as 3, 3-10 or 3,5,8.",
    ),
    count("--items", "Items at each level.", default=DEFAULT_ITEMS, show_default=True),
    count("--adaptive", "Play N items of each puzzle, at the levels where accuracy is near 50%."),
    count(
        "--samples",
        f"Replies to each item. By default 1, {GAP_SAMPLES} with --gap, or what --item-set fixes.",
    ),
    click.option(
        "--variant",
        type=click.Choice(VARIANTS),
        default=FRESH,
        show_default=True,
        help="Newly drawn items, or those of the puzzle's paper.",
    ),
    parameter_option,
    switch("--gap", "Compare Hanoi's classic items with fresh ones that take as many moves."),
    click.option(
        "--seed", help="The same seed gives the same items. By default the items are new."
    ),
    switch("--require-unseen", "Refuse a level that has run out of new items."),
    click.option(
        "--exclude",
        multiple=True,
        metavar="FILE",
        help="Leave out the items of this file, such as training items, and their equivalents.",
    ),
    click.option("--item-set", metavar="ID", help="Use a shared item set."),
    click.option("--same-items-as", metavar="EVALUATION", help="Use an earlier run's items."),
    click.option("--label", help="A name that tells this run from others of the same model."),
    click.option(
        "--entrant", metavar="NAME", help="The entrant for whom an operator makes this run."
    ),
    switch("--sealed", "Withhold all verdicts until the run is finalised."),
)

STRATEGY = (
    click.option(
        "--strategy",
        type=click.Choice(list(STRATEGIES)),
        default="plain",
        show_default=True,
        help="How the model is asked: in one call, by a vote, in a search or in a dialogue.",
    ),
    click.option(
        "--prompt",
        type=click.Choice(STYLES),
        default="standard",
        show_default=True,
        help="algorithm spells out how to solve the puzzle; disguised states it in made-up words.",
    ),
    click.option("--system", metavar="TEXT", help="A system message for every call."),
    click.option(
        "--template",
        metavar="FILE",
        callback=_template,
        help="Text to send, with {prompt} where the puzzle goes.",
    ),
    count("--shots", "Worked examples before each puzzle.", type=click.IntRange(0, MOST_SHOTS)),
    count("--max-calls", "The cap on model calls for one sample."),
    count("--max-item-tokens", "The cap on input and output tokens for one sample."),
)

CALLING = (
    count(
        "--concurrency",
        "How many calls to make at once.",
        type=click.IntRange(1, 1000),
        default=Connection.concurrency,
        show_default=True,
    ),
    count(
        "--retries",
        "How often to retry a call that fails.",
        type=click.IntRange(0),
        default=Connection.retries,
        show_default=True,
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        callback=finite,
        default=Connection.timeout,
        show_default=True,
        metavar="SECONDS",
        help="How long to wait for a whole reply.",
    ),
    switch("--stream", "Stream replies, for a proxy that drops silent connections."),
)

DRY_RUN = switch("--dry-run", "Print the calls and tokens to expect, and spend nothing.")

RUNNING = (
    *CALLING,
    count("--max-total-tokens", "Stop after this many input and output tokens. --resume goes on."),
    click.option(
        "--budget",
        type=click.FloatRange(0, min_open=True),
        callback=finite,
        metavar="DOLLARS",
        help="Stop after this many dollars, at --input-price and --output-price. --resume goes on.",
    ),
    switch(
        "--stop-after-collapse",
        "Play the levels in order, and skip the rest once two in a row score zero.",
    ),
    DRY_RUN,
    click.option(
        "--resume",
        metavar="[EVALUATION]",
        is_flag=False,
        flag_value=LATEST,
        help="Go on with an unfinished run; by default the latest.",
    ),
    switch("--finalize", "With --resume: make no more calls, and close the run as it stands."),
    click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON."),
)


options = stacked(*MODELS, *RECORDED, *ITEMS, *STRATEGY, *TUNING, *RUNNING)
