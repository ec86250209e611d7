"""Gathers what the statistics need to know about one evaluation."""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from unseen import _core
from unseen._catalog import by_name
from unseen.service import sealing, statements
from unseen.service.calls import Call
from unseen.stats import records
from unseen.store import attempts, item_sets
from unseen.store.evaluations import Evaluation

_INSTANCES_A_QUERY = 1000
_STORED_OF_ITEM = tuple(name for name in records.Item._fields if name != "move_limit")
# What could tell items apart while their verdicts are withheld, and what stands in for it.
_WITHHELD_OF_ITEM = {"optimal_length": None, "solvable": True}
_WITHHELD_OF_ATTEMPT = {
    "first_error": None,
    "valid_steps": 0,
    "metrics": None,
    "candidates": None,
    "first_right": None,
    "search": None,
}


def read(call: Call, evaluation: Evaluation) -> records.Run:
    item_set = evaluation.item_set
    shown = sealing.shows_verdicts(evaluation)
    with call.database.read() as connection:
        stored = item_sets.item_columns(
            connection, item_set, _STORED_OF_ITEM, {} if shown else _WITHHELD_OF_ITEM
        )
        items = [records.Item(*row) for row in stored]
        if shown:
            _add_move_limits(connection, item_set, items)
        rows = attempts.columns(
            connection, evaluation, records.Attempt._fields, {} if shown else _WITHHELD_OF_ATTEMPT
        )
    return assemble(statements.of_set(item_set), statements.of_evaluation(evaluation), items, rows)


def item_of(stored: item_sets.Item, item: _core.Item) -> records.Item:
    """One item as `read` would give it."""
    record = records.Item(*(getattr(stored, name) for name in _STORED_OF_ITEM))
    unproved = record.optimal_length is None
    return record._replace(move_limit=_core.move_limit(item)) if unproved else record


def _add_move_limits(
    connection: Connection, item_set: item_sets.ItemSet, items: list[records.Item]
) -> None:
    """No column holds them, so they come from the instances. Only drawn rules set a limit."""
    puzzles = [by_name()[cell["puzzle"]] for cell in item_set.cells]
    unproved = [
        position
        for position, item in enumerate(items)
        if item.optimal_length is None and puzzles[item.cell].freshness == "rules"
    ]
    for first in range(0, len(unproved), _INSTANCES_A_QUERY):
        some = unproved[first : first + _INSTANCES_A_QUERY]
        for position, cell, _, instance in item_sets.instances(connection, item_set, some):
            limit = _core.move_limit(_core.load(puzzles[cell].name, instance))
            items[position] = items[position]._replace(move_limit=limit)


def assemble(
    item_set: statements.Statement,
    evaluation: statements.Statement,
    items: Sequence[records.Item],
    rows: Sequence[Sequence[Any]],
) -> records.Run:
    method = evaluation["method"]
    declared = {name: method[name] for name in ("prompt_style", "assisted", "judge")}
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
        versions={"unseen": item_set["release"], **item_set["versions"]},
    )


def _cell(cell: item_sets.Cell, skipped: bool) -> records.Cell:
    puzzle = by_name()[cell["puzzle"]]
    size = cell["level_size"]
    return records.Cell(
        puzzle=puzzle.name,
        variant=cell["variant"],
        level=cell["level"],
        parameters=json.dumps(cell["parameters"], sort_keys=True, separators=(",", ":")),
        size=None if size is None else (size, cell["level_size_exact"]),
        rankable=puzzle.rankable,
        gets_harder=cell["variant"] != "classic" or puzzle.classic_gets_harder,
        skipped=skipped,
    )
