"""What a run would cost, worked out on items made here, before any call."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

import unseen
from unseen import _core
from unseen._levels import named_levels
from unseen._prices import Prices
from unseen._spec import Cell
from unseen.models.base import Message
from unseen.models.intents import Solve
from unseen.models.tokens import estimate_tokens
from unseen.runner.framing import Framing
from unseen.runner.plan import Setup
from unseen.stats.records import TOKENS_PER_STEP
from unseen.strategies.base import Strategy
from unseen.strategies.rating import RATINGS, is_rated

_EXAMPLES = 5


@dataclass(frozen=True)
class Forecast:
    """One cell's share of a run."""

    puzzle: str
    variant: str
    level: int
    samples: int
    calls: int
    input_tokens: int
    least_output_tokens: int
    """What the shortest right answers take with no thinking, and a token a call at least.

    The move limit stands in for a shortest length that isn't proved.
    """
    most_output_tokens: int | None
    """If every call runs into the token cap. None where there is no cap."""
    over_cap: str | None
    """Which answer can't fit which cap, in words."""
    prices: Prices | None
    top_level: int | None = field(default=None, kw_only=True)
    """In an adaptive run, the figures are bounds for the levels from `level` up to this one."""

    @property
    def least_dollars(self) -> float | None:
        least, most = self.least_output_tokens, self.most_output_tokens
        return self._dollars(least if most is None else min(least, most))

    @property
    def most_dollars(self) -> float | None:
        return self._dollars(self.most_output_tokens)

    def _dollars(self, output_tokens: int | None) -> float | None:
        if self.prices is None or output_tokens is None:
            return None
        return self.prices.dollars(self.input_tokens, output_tokens)


def forecast(cell: Cell, samples: int, setup: Setup) -> Forecast:
    """For `samples` of each item. Raises InputError if the cell can't be made or played."""
    examples = cell.examples(_EXAMPLES)
    alike = len({item.fingerprint for item in examples}) == 1
    return _from_examples(cell, samples * (1 if alike else cell.items), setup, examples)


def _from_examples(cell: Cell, samples: int, setup: Setup, examples: list[unseen.Item]) -> Forecast:
    strategy, cap = setup.strategy, setup.sampling.token_cap
    public = _core.public_view(examples[0])
    strategy.check(public)
    ratings = RATINGS if strategy.options.judge and is_rated(cell.puzzle) else 0
    calls = samples * (strategy.calls(public) + ratings)
    framing = Framing(strategy)
    asked = (framing.apply([Message("user", strategy.prompt(it))], Solve(it)) for it in examples)
    prompts = [sum(estimate_tokens(message.content) for message in call) for call in asked]
    steps = [_steps(item) for item in examples]
    longest = examples[steps.index(max(steps))]
    only_a_limit = longest.optimal_length is None and _core.move_limit(longest) is not None
    answer = "an answer as long as the move limit" if only_a_limit else "the shortest answer"
    passed = _cap_passed(strategy, public, max(steps), cap)
    return Forecast(
        puzzle=cell.puzzle,
        variant=cell.variant,
        level=cell.level,
        samples=samples,
        calls=calls,
        input_tokens=round(calls * fmean(prompts)),
        least_output_tokens=max(calls, round(samples * fmean(steps) * TOKENS_PER_STEP)),
        most_output_tokens=cap and calls * cap,
        prices=setup.prices,
        over_cap=passed and f"{answer} can't fit {passed}",
    )


def forecast_remote(cell: Cell, samples: int, setup: Setup, description: str) -> Forecast:
    """For a plug-in that only the server has. Its description stands in for its prompts."""
    label = {_core.PLUGIN_LABEL: {"level": cell.level, "prompt": description}}
    return _from_examples(cell, samples * cell.items, setup, [unseen.load(cell.puzzle, label)])


def cap_warnings(forecasts: Sequence[Forecast]) -> list[str]:
    """A line for each puzzle with levels that would measure a cap, not the model."""
    levels: dict[tuple[str, str], set[int]] = {}
    for found in forecasts:
        if found.over_cap:
            levels.setdefault((found.puzzle, found.over_cap), set()).add(found.level)
    return [
        f"{puzzle} {named_levels(sorted(over))}: {why}" for (puzzle, why), over in levels.items()
    ]


def _cap_passed(strategy: Strategy, item: unseen.Item, steps: int, cap: int | None) -> str | None:
    caps = {
        "--max-tokens": cap if strategy.answers_in_one_reply else None,
        "--max-item-tokens": strategy.options.max_item_tokens,
    }
    for flag, tokens in caps.items():
        if tokens is not None and TOKENS_PER_STEP * steps > tokens:
            return f"the cap of {tokens:,} tokens ({flag})"
    if (most := strategy.most_steps(item)) is not None and steps > most:
        return f"a search of at most {most:,} steps (--max-nodes, --max-calls)"
    return None


def _steps(item: unseen.Item) -> int:
    for length in (item.optimal_length, _core.move_limit(item)):
        if length is not None:
            return length
    solution = unseen.solve(item) if _core.has_goal(item) else None
    return 1 if solution is None else solution.length
