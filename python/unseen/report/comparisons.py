"""A comparison of two evaluations, in sentences that claim no more than the data shows."""

from collections.abc import Iterator
from itertools import groupby

from unseen._results import CollapseDifference, ComparedPoint, Comparison, Difference, Side
from unseen.report import wording as say

MARGIN = 10.0
"""The points of accuracy within which two models count as equal, unless the user says otherwise."""

_TOO_FEW = "too few items to say"
_NO_CONCLUSION = "no conclusion"


def doubts(comparison: Comparison, first: str, second: str) -> list[str]:
    """A sentence for each side that has samples with no full answer. They go before any finding."""
    sides = zip((comparison["first"], comparison["second"]), (first, second), strict=True)
    return [_doubt(side, name) for side, name in sides if side["unanswered"]]


def sentences(comparison: Comparison, first: str, second: str, margin: float = MARGIN) -> list[str]:
    """The findings, with the overall one first."""
    adaptive = comparison["first"]["adaptive"] or comparison["second"]["adaptive"]
    found = [_overall(comparison["overall"], first, second, margin, adaptive)]
    found += [_collapse(each, first, second) for each in comparison["collapse"]]
    if unpaired := comparison["unpaired_items"]:
        found.append(f"Not paired, as skipped or in one run only: {say.counted(unpaired, 'item')}.")
    if adaptive:
        found.append(
            "Adaptive: the shared items lie where the results led, so no mean accuracy is given. "
            "Compare collapse levels."
        )
    if comparison["regraded"]:
        found.append("Regraded: different graders had scored the two, so both have today's here.")
    return found


def standing(point: ComparedPoint, first: str, second: str, margin: float = MARGIN) -> str:
    """How the two stand at one level, as a phrase."""
    if point["leader"] == "undetermined":
        return _NO_CONCLUSION
    if point["leader"] != "tie":
        return regime_words(point["regime"], first, second)
    equal, both = _equality(point, margin), regime_words(point["regime"], first, second)
    return f"{both}, {equal or 'too few items to call them equal'}" if both else equal or _TOO_FEW


def regime_words(name: str, first: str, second: str) -> str:
    return {
        "both_solve": "both over 50%",
        "both_collapse": "both under 50%",
        "first_ahead": f"{first} leads",
        "second_ahead": f"{second} leads",
    }.get(name, "")


def _doubt(side: Side, name: str) -> str:
    cap = f" (the cap was {side['token_cap']:,} tokens)" if side["token_cap"] else ""
    causes = {
        "truncated": f"cut off{cap}",
        "error": "ended in a provider's error",
        "refused": "refused by the provider's filter",
        "missing": "missing",
    }
    counts = side["unanswered"]
    parts = [f"{counts[cause]:,} {words}" for cause, words in causes.items() if cause in counts]
    return (
        f"{name} has no full answer for {sum(counts.values()):,} of "
        f"{say.counted(side['samples'], 'sample')}: {say.listed(parts)}."
    )


def _equality(difference: Difference, margin: float) -> str:
    within = difference["equal_within"]
    shown = within is not None and within * 100 <= margin
    return f"equal within {margin:g} point{'s' * (margin != 1)}" if shown else ""


def _overall(overall: Difference, first: str, second: str, margin: float, adaptive: bool) -> str:
    scores = f"on {say.counted(overall['items'], 'shared item')}"
    if not adaptive:
        scores = (
            f"{say.percent(overall['first'])} against {say.percent(overall['second'])} {scores}"
        )
    if overall["leader"] == "undetermined":
        return (
            f"No conclusion on {first} against {second}: the samples with no full answer could "
            "change it." + f" With those as unsolved, the scores are {scores}." * (not adaptive)
        )
    if overall["leader"] != "tie":
        verdict = f"{first} is {'ahead of' if overall['leader'] == 'first' else 'behind'} {second}"
    elif equal := _equality(overall, margin):
        verdict = f"{first} and {second} are {equal}"
    else:
        verdict = f"Too few items to say whether {first} and {second} differ"
    difference = say.difference(overall["difference"], overall)
    return f"{verdict}: {scores}, a paired difference of {difference}."


def _collapse(found: CollapseDifference, first: str, second: str) -> str:
    sides = {"first": first, "second": second}
    pair = (found["first"], found["second"])
    curve = say.curve_name(found["first"])
    if found["leader"] == "undetermined" or any(side["cut_off"] for side in pair):
        return (
            f"{curve}: {_NO_CONCLUSION} on which collapses later, as the samples with no full "
            "answer could change it."
        )
    levels = "; ".join(
        f"{name} {say.collapse_in_short(side)}"
        for name, side in zip((first, second), pair, strict=True)
    )
    low, high = (
        None if end is None else say.with_sign(end, 1) for end in (found["low"], found["high"])
    )
    bounds = {
        (True, True): f"{low} to {high}",
        (True, False): f"{low} or more",
        (False, True): f"{high} or less",
        (False, False): "not bounded by the levels tried",
    }[low is not None, high is not None]
    if found["difference"] is not None:
        size = f"{say.with_sign(found['difference'], 1)} levels (95% interval {bounds})"
    elif low or high:
        size = f"{bounds}, in levels"
    else:
        return f"{curve}: {levels}. The levels tried can't show which collapses later."
    later = sides.get(found["leader"])
    verdict = f"{later} collapses later" if later else "the data can't say which collapses later"
    return f"{curve}: {levels}. The difference is {size}, so {verdict}."


def by_level(
    comparison: Comparison, first: str, second: str, margin: float = MARGIN
) -> Iterator[str]:
    for curve, points in groupby(comparison["points"], say.curve_name):
        levels: dict[str, list[int]] = {}
        for point in points:
            levels.setdefault(standing(point, first, second, margin), []).append(point["level"])
        found = "; ".join(f"at {say.levels(where)}, {phrase}" for phrase, where in levels.items())
        yield f"{curve}: {found}."
