"""Turns the records of one evaluation into what the statistics take."""

import json
from collections.abc import Sequence
from typing import Any

from unseen import _core
from unseen._catalog import by_name, facts
from unseen._results import Adaptive
from unseen.evidence import rounds, versions
from unseen.evidence.items import Item
from unseen.evidence.records import Cell, EvaluationRecord, SetRecord
from unseen.stats import records

STORED_OF_ITEM = tuple(name for name in records.Item._fields if name != "move_limit")


def item_of(stored: Item, item: _core.Item) -> records.Item:
    """One item as the service reads it from its database."""
    record = records.Item(*(getattr(stored, name) for name in STORED_OF_ITEM))
    unproved = record.optimal_length is None
    return record._replace(move_limit=_core.move_limit(item)) if unproved else record


def assemble(
    item_set: SetRecord,
    evaluation: EvaluationRecord,
    items: Sequence[records.Item],
    rows: Sequence[Sequence[Any]],
) -> records.Run:
    method = evaluation["method"]
    declared = {name: method.get(name) for name in ("prompt_style", "assisted", "judge")}
    graders = versions.of_graders(evaluation["graders"]) if "graders" in evaluation else {}
    return records.Run(
        evaluation=evaluation["id"],
        model=evaluation["model"],
        label=evaluation["label"],
        simulated=evaluation["simulated"],
        samples=evaluation["samples"],
        cells=[
            _cell(cell, index in evaluation["skipped_cells"])
            for index, cell in enumerate(item_set["cells"])
        ],
        items=items,
        attempts=rows,
        item_set=item_set["id"],
        strategy=method["strategy"],
        track=method["track"],
        imported=item_set["origin"] == "imported",
        token_cap=method["token_cap"],
        settings=evaluation["settings"] | {name: v for name, v in declared.items() if v},
        versions={"unseen": item_set["release"], **item_set["versions"], **graders},
        statistics_version=evaluation.get("statistics_version", 1),
        regraded_from=evaluation.get("regraded_from"),
        adaptive=_adaptive(item_set, len(items)),
    )


def _adaptive(item_set: SetRecord, drawn: int) -> Adaptive | None:
    if (terms := item_set.get("adaptive")) is None:
        return None
    planned = rounds.planned_items(item_set["cells"], terms["items"])
    return {"rule": terms["rule"], "planned_items": planned, "drawn_items": drawn}


def _cell(cell: Cell, skipped: bool) -> records.Cell:
    puzzle = by_name()[cell["puzzle"]]
    size, variants = cell["level_size"], facts(puzzle.name).variants
    return records.Cell(
        puzzle=puzzle.name,
        variant=cell["variant"],
        level=cell["level"],
        parameters=json.dumps(cell["parameters"], sort_keys=True, separators=(",", ":")),
        size=None if size is None else (size, cell["level_size_exact"]),
        rankable=puzzle.rankable,
        gets_harder=cell["variant"] in variants and variants[cell["variant"]].gets_harder,
        skipped=skipped,
        length_parameter=facts(puzzle.name).length_parameter,
    )
