"""The findings, in plain sentences."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from unseen._catalog import CLASSIC
from unseen._results import Gap, Leaderboard, Place, Point, Summary
from unseen.report import wording as say

_CAUSES = {
    "illegal": "break a rule",
    "wrong": "break no rule but miss the goal",
    "abbreviated": "leave steps out",
    "truncated": "are cut off",
    "malformed": "can't be read",
    "no_answer": "give no answer",
}


def of_summary(summary: Summary) -> list[str]:
    curves = [
        f"{say.curve_name(curve)}: {say.collapse(summary, index)}."
        for index, curve in enumerate(summary["curves"])
    ]
    others = (_failures, _effort, _overthinking, generalisation, _searches)
    return [*curves, *(sentence for finding in others for sentence in finding(summary))]


def caveats(summary: Summary) -> Iterator[str]:
    """What limits the findings."""
    if adaptive := summary["adaptive"]:
        yield (
            "Adaptive: the results picked the levels, so there is no mean accuracy to set against "
            "another run's. Compare collapse levels."
        )
        if (drawn := adaptive["drawn_items"]) < adaptive["planned_items"]:
            yield f"Unfinished: only {drawn:,} of {adaptive['planned_items']:,} items were drawn."
    refused = sum(map(say.refusals, summary["points"]))
    if refused:
        samples = say.counted(refused, "sample")
        yield f"The provider's filter stopped {samples}, scored as unsolved."
    if missing := sum(map(say.gaps, summary["points"])) - refused:
        samples = say.counted(missing, "sample")
        yield f"Unfinished: {samples} missing or errored, scored as unsolved."
    if where := _where(summary, lambda point: point["skipped"]):
        yield f"Skipped, and left out of the fit: {where}."
    if where := _where(summary, lambda point: point["over_cap"] and not say.at_move_limit(point)):
        yield (
            f"The shortest answer can't fit the cap of {summary['token_cap']:,} tokens for items "
            f"of {where}: failures there say nothing about reasoning."
        )
    if where := _where(summary, lambda point: point["over_cap"] and say.at_move_limit(point) > 0):
        yield (
            f"An answer as long as the move limit can't fit the cap of {summary['token_cap']:,} "
            f"tokens for items of {where}. Whether a shorter one exists is not known."
        )
    if where := _where(summary, _is_mostly_cut_off):
        yield (
            f"Most failures were cut off at {where}: the score there also measures the limit on "
            "tokens, calls or states."
        )
    if where := _where(summary, lambda point: point["repeats"]):
        yield f"Some items had come up before: {where}."
    if where := _where(summary, lambda point: point["level_size"] is None):
        yield f"Of unknown size, so perhaps small enough to train on whole: {where}."
    if (guesses := summary["guesses"]) and guesses["samples"]:
        yield (
            f"Guessed: no marker or code block showed the answer of "
            f"{say.counted(guesses['samples'], 'sample')}, so it was taken from the last lines; "
            f"{guesses['solved']:,} passed."
        )
    if summary["settings"].get("assisted"):
        yield "Assisted: the simulator dropped the model's illegal steps."
    if summary["imported"]:
        yield "Imported: these items came from a file, so they may not have been unseen."
    if summary["regraded_from"]:
        yield f"Regraded: these are the replies of {summary['regraded_from']}, graded again."
    if summary["regraded"]:
        yield "Regraded: an earlier grader scored it, and its own summary keeps that score."


def generalisation(summary: Summary) -> Iterator[str]:
    for found in summary["generalisation"]:
        gap = found["gap"]
        if found["undetermined"]:
            meaning = "missing, errored or refused samples leave it undetermined"
        elif _cut_offs_could_close(summary, found):
            meaning = "cut-off samples could explain it, so there is no conclusion"
        elif gap["low"] > 0:
            meaning = "the famous instance goes better"
        elif gap["high"] < 0:
            meaning = "the fresh instances go better"
        else:
            meaning = "the data shows no gap, and can't rule out one inside that interval"
        yield (
            f"Generalisation gap on {found['puzzle']}, classic minus fresh items of the same "
            f"length: {say.difference(gap['value'], gap)}; {meaning}."
        )


def of_regrading(leaderboard: Leaderboard) -> str:
    """A notice that some entries were regraded, or "" if none was."""
    if not (count := sum(entry["regraded"] for entry in leaderboard["entries"])):
        return ""
    return (
        f"The grader changed during this set, so the replies of {say.counted(count, 'evaluation')} "
        f"were regraded. Every score here is from these grader versions: "
        f"{say.versions(leaderboard['graders'])}. The first verdicts are kept, and an entry that "
        "was already finalised keeps its own summary and receipt."
    )


def of_ranking(entries: Sequence[Place]) -> str:
    names = say.run_names(entries)
    top = [entry for entry in entries if entry["rank"] == 1]
    scores = [f"{names[entry['evaluation']]} ({say.percent(entry['accuracy'])})" for entry in top]
    if doubted := [names[entry["evaluation"]] for entry in entries if entry["undetermined"]]:
        return (
            f"Cut-off, errored, refused or missing samples could explain why {say.listed(doubted)} "
            f"scored below {scores[0]}, so this ranks the scores and not the models."
        )
    if len(top) > 1:
        return f"{say.listed(scores)} tie for first place: the data can't tell them apart."
    if len(entries) == 1 or not (lead := entries[1]["behind_leader"]):
        return f"{scores[0]} is the only ranked entry."
    return (
        f"{scores[0]} leads {names[entries[1]['evaluation']]} by "
        f"{say.difference(lead['value'], lead).removeprefix('+')}."
    )


def _where(summary: Summary, holds: Callable[[Point], object]) -> str:
    """The curves and levels of the points for which something holds."""
    places = []
    for index, curve in enumerate(summary["curves"]):
        if levels := [point["level"] for point in say.points_of(summary, index) if holds(point)]:
            places.append(f"{say.curve_name(curve)} {say.levels(levels)}")
    return "; ".join(places)


def _cut_offs_could_close(summary: Summary, found: Gap) -> bool:
    """Whether the side that scored lower had enough samples cut off to take the gap away."""
    gap, levels = found["gap"], {level["level"] for level in found["levels"]}
    shares = [
        say.unanswered(point)
        for point in summary["points"]
        if point["puzzle"] == found["puzzle"]
        and point["level"] in levels
        and (point["variant"] == CLASSIC) == (gap["value"] < 0)
        and not point["skipped"]
    ]
    return 0 < max(gap["low"], -gap["high"]) <= fmean(shares or [0])


def _is_mostly_cut_off(point: Point) -> bool:
    """False for a point that is over the cap, which has a caveat of its own."""
    failed = sum(count for name, count in point["outcomes"].items() if name in _CAUSES)
    return not point["over_cap"] and 2 * point["outcomes"].get("truncated", 0) > failed


def _failures(summary: Summary) -> Iterator[str]:
    causes: Counter[str] = Counter()
    for point in summary["points"]:
        causes.update({name: n for name, n in point["outcomes"].items() if name in _CAUSES})
    if total := causes.total():
        parts = [f"{say.percent(n / total)} {_CAUSES[name]}" for name, n in causes.most_common(3)]
        yield f"Of {say.counted(total, 'failed attempt')}, {say.listed(parts)}."


def _effort(summary: Summary) -> Iterator[str]:
    if where := _where(summary, say.effort_falls):
        yield f"Effort falls as difficulty rises, with fewer tokens than on easier levels: {where}."


def _overthinking(summary: Summary) -> Iterator[str]:
    found = [
        (point["candidates"]["overthinking"], point)
        for point in summary["points"]
        if point["candidates"] and point["candidates"]["overthinking"]
    ]
    if found:
        most, point = max(found, key=lambda pair: (pair[0]["low"] or 0, pair[0]["value"]))
        curve = say.curve_name(summary["curves"][point["curve"]])
        yield (
            f"Overthinking is clearest on {curve} level {point['level']}, where "
            f"{say.share(most)} of the thinking comes after the first right solution."
        )


def _searches(summary: Summary) -> Iterator[str]:
    if summary["search"] and (clauses := say.search(summary["search"])):
        yield f"The search, graded by the solver: {'; '.join(clauses)}."
