"""Ways to get an answer out of a model."""

from unseen._types import InputError
from unseen.strategies import baselines, dialogue, tot, voting
from unseen.strategies.base import Options, Strategy

STRATEGIES: dict[str, type[Strategy]] = {
    "plain": baselines.Plain,
    "io": baselines.InputOutput,
    "cot": baselines.ChainOfThought,
    "cot-sc": baselines.SelfConsistency,
    "refine": baselines.Refine,
    "tot": tot.PaperChoice,
    "tot-bfs": tot.Breadth,
    "tot-dfs": tot.Depth,
    "tot-vote": voting.Voting,
    "stepwise": dialogue.Dialogue,
}


def build(options: Options) -> Strategy:
    if options.strategy not in STRATEGIES:
        allowed = ", ".join(STRATEGIES)
        raise InputError(f"strategy must be one of {allowed}, not {options.strategy!r}")
    return STRATEGIES[options.strategy](options)


def unread(strategy: Strategy) -> set[str]:
    """The options that tune other strategies only."""
    return {name for kind in STRATEGIES.values() for name in kind.reads} - set(strategy.reads)
