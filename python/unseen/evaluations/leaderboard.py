"""The standings on a shared set. Every score on a board comes from the same graders."""

from collections.abc import Sequence
from typing import Any

from unseen import _wire, stats
from unseen._catalog import by_name
from unseen.evaluations import lifecycle, regrading, stats_input
from unseen.evaluations.admission import division
from unseen.evidence.records import Graders
from unseen.store import evaluations
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.supply import item_sets
from unseen.supply.context import Call, now, timestamp
from unseen.v1 import results_pb2 as pb
from unseen.v1.analysis_pb2 import Ranking


def get_leaderboard(call: Call, request: pb.GetLeaderboardRequest) -> pb.Leaderboard:
    item_set = lifecycle.find_shared_set(call, request.item_set_id)
    key = (request.SerializeToString(), call.caller.operator, board_state(call, item_set))
    return call.cache.get(pb.Leaderboard, key, lambda: _leaderboard(call, request, item_set))


def board_state(call: Call, item_set: ItemSet) -> object:
    """Differs whenever the set's board could, whichever replica made the change.

    It holds the set's row and its evaluations' rows whole, so a new column is covered unasked.
    Whatever else comes to bear on a board must change one of those rows, or be added here.
    """
    with call.database.read() as connection:
        rows = evaluations.state(connection, item_set, now())
    return item_set, regrading.todays(item_set), rows


def _leaderboard(
    call: Call, request: pb.GetLeaderboardRequest, item_set: ItemSet
) -> pb.Leaderboard:
    started = _started(call, item_set)
    graders = _graders(call, item_set, [each for each in started if _is_scored(each)])

    divisions: dict[tuple[Any, ...], list[Evaluation]] = {}
    rankings = []
    for evaluation in started:
        standing = _standing(evaluation)
        unverified = standing == pb.STANDING_UNVERIFIED
        if standing == pb.STANDING_RANKED or (unverified and request.include_unverified):
            divisions.setdefault(tuple(division(evaluation.method).values()), []).append(evaluation)
        elif unverified:
            rankings.append(_rank(call, [evaluation], graders))
    boards = [
        pb.Board(
            division=pb.Division(**division(rivals[0].method)), ranking=_rank(call, rivals, graders)
        )
        for rivals in divisions.values()
    ]
    rankings += [board.ranking for board in boards]
    accuracy = {entry.evaluation: entry.accuracy for each in rankings for entry in each.entries}
    return pb.Leaderboard(
        item_set=item_sets.message(item_set),
        boards=boards,
        entries=[_entry(call, each, accuracy.get(each.id), graders) for each in started],
        graders=graders,
    )


def prepare_final(call: Call, item_set: ItemSet) -> Graders:
    """Give every entry today's verdicts, as no later release can. Returns today's graders."""
    graders = regrading.todays(item_set)
    started = [regrading.catch_up(call, each) for each in _started(call, item_set)]
    regrading.require_up_to_date(item_set, *(each.graders for each in started))
    for evaluation in filter(_is_scored, started):
        regrading.prepare(call, evaluation, graders)
    return graders


def _started(call: Call, item_set: ItemSet) -> list[Evaluation]:
    with call.database.read() as connection:
        newest_first = evaluations.matching(connection, item_set=item_set.number)
    return [lifecycle.settle(call, evaluation) for evaluation in reversed(newest_first)]


def _graders(call: Call, item_set: ItemSet, scored: Sequence[Evaluation]) -> Graders:
    final = item_set.final_graders
    # An entry can lack those only if a replica of another release wrote it during the retirement.
    if item_set.retire_time and all(regrading.can_score(call, each, final) for each in scored):
        return final
    return regrading.todays(item_set)


def _is_scored(evaluation: Evaluation) -> bool:
    return _standing(evaluation) in (pb.STANDING_RANKED, pb.STANDING_UNVERIFIED)


def _standing(evaluation: Evaluation) -> pb.Standing.ValueType:
    if evaluation.regraded_from:
        return pb.STANDING_COPY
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


def _rank(call: Call, rivals: Sequence[Evaluation], graders: Graders) -> Ranking:
    call.check_wanted()

    def compute() -> Ranking:
        runs = (stats_input.read(call, rival, graders) for rival in rivals)
        return _wire.to_message(Ranking, stats.rank(runs))

    # Rivals are finalised, so a run that is under way changes the board but no ranking on it.
    key = graders, [rival._replace(receipt=None) for rival in rivals]
    return call.cache.get(Ranking, key, compute)


def _entry(
    call: Call, evaluation: Evaluation, accuracy: float | None, graders: Graders
) -> pb.LeaderboardEntry:
    regraded = evaluation.graders != graders or evaluation.first_graded_by is not None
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
        regraded=regraded and accuracy is not None,
        missing=evaluation.slot_count - evaluation.attempt_count,
        errors=evaluation.error_count,
        receipt=lifecycle.with_receipt(call, evaluation).receipt or "",
        create_time=timestamp(evaluation.create_time),
    )
