"""Who is ranked on a shared set. The service and the audit both go through here."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from unseen._catalog import by_name
from unseen._results import Division
from unseen.evidence.records import Cell, EvaluationRecord, Method

T = TypeVar("T")

SCORED = ("ranked", "unverified")
"""The standings of entries that show a score."""


def division(method: Method) -> Division:
    """What evaluations must share to be ranked together."""
    return Division(
        track=method["track"],
        strategy=method["strategy"],
        prompt_style=method["prompt_style"],
        assisted=method["assisted"],
        framing=method.get("framing", ""),
    )


def by_division(entries: Iterable[tuple[Method, T]]) -> list[tuple[Division, list[T]]]:
    """In the order in which the divisions first come."""
    found: dict[tuple[object, ...], tuple[Division, list[T]]] = {}
    for method, entry in entries:
        its = division(method)
        found.setdefault(tuple(its.values()), (its, []))[1].append(entry)
    return list(found.values())


def entry_name(label: str, model: str, method: Method) -> str:
    """What an evaluation competes as: its label, or without one its model and method."""
    parts = (part for part in division(method).values() if part != "")
    return label or "\n".join(map(str, (model, *parts)))


def of(
    cells: Sequence[Cell],
    entries: Iterable[EvaluationRecord],
    voided: Collection[str],
    *,
    as_marked: bool,
) -> dict[str, str]:
    """By id, the standing of each entry. They come oldest first.

    The first release marked an operator's run as superseded by the entrant's own, and its receipt
    keeps that mark. It is overlooked, unless `as_marked` preserves that release's final ranking.
    """
    rankable = any(by_name()[cell["puzzle"]].rankable for cell in cells)
    found, taken = {}, set()
    for entry in entries:
        name = entry_name(entry["label"], entry["model"], entry["method"])
        place = (entry["entrant"], entry["operator_run"], name)
        overlooked = entry["operator_run"] and place not in taken and not as_marked
        taken.add(place)
        if entry["id"] in voided:
            standing = "voided"
        elif entry["superseded"] and not overlooked:
            standing = "superseded"
        elif entry["skipped_cells"] or entry["method"]["stop_after_collapse"]:
            standing = "partial"
        elif not entry["finalize_time"]:
            standing = "open"
        elif not rankable:
            standing = "unrankable"
        else:
            standing = "ranked" if entry["operator_run"] else "unverified"
        found[entry["id"]] = standing
    return found
