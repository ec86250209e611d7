"""What a probe keeps in its evaluations, so that anyone who can read them gets its findings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from unseen import _core
from unseen._types import Outcome
from unseen.client import Record
from unseen.probe.design import Comparison
from unseen.probe.gaps import Score
from unseen.probe.matching import steps_of

SETTING = "probe"
ID_PREFIX = "probe-"
# What a provider failed or filtered says nothing about the model.
_NO_REPLY = (Outcome.ERROR, Outcome.REFUSED)


@dataclass(frozen=True)
class Membership:
    """An evaluation's part in a probe. Each holds the whole list of tests."""

    id: str
    request: str
    """A digest of all that was asked for, by which the same command finds its probe again."""
    seed: str
    model: str
    baseline: str | None
    comparisons: Sequence[Comparison]
    arm: str = ""

    def settings(self) -> dict[str, object]:
        return {SETTING: asdict(self)}

    @classmethod
    def of(cls, run: Record) -> Self | None:
        """None for a run outside any probe, even if another program used the same setting name."""
        stored: Any = run.to_dict().get("settings") or {}
        try:
            fields: Mapping[str, Any] = stored[SETTING]
            tests = [Comparison(**each) for each in fields["comparisons"]]
            return cls(**{**fields, "comparisons": tests})
        except (KeyError, TypeError):
            return None


def scores(items: Iterable[Record], attempts: Iterable[Record]) -> list[Score]:
    outcomes: dict[str, list[str]] = defaultdict(list)
    for stored in attempts:
        if stored.grading and (outcome := stored.grading.verdict.outcome) not in _NO_REPLY:
            outcomes[stored.attempt.item_id].append(outcome)
    return [
        Score(
            item.level,
            steps_of(_core.load(item.puzzle, item.instance_json)) or 0,
            outcomes[item.id].count(Outcome.SOLVED),
            len(outcomes[item.id]),
            outcomes[item.id].count(Outcome.TRUNCATED),
        )
        for item in items
    ]
