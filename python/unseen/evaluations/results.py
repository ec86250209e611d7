"""Summaries, comparisons and leaderboards."""

from collections.abc import Sequence
from typing import Any

from unseen import _wire, stats
from unseen._catalog import by_name
from unseen.evaluations import lifecycle, sealing, shared_sets, stats_input
from unseen.evaluations.admission import division
from unseen.store import evaluations
from unseen.store.evaluations import Evaluation
from unseen.supply import item_sets
from unseen.supply.context import Call, timestamp
from unseen.v1 import results_pb2 as pb
from unseen.v1.analysis_pb2 import Comparison, Ranking, Summary


def get_summary(call: Call, request: pb.GetSummaryRequest) -> Summary:
    evaluation = lifecycle.find_evaluation(call, request.evaluation_id)
    sealing.require_summary(call.caller, evaluation)
    withhold_items = not sealing.shows_verdicts(evaluation)
    return _wire.to_message(
        Summary, stats.summarize(stats_input.read(call, evaluation), withhold_items)
    )


def compare_evaluations(call: Call, request: pb.CompareEvaluationsRequest) -> Comparison:
    first = lifecycle.find_evaluation(call, request.first_evaluation_id)
    second = lifecycle.find_evaluation(call, request.second_evaluation_id)
    sealing.require_summary(call.caller, first)
    sealing.require_summary(call.caller, second)
    sealing.require_comparable(first, second)
    return _wire.to_message(
        Comparison, stats.compare(stats_input.read(call, first), stats_input.read(call, second))
    )


def get_leaderboard(call: Call, request: pb.GetLeaderboardRequest) -> pb.Leaderboard:
    item_set = shared_sets.find_shared(call, request.item_set_id)
    with call.database.read() as connection:
        newest_first = evaluations.matching(connection, item_set=item_set.number)
    started = [lifecycle.settle(call, evaluation) for evaluation in reversed(newest_first)]

    divisions: dict[tuple[Any, ...], list[Evaluation]] = {}
    rankings = []
    for evaluation in started:
        standing = _standing(evaluation)
        unverified = standing == pb.STANDING_UNVERIFIED
        if standing == pb.STANDING_RANKED or (unverified and request.include_unverified):
            divisions.setdefault(tuple(division(evaluation.method).values()), []).append(evaluation)
        elif unverified:
            rankings.append(_rank(call, [evaluation]))
    boards = [
        pb.Board(division=pb.Division(**division(rivals[0].method)), ranking=_rank(call, rivals))
        for rivals in divisions.values()
    ]
    rankings += [board.ranking for board in boards]
    accuracy = {entry.evaluation: entry.accuracy for each in rankings for entry in each.entries}
    return pb.Leaderboard(
        item_set=item_sets.message(item_set),
        boards=boards,
        entries=[_entry(call, evaluation, accuracy.get(evaluation.id)) for evaluation in started],
    )


def _standing(evaluation: Evaluation) -> pb.Standing.ValueType:
    if evaluation.reused:
        return pb.STANDING_REUSED
    if evaluation.superseded:
        return pb.STANDING_SUPERSEDED
    if evaluation.skipped_cells or evaluation.method["stop_after_collapse"]:
        return pb.STANDING_PARTIAL
    if evaluation.finalize_time is None:
        return pb.STANDING_OPEN
    if not any(by_name()[cell["puzzle"]].rankable for cell in evaluation.item_set.cells):
        return pb.STANDING_UNRANKABLE
    return pb.STANDING_UNVERIFIED if evaluation.owner else pb.STANDING_RANKED


def _rank(call: Call, rivals: Sequence[Evaluation]) -> Ranking:
    call.check_wanted()
    return _wire.to_message(Ranking, stats.rank(stats_input.read(call, rival) for rival in rivals))


def _entry(call: Call, evaluation: Evaluation, accuracy: float | None) -> pb.LeaderboardEntry:
    return pb.LeaderboardEntry(
        evaluation_id=evaluation.id,
        entrant=evaluation.entrant,
        model=evaluation.model,
        label=evaluation.label,
        standing=_standing(evaluation),
        operator_run=not evaluation.owner,
        simulated=evaluation.simulated,
        division=pb.Division(**division(evaluation.method)),
        accuracy=accuracy,
        missing=evaluation.slot_count - evaluation.attempt_count,
        errors=evaluation.error_count,
        receipt=lifecycle.with_receipt(call, evaluation).receipt or "",
        create_time=timestamp(evaluation.create_time),
    )
