"""The table that ranks the models: as words for the page and a paper, and as numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from unseen._prices import in_dollars
from unseen._results import Collapse, Leaderboard, Summary
from unseen.report import cost, marks
from unseen.report import wording as say
from unseen.report.ranks import Group, Row
from unseen.report.table_files import TextTable, Value

_MOST_CURVES = 4
"""With more, only the CSV has room for the collapse levels."""


@dataclass(frozen=True)
class Table:
    groups: Sequence[Group]
    names: dict[str, str]

    @cached_property
    def rows(self) -> list[Row]:
        return [row for group in self.groups for row in group.rows]

    def headline(self) -> list[str]:
        """Who leads the largest group. Any model that can't be ranked is named first."""
        if not self.groups[0].same_items:
            return ["These runs are not ranked, as no two have a mean over the same items."]
        found = []
        if doubtful := [self._name(row) for row in self.rows if row.doubtful]:
            who = say.listed(doubtful) if len(doubtful) < 4 else f"{len(doubtful)} models"
            found.append(
                f"No rank for {who}: cut-off, errored, refused or missing samples could change "
                "the order."
            )
        top = [self._name(row) for row in self.groups[0].rows if row.rank == 1]
        among = " of the others" * bool(doubtful)
        if len(top) > 1:
            who = say.listed(top) if len(top) < 5 else f"{len(top)} models"
            found.append(f"{who} share first place{among}: none is clearly behind the best.")
        elif top:
            found.append(f"{top[0]} is first{among}, clearly ahead of the next.")
        return found

    def words(self) -> TextTable:
        curves = self._curves if len(self._curves) <= _MOST_CURVES else []
        columns = ["Rank", "Model", "Accuracy", "Points to first"]
        columns += [title for curve in curves for title in (f"{curve} collapse", "About zero")]
        columns += ["No full answer", "Tokens", "Cost", "Note"]
        bodies = [[self._words(group, row, curves) for row in group.rows] for group in self.groups]
        # Empty columns go, but for the first three: the template finds them by their places.
        kept = [
            place
            for place in range(len(columns))
            if place < 3 or any(line[place] for body in bodies for line in body)
        ]
        return TextTable(
            [columns[place] for place in kept],
            [
                (self._title(group), [[line[place] for place in kept] for line in body])
                for group, body in zip(self.groups, bodies, strict=True)
            ],
            list(self._notes(curves)),
        )

    def numbers(self) -> list[dict[str, Value]]:
        return [
            {"same_items_group": number if group.same_items else None, **self._numbers(row)}
            for number, group in enumerate(self.groups, 1)
            for row in group.rows
        ]

    @cached_property
    def _curves(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in _collapses(row.summary)))

    def _name(self, row: Row) -> str:
        return self.names[row.summary["evaluation"]]

    def _title(self, group: Group) -> str:
        if not group.same_items:
            return "Not ranked: no other run tried the same items" * (len(self.rows) > 1)
        mean = group.rows[0].mean
        several = len(self.groups) > 1
        return f"On the same {say.counted(mean['count'], 'item')}" if mean and several else ""

    def _words(self, group: Group, row: Row, curves: Sequence[str]) -> list[str]:
        shared = sum(other.rank == row.rank for other in group.rows) > 1
        behind, collapses = row.to_first, _collapses(row.summary)
        tokens, dollars = cost.tokens_per_sample(row.summary), cost.dollars_per_sample(row.summary)
        return [
            f"{'=' * shared}{row.rank}" if row.rank else "?" * group.same_items,
            self._name(row),
            say.share(row.mean) if row.mean else "",
            f"{say.signed(behind['difference'])} ({say.signed_interval(behind)})" if behind else "",
            *(
                cell
                for name in curves
                for cell in _collapse_cells(row.summary, collapses.get(name))
            ),
            say.percent(row.unanswered) if row.unanswered else "",
            marks.compact(tokens) if tokens else "",
            "" if dollars is None else in_dollars(dollars),
            _note(row),
        ]

    def _numbers(self, row: Row) -> dict[str, Value]:
        summary, mean, behind = row.summary, row.mean, row.to_first
        numbers: dict[str, Value] = {
            "rank": row.rank,
            "model": summary["model"],
            "label": summary["label"],
            "strategy": summary["strategy"],
            "evaluation": summary["evaluation"],
            "simulated": summary["simulated"],
            "step": marks.step_of(summary),
            "items": mean["count"] if mean else None,
            "accuracy": mean["value"] if mean else None,
            "accuracy_low": mean["low"] if mean else None,
            "accuracy_high": mean["high"] if mean else None,
            "difference": behind["difference"] if behind else None,
            "difference_low": behind["low"] if behind else None,
            "difference_high": behind["high"] if behind else None,
            "unanswered": row.unanswered,
            "tokens_per_sample": cost.tokens_per_sample(summary),
            "dollars_per_sample": cost.dollars_per_sample(summary),
            "note": _note(row),
        }
        for curve, found in _collapses(summary).items():
            numbers |= {
                f"{curve} collapse_status": "cut_off" if found["cut_off"] else found["status"],
                f"{curve} collapse": found["level"],
                f"{curve} collapse_low": found["low"],
                f"{curve} collapse_high": found["high"],
                f"{curve} zero_level": found["zero_level"],
            }
        return numbers

    def _notes(self, curves: Sequence[str]) -> Iterator[str]:
        yield "Accuracy is the mean over the levels of the puzzles that rankings count."
        yield "Brackets hold 95% intervals."
        if any(row.rank for row in self.rows):
            yield "A model shares a rank (=) unless it is clearly behind that rank's best."
        if curves:
            yield "Accuracy crosses 50% at the collapse level, and about zero is 5% or less."
        elif self._curves:
            yield "The CSV has the collapse levels."
        if any(row.unanswered for row in self.rows):
            yield "Samples with no full answer were cut off, errored, refused or missing."
        if any(cost.tokens_per_sample(row.summary) for row in self.rows):
            yield "Tokens and cost are for one sample."
        if any(row.summary["simulated"] for row in self.rows):
            yield "Simulated results come from a built-in player, not a language model."


def of_leaderboard(leaderboard: Leaderboard) -> tuple[TextTable, list[dict[str, Value]]]:
    standings = {entry["evaluation_id"]: entry["standing"] for entry in leaderboard["entries"]}
    bodies, numbers = [], list[dict[str, Value]]()
    for board in leaderboard["boards"]:
        division, lines = say.division(board["division"]), []
        for entry in board["ranking"]["entries"]:
            notes = ["unverified"] * (standings[entry["evaluation"]] == "unverified")
            notes += ["unanswered samples could explain its place"] * entry["undetermined"]
            accuracy = f"{say.percent(entry['accuracy'])} ({say.interval(entry)})"
            rank, note = f"{entry['rank']} ({say.rank_range(entry)})", "; ".join(notes)
            lines.append([rank, say.run_name(entry), accuracy, note])
            numbers.append(
                {
                    "division": division,
                    "rank": entry["rank"],
                    "rank_low": entry["rank_low"],
                    "rank_high": entry["rank_high"],
                    "model": entry["model"],
                    "label": entry["label"],
                    "evaluation": entry["evaluation"],
                    "simulated": entry["simulated"],
                    "accuracy": entry["accuracy"],
                    "accuracy_low": entry["low"],
                    "accuracy_high": entry["high"],
                    "note": note,
                }
            )
        bodies.append((division, lines))
    columns = ["Rank", "Model", "Accuracy", "Note"]
    return TextTable(columns, bodies, ["Brackets hold 95% intervals."]), numbers


def _collapses(summary: Summary) -> dict[str, Collapse]:
    return {say.curve_name(found): found for found in summary["collapse"]}


def _collapse_cells(summary: Summary, found: Collapse | None) -> tuple[str, str]:
    if found is None:
        return "", ""
    if found["cut_off"] or found["status"] == "undetermined":
        return "cut off" if found["cut_off"] else "undetermined", ""
    levels = marks.levels_of(say.tried_points(summary, found["curve"]))
    zero = "" if found["zero_level"] is None else str(found["zero_level"])
    if found["level"] is None:
        return f"over {levels[-1]}" if found["status"] == "above" else f"under {levels[0]}", zero
    low = f"<{levels[0]}" if found["low"] is None else f"{found['low']:.1f}"
    high = f">{levels[-1]}" if found["high"] is None else f"{found['high']:.1f}"
    return f"{found['level']:.1f} ({low} to {high})", zero


def _note(row: Row) -> str:
    summary = row.summary
    notes = {
        "no conclusion": row.doubtful,
        "adaptive": summary["adaptive"],
        "skipped levels": any(point["skipped"] for point in summary["points"]),
        "assisted": summary["settings"].get("assisted"),
        "imported": summary["imported"],
        "regraded": summary["regraded"],
    }
    return "; ".join(note for note, holds in notes.items() if holds)
