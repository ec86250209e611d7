"""Reads from the database what the statistics need to know about one evaluation."""

from dataclasses import replace

from sqlalchemy import Connection

from unseen import _core
from unseen._catalog import by_name, facts
from unseen.evaluations import regrading, sealing
from unseen.evidence.records import Graders
from unseen.evidence.stats_input import STORED_OF_ITEM, assemble
from unseen.stats import records
from unseen.store import attempts, item_sets, verdicts
from unseen.store.evaluations import Evaluation, has_same_graders
from unseen.supply.context import Call

_INSTANCES_A_QUERY = 1000
# What could tell items apart while their verdicts are withheld, and what stands in for it.
_WITHHELD_OF_ITEM = {"optimal_length": None, "solvable": True}
_WITHHELD_OF_ATTEMPT = {
    "first_error": None,
    "valid_steps": 0,
    "metrics": None,
    "candidates": None,
    "first_right": None,
    "search": None,
    "found_by": None,
}


def read(call: Call, evaluation: Evaluation, graders: Graders) -> records.Run:
    """With every verdict from these graders."""
    regrading.prepare(call, evaluation, graders)
    item_set, regraded = evaluation.item_set, graders != evaluation.graders
    shown = sealing.shows_verdicts(evaluation)
    with call.database.read() as connection:
        stored = item_sets.item_columns(
            connection, item_set, STORED_OF_ITEM, {} if shown else _WITHHELD_OF_ITEM
        )
        items = [records.Item(*row) for row in stored]
        if shown:
            _add_move_limits(connection, item_set, items)
        wanted = (records.Attempt._fields, {} if shown else _WITHHELD_OF_ATTEMPT)
        if regraded:
            rows = verdicts.columns(connection, evaluation, graders, *wanted)
        else:
            rows = attempts.columns(connection, evaluation, *wanted)
        if evaluation.finalize_time is None and not has_same_graders(connection, evaluation):
            raise regrading.outdated(f"evaluation {evaluation.id}")
    if item_set.adaptive:
        # A round may have been drawn and played between the two reads.
        rows = [row for row in rows if row[0] < len(items)]
    record = evaluation.record()
    if evaluation.finalize_time is None:
        record["statistics_version"] = records.STATISTICS_VERSION
    if evaluation.finalize_time is None or regraded:
        record["graders"] = graders
    return replace(assemble(item_set.record(), record, items, rows), regraded=regraded)


def _add_move_limits(
    connection: Connection, item_set: item_sets.ItemSet, items: list[records.Item]
) -> None:
    """No column holds them, so they come from the instances."""
    puzzles = [by_name()[cell["puzzle"]] for cell in item_set.cells]
    unproved = [
        position
        for position, item in enumerate(items)
        if item.optimal_length is None and facts(puzzles[item.cell].name).has_move_limit
    ]
    for first in range(0, len(unproved), _INSTANCES_A_QUERY):
        some = unproved[first : first + _INSTANCES_A_QUERY]
        for position, cell, _, instance in item_sets.instances(connection, item_set, some):
            limit = _core.move_limit(_core.load(puzzles[cell].name, instance))
            items[position] = items[position]._replace(move_limit=limit)
