"""Which items each of a probe's tests needs, under which prompts, and for which model."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from unseen import _core
from unseen._catalog import CLASSIC, FRESH, by_name
from unseen._core import Item
from unseen._levels import named_levels
from unseen._library import generate
from unseen._types import InputError
from unseen.probe.gaps import tail_for
from unseen.probe.leaked import Leaked
from unseen.probe.levels import DRAWN_LEVELS, DRAWN_PUZZLE, usual_levels
from unseen.probe.matching import FreshItems, steps_of

TestName = Literal["leak", "famous", "wording", "transfer"]

ITEMS_A_SIDE = 60
SAMPLES_OF_A_SINGLE = 16
SAMPLES_OF_ITS_MATCHES = 3
"""Several, since only repeated replies show how much of the spread lies between items."""


@dataclass(frozen=True)
class Question:
    """What a probe is asked to find out."""

    levels: Mapping[str, Sequence[int]]
    """The puzzles, each with its levels, or with none for the usual ones."""
    items: int | None = None
    """At each level. By default, `ITEMS_A_SIDE` are shared among the levels."""
    leaked: Sequence[Leaked] = ()
    has_baseline: bool = False


@dataclass(frozen=True)
class Arm:
    """One condition, which is played as one evaluation."""

    name: str
    items: Sequence[Item]
    variant: str = FRESH
    samples: int = 1
    disguised: bool = False
    for_baseline: bool = False
    leaked: bool = False
    prompts: Mapping[Item, str] = field(default_factory=dict)
    """Sent in place of our own."""


@dataclass(frozen=True)
class Comparison:
    """One test of one puzzle. The runs store it, so each field is a JSON value."""

    name: TestName
    puzzle: str
    arms: Sequence[str] = ()
    """The suspect side first. For transfer: model and baseline, then both again on drawn rules."""
    single: bool = False
    """The first arm has one item a level. Otherwise the arms pair up item by item."""
    notes: Sequence[str] = ()
    why: str | None = None
    """Why it can't be run."""


@dataclass(frozen=True)
class Design:
    comparisons: list[Comparison]
    arms: list[Arm]


def design(question: Question, seed: str) -> Design:
    """The same question and seed give the same design, which is how a probe is resumed."""
    arms: dict[str, Arm] = {}
    designers = [_Designer(question, puzzle, seed, arms) for puzzle in question.levels]
    others = [(each.leak(), each.wording(), each.transfer()) for each in designers]
    # More tests make each one stricter, and a famous item then needs more matches.
    tail = tail_for(len(designers) + sum(not it.why for three in others for it in three))
    comparisons = []
    for designer, (leak, wording, transfer) in zip(designers, others, strict=True):
        comparisons += [leak, designer.famous(tail), wording, transfer]
    used = dict.fromkeys(name for comparison in comparisons for name in comparison.arms)
    return Design(comparisons, [arms[name] for name in used])


class _Designer:
    def __init__(self, question: Question, puzzle: str, seed: str, arms: dict[str, Arm]) -> None:
        self._question = question
        self._puzzle = puzzle
        self._seed = seed
        self._arms = arms
        self._levels = question.levels[puzzle] or usual_levels(puzzle)
        self._leaked = {leaked.item.fingerprint for leaked in question.leaked}

    def leak(self) -> Comparison:
        if not self._question.leaked:
            return self._unable("leak", "it needs --leaked FILE, the items suspected of leaking")
        by_level: dict[int, list[Leaked]] = defaultdict(list)
        for leaked in self._question.leaked:
            if leaked.item.puzzle == self._puzzle:
                by_level[leaked.item.level].append(leaked)
        if not by_level:
            return self._unable("leak", f"the leaked file holds no {self._puzzle} item")
        levels = sorted(by_level.keys() & self._question.levels[self._puzzle] or by_level)
        chosen: list[Leaked] = []
        pairs: list[tuple[Item, Item]] = []
        for level in levels:
            wanted = min(self._items_per_level(levels), len(by_level[level]))
            some = Random(f"{self._seed} {level}").sample(by_level[level], wanted)
            chosen += some
            pairs += self._fresh("leak").pairs([leaked.item for leaked in some])
        if not pairs:
            return self._unable(
                "leak",
                f"no fresh item outside the file matches its items at {named_levels(levels)}. "
                "Leaked items of a higher level, made with default parameters, have matches",
            )
        seen, matches = zip(*pairs, strict=True)
        prompts = {item: prompt for item, prompt in chosen if prompt and item in seen}
        notes = self._left_out(len(chosen), len(pairs))
        if bare := sum(prompt == "" and item in seen for item, prompt in chosen):
            notes.append(f'{bare} leaked rows have no "prompt", so they are asked in our words.')
        if prompts:
            notes.append(
                f"The file's wording isn't ours in {len(prompts)} of {len(pairs)} prompts. They "
                "are sent as they stand and the fresh items in our words, so wording alone could "
                "make a gap or hide one."
            )
        arms = (
            self._add(Arm(f"{self._puzzle} leaked", seen, leaked=True, prompts=prompts)),
            self._add(Arm(f"{self._puzzle} matched to leaked", matches)),
        )
        return Comparison("leak", self._puzzle, arms, notes=notes)

    def famous(self, tail: float) -> Comparison:
        offered = by_name()[self._puzzle].classic_levels
        if not offered:
            return self._unable("famous", f"{self._puzzle} has no famous items")
        if not (levels := [level for level in self._levels if level in offered]):
            return self._unable("famous", f"its famous items are at {named_levels(offered)}")
        wanted, fresh = self._items_per_level(levels), self._fresh("famous")
        known = [self._classic(level, max(wanted, 2)) for level in levels]
        single = all(len(items) == 1 for items in known)
        if single:
            # With fewer, not even a perfect score against none could rule out an easy item.
            wanted = max(wanted, math.ceil(0.5 / tail ** (1 / len(levels))))
            found = {item: like for (item,) in known if (like := fresh.like(item, wanted))}
            famous, matches = list(found), [item for like in found.values() for item in like]
        else:
            pairs = [pair for items in known for pair in fresh.pairs(items[:wanted])]
            famous, matches = [item for item, _ in pairs], [item for _, item in pairs]
        if not famous:
            why = f"no fresh item matches a famous one at {named_levels(levels)}"
            better = [it for it in usual_levels(self._puzzle) if it in offered and it < min(levels)]
            advice = f". Try {named_levels(better)}" if better else ""
            return self._unable("famous", why + advice)
        unmatched = sorted(set(levels) - {item.level for item in famous})
        note = f"No fresh item matches a famous one at {named_levels(unmatched)}."
        notes = [note] if unmatched else []
        samples = (SAMPLES_OF_A_SINGLE, SAMPLES_OF_ITS_MATCHES) if single else (1, 1)
        arms = (
            self._add(Arm(f"{self._puzzle} famous", famous, CLASSIC, samples[0])),
            self._add(Arm(f"{self._puzzle} matched to famous", matches, samples=samples[1])),
        )
        return Comparison("famous", self._puzzle, arms, single, notes)

    def wording(self) -> Comparison:
        try:
            _core.disguised_prompt(generate(self._puzzle, self._levels[0], seed=self._seed)[0])
        except InputError as error:
            return self._unable("wording", str(error))
        if not (usual := self._usual()).items:
            return self._unable("wording", self._all_leaked())
        disguised = Arm(f"{self._puzzle} disguised", usual.items, disguised=True)
        return Comparison("wording", self._puzzle, (usual.name, self._add(disguised)))

    def transfer(self) -> Comparison:
        if by_name()[self._puzzle].freshness != "instance":
            return self._unable("transfer", f"the rules of {self._puzzle} aren't famous")
        if not self._question.has_baseline:
            return self._unable("transfer", "it needs --baseline NAME, the model before training")
        if not (usual := self._usual()).items:
            return self._unable("transfer", self._all_leaked())
        if not all(steps_of(_core.public_view(item)) for item in usual.items):
            return self._unable("transfer", f"{self._puzzle} items have no public plan length")
        if (name := f"{DRAWN_PUZZLE} fresh rules") not in self._arms:
            fresh = FreshItems(DRAWN_PUZZLE, f"{self._seed} transfer", self._leaked)
            # Its plans are short, so it takes twice the items to see as many failures.
            wanted = self._question.items or 2 * self._items_per_level(DRAWN_LEVELS)
            self._add(Arm(name, [it for level in DRAWN_LEVELS for it in fresh.any(level, wanted)]))
        arms: list[str] = []
        for arm in (usual, self._arms[name]):
            arms += arm.name, self._add(Arm(f"{arm.name}, baseline", arm.items, for_baseline=True))
        return Comparison("transfer", self._puzzle, arms)

    def _usual(self) -> Arm:
        """Fresh items in the usual words, which `wording` and `transfer` share."""
        if (name := f"{self._puzzle} fresh") not in self._arms:
            fresh, wanted = self._fresh("usual"), self._items_per_level(self._levels)
            self._add(Arm(name, [it for level in self._levels for it in fresh.any(level, wanted)]))
        return self._arms[name]

    def _classic(self, level: int, wanted: int) -> list[Item]:
        items = generate(self._puzzle, level, wanted, self._seed, CLASSIC)
        return list({item.fingerprint: item for item in items}.values())

    def _fresh(self, purpose: str) -> FreshItems:
        return FreshItems(self._puzzle, f"{self._seed} {purpose}", self._leaked)

    def _items_per_level(self, levels: Sequence[int]) -> int:
        return self._question.items or math.ceil(ITEMS_A_SIDE / len(levels))

    def _add(self, arm: Arm) -> str:
        self._arms[arm.name] = arm
        return arm.name

    def _unable(self, name: TestName, why: str) -> Comparison:
        return Comparison(name, self._puzzle, why=why)

    def _all_leaked(self) -> str:
        return f"no item is left unseen at {named_levels(self._levels)}. Try higher levels"

    @staticmethod
    def _left_out(chosen: int, matched: int) -> list[str]:
        note = f"{chosen - matched} of {chosen} leaked items have no fresh match, and are left out."
        return [note] if matched < chosen else []
