"""Names and numbers in words, the same in the terminal and on the page."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from unseen._catalog import FRESH
from unseen._results import (
    Cell,
    Collapse,
    CurveName,
    Division,
    Entrant,
    Estimate,
    Identity,
    Interval,
    Json,
    Place,
    Point,
    Search,
    SeasonStanding,
    Summary,
    Usage,
)

# Control characters, lone surrogates, non-characters and the marks that reorder text.
_UNSHOWABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """The text with whatever a terminal or page would act on, or choke on, written as an escape."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 80) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def run_name(run: Entrant) -> str:
    name = one_line(run["model"])
    if run["label"]:
        name += f" ({one_line(run['label'], 40)})"
    return f"{name} [simulated]" if run["simulated"] and "simulated" not in name else name


def full_name(run: Entrant, strategy: str) -> str:
    """The run's name, with its strategy unless that is the usual single call."""
    return run_name(run) + ("" if strategy in ("", "plain") else f" with {one_line(strategy, 40)}")


def run_names(runs: Sequence[Identity]) -> dict[str, str]:
    """By evaluation id, the shortest names that tell the runs apart."""
    strategies = {run["evaluation"]: str(run.get("strategy", "")) for run in runs}
    if len(runs) == 1:
        return {run["evaluation"]: full_name(run, strategies[run["evaluation"]]) for run in runs}
    names = {run["evaluation"]: run_name(run) for run in runs}
    for details, form in ((strategies, " with {}"), ({id: id for id in names}, " ({})")):
        uses = Counter(names.values())
        for id, detail in details.items():
            if uses[names[id]] > 1 and len(set(details.values())) > 1:
                names[id] += form.format(one_line(detail, 40))
    return names


def curve_name(curve: CurveName) -> str:
    """Such as "name", "name (classic)" or "name (fresh, target=10)"."""
    details = [curve["variant"]] if curve["variant"] != FRESH or curve["parameters"] else []
    for name, value in (curve["parameters"] or {}).items():
        details.append(
            one_line(f"{name}={value if isinstance(value, str) else json.dumps(value)}", 28)
        )
    return f"{curve['puzzle']} ({', '.join(details)})" if details else curve["puzzle"]


def percent(share: float) -> str:
    """Only an exact 0 is written as 0%, and only an exact 1 as 100%."""
    if 0 < share < 0.0095:
        return f"{share * 100:.1g}%" if share >= 1e-5 else "<0.001%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def interval(estimate: Interval) -> str:
    return f"{estimate['low'] * 100:.0f}-{estimate['high']:.0%}"


def share(estimate: Estimate) -> str:
    """Such as "55% (34-74%)"."""
    value, low, high = percent(estimate["value"]), estimate["low"], estimate["high"]
    return (
        value
        if low is None or high is None
        else f"{value} ({interval(Interval(low=low, high=high))})"
    )


def with_sign(number: float, decimals: int = 0) -> str:
    """A number that would round to zero gets as many more decimals as it needs."""
    if not number:
        return "0"
    if not round(number, decimals):
        decimals = -math.floor(math.log10(abs(number)))
    return f"{number:+.{decimals}f}"


def signed(difference: float) -> str:
    """A difference in percentage points."""
    return with_sign(difference * 100)


def signed_interval(estimate: Interval) -> str:
    return f"{signed(estimate['low'])} to {signed(estimate['high'])}"


def difference(value: float, estimate: Interval) -> str:
    """Such as "+12 points (+3 to +20)"."""
    unit = "point" if signed(value) in ("+1", "-1") else "points"
    return f"{signed(value)} {unit} ({signed_interval(estimate)})"


def overall(summary: Summary) -> str:
    """What the mean accuracy is taken over, such as "on 40 items"."""
    skipped = any(point["skipped"] for point in summary["points"])
    items = summary["overall"]["count"] if summary["overall"] else 0
    return f"on {counted(items, 'item')}{', skipped levels aside' * skipped}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def levels(numbers: Iterable[int]) -> str:
    """Such as "level 3" or "levels 3-6 and 9"."""
    ordered = sorted(set(numbers))
    runs = [[n for _, n in run] for _, run in groupby(enumerate(ordered), lambda p: p[1] - p[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"level{'s' * (len(ordered) > 1)} {listed(spans)}"


def points_of(summary: Summary, curve: int) -> list[Point]:
    return [point for point in summary["points"] if point["curve"] == curve]


def tried_points(summary: Summary, curve: int) -> list[Point]:
    return [point for point in points_of(summary, curve) if not point["skipped"]]


def collapse_of(summary: Summary, curve: int) -> Collapse | None:
    return next((found for found in summary["collapse"] if found["curve"] == curve), None)


def gaps(point: Point) -> int:
    """Missing, errored and refused samples, unless the level was skipped."""
    outcomes = {} if point["skipped"] else point["outcomes"]
    return outcomes.get("missing", 0) + outcomes.get("error", 0) + refusals(point)


def refusals(point: Point) -> int:
    return 0 if point["skipped"] else point["outcomes"].get("refused", 0)


def unanswered(point: Point) -> float:
    """The share of its samples with no full answer: the gaps, and those that were cut off."""
    return (gaps(point) + point["outcomes"].get("truncated", 0)) / sum(point["outcomes"].values())


def effort_falls(point: Point) -> bool:
    """Tokens that a limit held down say nothing of the model's effort."""
    return point["effort_falls"] and "truncated" not in point["outcomes"]


def collapse_in_short(found: Collapse) -> str:
    """A phrase to follow a model's name, such as "stays over 50%"."""
    if found["level"] is not None:
        return f"crosses 50% at level {found['level']:.1f}{_about_zero(found)}"
    return {
        "above": "stays over 50%",
        "below": f"starts under 50%{_about_zero(found)}",
    }.get(found["status"], "has no collapse level that the data can place")


def _about_zero(found: Collapse) -> str:
    level = found["zero_level"]
    return "" if level is None else f", and is at about zero by level {level}"


def collapse(summary: Summary, curve: int) -> str:
    """Where a curve collapses, or why that isn't known, as a phrase."""
    found, points = collapse_of(summary, curve), tried_points(summary, curve)
    if found is None:
        return "no collapse level, as difficulty doesn't rise with the level"
    if found["cut_off"]:
        cut = counted(sum(point["outcomes"].get("truncated", 0) for point in points), "sample")
        where = "from the start" if found["level"] is None else f"past level {found['level']:.1f}"
        return f"no conclusion, as {cut} cut off could explain scores under 50% {where}"
    if found["status"] == "estimated" and found["low"] is None and found["high"] is None:
        return f"crosses 50% near level {found['level']:.1f}, on too little data to bound it"
    if found["status"] == "estimated":
        lowest, highest = points[0]["level"], points[-1]["level"]
        low = f"under {lowest}" if found["low"] is None else f"{found['low']:.1f}"
        high = f"over {highest}" if found["high"] is None else f"{found['high']:.1f}"
        zero = _about_zero(found) or ", with no level shown to be at about zero"
        return f"collapses at level {found['level']:.1f} (95% interval {low} to {high}){zero}"
    if found["status"] == "above":
        doubt = ", on too little data to rule one out" * (points[-1]["low"] < 0.5)
        return f"no collapse up to level {points[-1]['level']}{doubt}"
    if found["status"] == "below":
        doubt = ", on too little data to be sure" * (points[0]["high"] > 0.5)
        return f"already under 50% at level {points[0]['level']}{doubt or _about_zero(found)}"
    if missing := sum(map(gaps, points)):
        how = "missing, errored or refused" if any(map(refusals, points)) else "missing or errored"
        return f"collapse undetermined: {counted(missing, 'sample')} {how}"
    return f"collapse undetermined: {'only one level' if len(points) == 1 else 'too little data'}"


def failures(point: Point) -> str:
    ordered = sorted(point["outcomes"].items(), key=lambda pair: (-pair[1], pair[0]))
    return ", ".join(f"{count:,} {name}" for name, count in ordered if name != "solved")


def remarks(point: Point) -> list[str]:
    """What a reader must know to read a point's accuracy rightly."""
    found = []
    if point["unsolvable"]:
        kinds = {"solvable": point["solvable"], "unsolvable": point["unsolvable"]}
        found += [f"{e['count']} {kind}: {percent(e['value'])}" for kind, e in kinds.items() if e]
    if point["repeats"]:
        found.append(counted(point["repeats"], "repeat"))
    if point["over_cap"]:
        length = " at the move limit" if at_move_limit(point) else ""
        found.append(f"{counted(point['over_cap'], 'item')} can't fit the token cap{length}")
    if point["judged_rating"]:
        found.append(f"judged {point['judged_rating']['value']:.1f}/10")
    return found


def at_move_limit(point: Point) -> int:
    """How many of its items have no proved optimum, and count at their move limit."""
    return limits["count"] if (limits := point["metrics"].get("move_limit")) else 0


def measures(point: Point) -> list[str]:
    """The puzzle's own metrics, and the length of passing plans."""
    found = [
        f"{name.replace('_', ' ')} {mean['value']:.3g} (mean of {mean['count']:,})"
        for name, mean in point["metrics"].items()
    ]
    if point["length_ratio"] and abs(point["length_ratio"]["value"] - 1) >= 0.005:
        names = {0: "optimal", point["items"]: "the move limit"}
        length = names.get(at_move_limit(point), "optimal or the move limit")
        found.append(f"passing plans {point['length_ratio']['value']:.2f} × {length}")
    return found


def level_size(point: Point) -> str:
    if (size := point["level_size"]) is None:
        return "unknown"
    about = "" if point["level_size_exact"] else "~"
    return (
        f"{about}{size:,.0f}"
        if size < 1e7
        else f"{about}{size:.1e}".replace("e+0", "e+").replace("+", "")
    )


def cells(spec: Sequence[Cell]) -> str:
    """A spec in short, such as "name levels 3-6; other level 4"."""
    grouped: dict[str, list[int]] = {}
    for cell in spec:
        grouped.setdefault(curve_name(cell), []).append(cell["level"])
    return "; ".join(f"{name} {levels(found)}" for name, found in grouped.items())


def moment(time: str | None) -> str:
    """An RFC 3339 time, to the minute."""
    return f"{time[:16].replace('T', ' ')} UTC" if time else ""


def flattened(settings: Json) -> dict[str, Any]:
    """Nested objects opened one level, with names such as "outer.inner"."""
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        inner = {f"{name}.{k}": v for k, v in value.items()} if isinstance(value, dict) else None
        flat |= {name: value} if inner is None else inner
    return flat


def versions(numbers: Json) -> str:
    return ", ".join(f"{name} {number}" for name, number in flattened(numbers).items())


def usage(totals: Usage) -> str:
    parts = [counted(totals["calls"], "call")]
    counts = {
        "input token": totals["input_tokens"],
        "output token": totals["output_tokens"],
        "thinking token": totals["thinking_tokens"],
        "provider error": totals["errors"],
    }
    return ", ".join(parts + [counted(count, noun) for noun, count in counts.items() if count])


def search(grade: Search) -> list[str]:
    """The solver's grading of searches, a clause for each finding."""
    clauses = {
        "the evaluator pruned {} of {:,} solvable states": grade["pruned_solvable"],
        "the evaluator kept {} of {:,} dead states": grade["kept_dead"],
        "the proposer offered no good step in {} of {:,} solvable states": grade["no_good_step"],
    }
    found = [clause.format(share(rate), rate["count"]) for clause, rate in clauses.items() if rate]
    if lost := grade["lost_at_depth"]:
        depths = listed([f"{count:,} at depth {depth}" for depth, count in lost.items()])
        found.append(
            f"the last solvable state was lost in {sum(lost.values()):,} of {grade['searches']:,} "
            f"searches ({depths})"
        )
    if grade["undecided"]:
        states = counted(grade["undecided"], "state")
        found.append(f"not known, past the solver's budget, for {states}")
    return found


def division(board: Division) -> str:
    parts = [board["track"], board["strategy"], f"{board['prompt_style']} prompt"]
    return one_line(
        ", ".join(filter(None, [*parts, "assisted" * board["assisted"], board["framing"]]))
    )


def rank_range(entry: Place | SeasonStanding) -> str:
    low, high = entry["rank_low"], entry["rank_high"]
    return str(low) if low == high else f"{low}-{high}"
