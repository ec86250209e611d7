"""How often a simulated player slips, which for a contaminated one depends on what it is asked."""

from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Self

from unseen import _core
from unseen._catalog import CLASSIC, by_name
from unseen._core import Item
from unseen._types import InputError

# The player knows no more of a level's famous items than this.
_MOST_FAMOUS = 10_000


@dataclass(frozen=True)
class SlipRates:
    """The slip probabilities of `simulated:P,famous=Q`. Of those that apply, the lowest holds."""

    usual: float
    leak: float | None = None
    """On `memorised` items."""
    famous: float | None = None
    """On the papers' items."""
    wording: float | None = None
    """Where the prompt is in the usual words."""
    transfer: float | None = None
    """On every puzzle whose rules are fixed."""
    memorised: set[Item] = field(default_factory=set, init=False)

    @classmethod
    def from_name(cls, model: str) -> Self:
        usual, *others = model.partition(":")[2].split(",")
        kinds = [each.name for each in fields(cls)[1:] if each.init]
        given = {kind: text for kind, _, text in (other.partition("=") for other in others)}
        if unknown := [kind for kind in given if kind not in kinds]:
            allowed = ", ".join(kinds)
            raise InputError(f"--model {model!r} has {unknown[0]!r}, and may have {allowed}")
        return cls(_chance(model, usual), **{k: _chance(model, v) for k, v in given.items()})

    def slip(self, item: Item, prompt: str) -> float:
        slips = [self.usual]
        if self.leak is not None and item in self.memorised:
            slips.append(self.leak)
        if self.famous is not None and item.fingerprint in _famous(item.puzzle, item.level):
            slips.append(self.famous)
        if self.wording is not None and _core.statement(item) in prompt:
            slips.append(self.wording)
        if self.transfer is not None and by_name()[item.puzzle].freshness == "instance":
            slips.append(self.transfer)
        return min(slips)


def _chance(model: str, text: str) -> float:
    try:
        if 0 <= (chance := float(text)) <= 1:
            return chance
    except ValueError:
        pass
    raise InputError(
        f"--model {model!r} needs a slip probability from 0 to 1, as in simulated:0.01"
    )


@lru_cache(maxsize=64)
def _famous(puzzle: str, level: int) -> frozenset[str]:
    if level not in by_name()[puzzle].classic_levels:
        return frozenset()
    generator = _core.Generator(puzzle, CLASSIC, level, "{}", "")
    count = int(min(generator.size[0], _MOST_FAMOUS)) if generator.size else 1
    return frozenset(item.fingerprint for _, item in generator.batch(count))
