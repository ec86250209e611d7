"""From the scores of a probe's arms to each test's answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from unseen._catalog import by_name
from unseen.probe import gaps
from unseen.probe.design import Comparison
from unseen.probe.gaps import Gap, Score
from unseen.probe.levels import beyond

Scores = Sequence[Score]
"""An arm's items, in order. One that got only errors has no replies."""


class Side(TypedDict):
    arm: str
    solved: int
    replies: int


class FindingJson(TypedDict):
    name: str
    puzzle: str
    gap: float | None
    low: float | None
    high: float | None
    flagged: bool
    why: NotRequired[str]
    sides: list[Side]
    notes: list[str]


@dataclass(frozen=True)
class Finding:
    comparison: Comparison
    gap: Gap | None = None
    why: str | None = None
    """Why there is no gap."""
    sides: Sequence[Scores] = ()
    """For each arm, the scores that went into the gap."""
    notes: Sequence[str] = ()

    @property
    def flagged(self) -> bool:
        return self.gap is not None and self.gap.low > 0

    def to_dict(self) -> FindingJson:
        value, low, high = self.gap or (None, None, None)
        found = FindingJson(
            name=self.comparison.name,
            puzzle=self.comparison.puzzle,
            gap=value,
            low=low,
            high=high,
            flagged=self.flagged,
            sides=[
                Side(arm=arm, solved=_solved(side), replies=_replies(side))
                for arm, side in zip(self.comparison.arms, self.sides, strict=False)
            ],
            notes=list(self.notes),
        )
        if self.why:
            found["why"] = self.why
        return found


def find(comparisons: Sequence[Comparison], scores: Mapping[str, Scores]) -> list[Finding]:
    tail = gaps.tail_for(sum(comparison.why is None for comparison in comparisons))
    return [
        _finding(each, [scores.get(arm, ()) for arm in each.arms], tail) for each in comparisons
    ]


def _finding(comparison: Comparison, arms: list[Scores], tail: float) -> Finding:
    if comparison.why:
        return Finding(comparison, why=comparison.why)
    notes = list(comparison.notes)
    if unanswered := sum(not score.replies for arm in arms for score in arm):
        notes.append(f"{unanswered} items got no reply, and are left out with their matches.")
    if cut_off := sum(score.cut_off for arm in arms for score in arm):
        notes.append(f"{cut_off} replies hit the token cap, which could make a gap or hide one.")
    keep = _by_level if comparison.single else _in_pairs
    halves = [keep(*arms[at : at + 2]) for at in range(0, len(arms), 2)]
    sides = [side for half in halves for side in half]
    if not all(sides):
        why = "one side got no reply. The same command tries failed samples again"
        return Finding(comparison, None, why, sides, notes)
    for index, half in enumerate(halves):
        if bound := _floor_or_ceiling(comparison, [*half[0], *half[1]], drawn=index == 1):
            return Finding(comparison, None, bound, sides, notes)
    if comparison.name == "transfer":
        gap = gaps.difference(*(_gain(*half, tail) for half in halves))
    elif comparison.single:
        singles, matches = sides
        levels = [(it, [match for match in matches if match.level == it.level]) for it in singles]
        gap = gaps.single_against_matches(levels, tail)
    else:
        gap = gaps.paired(list(zip(*sides, strict=True)), tail)
    return Finding(comparison, Gap(*(round(it, 6) + 0.0 for it in gap)), None, sides, notes)


def _in_pairs(first: Scores, second: Scores) -> tuple[Scores, Scores]:
    pairs = [(a, b) for a, b in zip(first, second, strict=False) if a.replies and b.replies]
    return [a for a, _ in pairs], [b for _, b in pairs]


def _by_level(first: Scores, second: Scores) -> tuple[Scores, Scores]:
    both = {it.level for it in first if it.replies} & {it.level for it in second if it.replies}
    first, second = (
        [it for it in arm if it.replies and it.level in both] for arm in (first, second)
    )
    return first, second


def _gain(model: Scores, baseline: Scores, tail: float) -> Gap:
    """Levels that neither model ever solves are left out, as they would water down any gain."""
    reached = {score.level for score in (*model, *baseline) if score.solved}
    kept = ([score for score in arm if score.level in reached] for arm in (baseline, model))
    return gaps.difference(*(gaps.failure_rate(arm, tail) for arm in kept))


def _floor_or_ceiling(comparison: Comparison, both: Scores, drawn: bool) -> str | None:
    """Why no gap can show, if the two sides solved nothing or everything."""
    if 0 < (solved := _solved(both)) < _replies(both):
        return None
    share = f"both sides are at {100 if solved else 0}%"
    if drawn:
        return f"{share} on drawn rules at every level, so no gain can be measured there"
    puzzle, kind = by_name()[comparison.puzzle], "harder" if solved else "easier"
    offered = puzzle.classic_levels if comparison.name == "famous" else puzzle.levels
    if not (better := beyond({score.level for score in both}, offered, harder=solved > 0)):
        return f"{share}, and this test has no {kind} level of {puzzle.name}. Try another puzzle"
    flag = f"--puzzle {puzzle.name}:{','.join(map(str, better))}"
    source = ", with leaked items of those" if comparison.name == "leak" else ""
    return f"{share}. Try {kind} levels{source}: {flag}"


def _solved(scores: Scores) -> int:
    return sum(score.solved for score in scores)


def _replies(scores: Scores) -> int:
    return sum(score.replies for score in scores)
