"""A probe's findings in plain sentences, for the terminal and the report alike."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from unseen.probe.findings import Finding
from unseen.probe.gaps import Gap, accuracy


class _Words(NamedTuple):
    sides: str
    suggests: str
    other_causes: str


_WORDS = {
    "leak": _Words(
        "It solved {} of the leaked items and {} of matched fresh ones.",
        "it learnt those items",
        "the file's items are easier in a way that matching misses",
    ),
    "famous": _Words(
        "It solved {} on famous items and {} on matched fresh ones.",
        "it knows the famous instances",
        "famous items are more regular, or use smaller numbers",
    ),
    "wording": _Words(
        "It solved {} in the usual words and {} in disguise.",
        "it leans on the puzzle's name and story",
        "made-up words are harder to follow",
    ),
    "transfer": _Words(
        "It solved {} where the baseline solved {}, and on drawn rules {} against {}.",
        "its training taught this family, not reasoning",
        "failures aren't spread evenly over steps, as this scale assumes",
    ),
}


def subject(model: str, baseline: str | None, simulated: bool) -> str:
    return model + (f" against {baseline}" if baseline else "") + " (simulated)" * simulated


def headline(findings: Sequence[Finding]) -> str:
    answered = [finding for finding in findings if finding.gap]
    if not answered:
        return "No test gave an answer, so the probe shows nothing either way."
    flagged = [title(finding) for finding in answered if finding.flagged]
    of = f"of the {len(answered)} tests that gave an answer" if answered[1:] else "of 1 test"
    if not flagged:
        return f"Flagged: none {of}. Each says how large a gap it could have missed."
    return f"Flagged: {len(flagged)} {of} ({', '.join(flagged)}). A flag is evidence, not proof."


def title(finding: Finding) -> str:
    return f"{finding.comparison.puzzle} {finding.comparison.name}"


def status(finding: Finding) -> str:
    return "flagged" if finding.flagged else "nothing found" if finding.gap else "no answer"


def explain(finding: Finding) -> str:
    if (gap := finding.gap) is None:
        why = finding.why or ""
        # A closing full stop would be copied along with a flag.
        reason = why[:1].upper() + why[1:] + "." * ("--puzzle" not in why)
        return " ".join([reason, *finding.notes])
    words = _WORDS[finding.comparison.name]
    size, most = (_gain if finding.comparison.name == "transfer" else _points)(gap)
    if finding.flagged:
        verdict = f"This suggests that {words.suggests}. It may also be that {words.other_causes}."
    else:
        verdict = f"{most} could have been missed."
    shares = (f"{accuracy(side):.0%}" for side in finding.sides)
    return " ".join([words.sides.format(*shares), size, verdict, *finding.notes])


METHOD = "A test is flagged if its whole interval is above 0. Confidence is 95% over all tests."


def _points(gap: Gap) -> tuple[str, str]:
    value, low, high = (round(100 * it) for it in gap)
    return f"The gap is {value} points ({low} to {high}).", f"A gap of up to {max(high, 0)} points"


def _gain(gap: Gap) -> tuple[str, str]:
    value, low, high = (math.exp(it) for it in gap)
    size = (
        f"Assuming one failure rate for every step, its gain here is {_times(value)} times its "
        f"gain on drawn rules ({_times(low)} to {_times(high)}), a gap of {gap.value:.2f}."
    )
    return size, f"A gain of up to {_times(high)} times as much"


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"
