"""Results as tables for the terminal."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby, zip_longest

from rich.console import Console
from rich.text import Text

from unseen._prices import in_dollars
from unseen._results import Comparison, Leaderboard, Point, Summary
from unseen.report import comparisons, findings, season
from unseen.report import wording as say

_BAR = 16
_LEAST_ROOM = 16
"""Columns that the last cell needs for wrapping under its header to be worth it."""


def print_line(text: str = "", style: str = "") -> None:
    Console().print(_text(text, style), soft_wrap=True)


def print_passage(title: str, text: str) -> None:
    """Text of any length, exactly as it is but for control characters."""
    print_line(title, "bold")
    sys.stdout.write(f"{_encodable(text)}\n\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
    """A header that starts with ">" is right-aligned. No cell is ever cut: ids must stay whole."""
    lines = [[_text(name.removeprefix(">"), "dim") for name in header]]
    lines += [[cell if isinstance(cell, Text) else _text(cell) for cell in row] for row in rows]
    widths = [
        max(cell.cell_len for cell in column) for column in zip_longest(*lines, fillvalue=Text())
    ]
    console, indent = Console(), sum(widths[:-1]) + 2 * len(widths[:-1])
    room = console.width - indent if sys.stdout.isatty() else 0
    for cells in lines:
        for cell, name, width in zip(cells, header, widths, strict=False):
            cell.align("right" if name.startswith(">") else "left", width)
        if len(cells) == len(header) and _LEAST_ROOM <= room < widths[-1]:
            cells[-1] = Text("\n" + " " * indent).join(cells[-1].wrap(console, room))
        line = Text("  ").join(cells)
        line.rstrip()
        console.print(line, soft_wrap=True)


def when(time: datetime | None) -> str:
    return say.moment(time.isoformat() if time else None)


def print_summary(summary: Summary) -> None:
    kinds = [kind for kind in ("simulated", "imported") if summary[kind]]
    print_line(say.full_name(summary, summary["strategy"]), "bold")
    print_line(", ".join([f"evaluation {summary['evaluation']}", *kinds]), "dim")
    for index, curve in enumerate(summary["curves"]):
        print_line()
        print_line(f"{say.curve_name(curve)}: {say.collapse(summary, index)}", "bold")
        points = say.points_of(summary, index)
        k = curve["by_k"][-1]["k"] if curve["by_k"] else 1
        if summary["adaptive"]:
            k = points[0]["samples"]
        header = [">level", ">items", "accuracy", ">", ">95% CI", *[f">pass@{k}"] * (k > 1)]
        print_table([*header, "unsolved"], (_point_row(point, k) for point in points))
    print_line()
    if any(point["enumerable"] for point in summary["points"]):
        print_line("* enumerable: under a million items, so a model could train on them all", "dim")
    for sentence in findings.generalisation(summary):
        print_line(sentence)
    for clause in say.search(summary["search"]) if summary["search"] else ():
        print_line(f"Search: {clause}.")
    for sentence in findings.caveats(summary):
        print_line(sentence, "yellow")
    if summary["overall"]:
        print_line(f"Mean accuracy {say.share(summary['overall'])} {say.overall(summary)}.")
    cost = "" if summary["dollars"] is None else f", {in_dollars(summary['dollars'])}"
    print_line(f"{say.usage(summary['usage'])}{cost}.", "dim")


def print_overview(summaries: Sequence[Summary]) -> None:
    """A line for each of several runs on the same items, in the order given."""
    priced = any(summary["dollars"] is not None for summary in summaries)
    rows = []
    for summary in summaries:
        overall, dollars = summary["overall"], summary["dollars"]
        score = [say.percent(overall["value"]), say.interval(overall)] if overall else ["-", "-"]
        cost = ["" if dollars is None else in_dollars(dollars)] * priced
        name = say.full_name(summary, summary["strategy"])
        notes = {"incomplete": not summary["complete"], "adaptive: no mean": summary["adaptive"]}
        state = "; ".join(note for note, holds in notes.items() if holds)
        rows.append([summary["evaluation"], name, *score, *cost, state])
    print_table(["evaluation", "model", ">accuracy", ">95% CI", *[">cost"] * priced, ""], rows)


def print_comparison(comparison: Comparison, margin: float = comparisons.MARGIN) -> None:
    sides = [comparison["first"], comparison["second"]]
    names = say.run_names(sides)
    first, second = (names[side["evaluation"]] for side in sides)
    for side in sides:
        name = say.full_name(side, side["strategy"])
        print_line(f"{name}, evaluation {side['evaluation']}", "bold")
    for sentence in comparisons.doubts(comparison, first, second):
        print_line(sentence, "yellow")
    for name, points in groupby(comparison["points"], say.curve_name):
        print_line()
        print_line(name, "bold")
        print_table(
            [">level", ">items", f">{first}", f">{second}", ">points", ">95% CI", "finding"],
            (
                [
                    str(point["level"]),
                    str(point["items"]),
                    say.percent(point["first"]),
                    say.percent(point["second"]),
                    say.signed(point["difference"]),
                    say.signed_interval(point),
                    comparisons.standing(point, first, second, margin),
                ]
                for point in points
            ),
        )
    print_line()
    for sentence in comparisons.sentences(comparison, first, second, margin):
        print_line(sentence)


def print_leaderboard(leaderboard: Leaderboard) -> None:
    item_set = leaderboard["item_set"]
    started = {entry["evaluation_id"]: entry for entry in leaderboard["entries"]}
    print_line(say.one_line(item_set["title"]) or "Leaderboard", "bold")
    print_line(f"item set {item_set['id']}, commitment {item_set['commitment']}", "dim")
    for name, value in season.closings(item_set):
        print_line(f"{name} {value}", "dim")
    if notice := findings.of_regrading(leaderboard):
        print_line(notice, "yellow")
    for board in leaderboard["boards"]:
        print_line()
        print_line(say.division(board["division"]), "bold")
        if any(entry["undetermined"] for entry in board["ranking"]["entries"]):
            print_line(findings.of_ranking(board["ranking"]["entries"]), "yellow")
        print_table(
            [">rank", ">rank CI", "model", "entrant", "accuracy", ">", ">95% CI", "standing"],
            (
                [
                    str(entry["rank"]),
                    say.rank_range(entry),
                    say.run_name(entry),
                    say.one_line(started[entry["evaluation"]]["entrant"]),
                    _bar(entry["accuracy"]),
                    say.percent(entry["accuracy"]),
                    say.interval(entry),
                    started[entry["evaluation"]]["standing"],
                ]
                for entry in board["ranking"]["entries"]
            ),
        )
    print_line()
    print_line(f"{say.counted(len(started), 'evaluation')} started", "bold")
    if started:
        print_table(
            ["evaluation", "model", "entrant", "standing", ">accuracy", ">missing"],
            (
                [
                    entry["evaluation_id"],
                    say.run_name(entry),
                    say.one_line(entry["entrant"]),
                    entry["standing"] + ", regraded" * entry["regraded"],
                    "" if entry["accuracy"] is None else say.percent(entry["accuracy"]),
                    str(entry["missing"]),
                ]
                for entry in started.values()
            ),
        )
    for notice in season.of_entries(leaderboard):
        print_line(notice, "yellow")


def _point_row(point: Point, k: int) -> list[str | Text]:
    start = [f"{point['level']}{'*' if point['enumerable'] else ' '}", str(point["items"])]
    if point["skipped"]:
        return [*start, Text("skipped", "dim")]
    return [
        *start,
        _bar(point["accuracy"]),
        say.percent(point["accuracy"]),
        say.interval(point),
        *[say.percent(point["pass_at_k"][str(k)])] * (k > 1),
        "; ".join(filter(None, [say.failures(point), *say.remarks(point)])),
    ]


def _bar(share: float) -> Text:
    full, empty = "█░" if _encodable("█░") == "█░" else "#."
    filled = min(max(round(share * _BAR), share > 0), _BAR - (share < 1))
    return Text.assemble(
        (full * filled, "green" if share >= 0.5 else "red"), (empty * (_BAR - filled), "dim")
    )


def _text(text: str, style: str = "") -> Text:
    return Text(_encodable(text), style)


def _encodable(text: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    return say.printable(text).encode(encoding, "backslashreplace").decode(encoding)
