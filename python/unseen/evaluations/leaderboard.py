"""The standings on a shared set. Every score on a board comes from the same graders."""

from collections.abc import Sequence
from typing import NamedTuple

from unseen import _wire, stats
from unseen.evaluations import closing, lifecycle, regrading, stats_input
from unseen.evidence import standings
from unseen.evidence.records import Graders
from unseen.store import evaluations
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.supply import item_sets
from unseen.supply.context import Call, now, timestamp
from unseen.v1 import results_pb2 as pb
from unseen.v1.analysis_pb2 import Ranking


def get_leaderboard(call: Call, request: pb.GetLeaderboardRequest) -> pb.Leaderboard:
    item_set = closing.with_closing(call, lifecycle.find_shared_set(call, request.item_set_id))
    key = (request.SerializeToString(), call.caller.operator, board_state(call, item_set))
    return call.cache.get(
        pb.Leaderboard,
        key,
        lambda: compute(call, item_set, field(call, item_set), request.include_unverified),
    )


def board_state(call: Call, item_set: ItemSet) -> object:
    """Differs whenever the set's board could, whichever replica made the change.

    It holds the set's row and its evaluations' rows whole, so a new column is covered unasked.
    Whatever else comes to bear on a board must change one of those rows, or be added here.
    """
    with call.database.read() as connection:
        rows = evaluations.state(connection, item_set, now())
    return item_set, regrading.todays(item_set), rows


class Field(NamedTuple):
    """Everything that was entered on a set."""

    entries: list[Evaluation]
    standings: dict[str, str]
    """By evaluation id."""
    scored: list[Evaluation]
    graders: Graders


def field(call: Call, item_set: ItemSet) -> Field:
    entries, found = _entries(call, item_set)
    scored = [each for each in entries if found[each.id] in standings.SCORED]
    return Field(entries, found, scored, _graders(call, item_set, scored))


def compute(
    call: Call, item_set: ItemSet, entered: Field, include_unverified: bool
) -> pb.Leaderboard:
    graders = entered.graders
    ranked = [each for each in entered.scored if include_unverified or not each.owner]
    boards = [
        pb.Board(division=pb.Division(**division), ranking=_rank(call, rivals, graders))
        for division, rivals in standings.by_division((each.method, each) for each in ranked)
    ]
    rankings = [board.ranking for board in boards]
    if not include_unverified:
        rankings += [_rank(call, [each], graders) for each in entered.scored if each.owner]
    accuracy = {entry.evaluation: entry.accuracy for each in rankings for entry in each.entries}
    return pb.Leaderboard(
        item_set=item_sets.message(item_set),
        boards=boards,
        entries=[
            _entry(call, each, entered.standings[each.id], accuracy.get(each.id), graders)
            for each in entered.entries
        ],
        graders=graders,
    )


def prepare_final(call: Call, item_set: ItemSet) -> Graders:
    """Give every entry today's verdicts, as no later release can. Returns today's graders."""
    graders = regrading.todays(item_set)
    entries, found = _entries(call, item_set)
    started = [regrading.catch_up(call, each) for each in entries]
    regrading.require_up_to_date(item_set, *(each.graders for each in started))
    for evaluation in started:
        if found[evaluation.id] in standings.SCORED:
            regrading.prepare(call, evaluation, graders)
    return graders


def _entries(call: Call, item_set: ItemSet) -> tuple[list[Evaluation], dict[str, str]]:
    entries = closing.entries(call, item_set)
    found = standings.of(
        item_set.cells,
        [each.record() for each in entries],
        {each.id for each in entries if each.void},
        as_marked=item_set.retire_time is not None and closing.subject(item_set)["before_closings"],
    )
    return entries, found


def _graders(call: Call, item_set: ItemSet, scored: Sequence[Evaluation]) -> Graders:
    final = item_set.final_graders
    # An entry can lack those only if a replica of another release wrote it during the retirement.
    if item_set.retire_time and all(regrading.can_score(call, each, final) for each in scored):
        return final
    return regrading.todays(item_set)


def _rank(call: Call, rivals: Sequence[Evaluation], graders: Graders) -> Ranking:
    call.check_wanted()

    def rank() -> Ranking:
        runs = (stats_input.read(call, rival, graders) for rival in rivals)
        return _wire.to_message(Ranking, stats.rank(runs))

    # Rivals are finalised, so a run that is under way changes the board but no ranking on it.
    key = graders, [rival._replace(receipt=None) for rival in rivals]
    return call.cache.get(Ranking, key, rank)


def _entry(
    call: Call, evaluation: Evaluation, standing: str, accuracy: float | None, graders: Graders
) -> pb.LeaderboardEntry:
    regraded = evaluation.graders != graders or evaluation.first_graded_by is not None
    return pb.LeaderboardEntry(
        evaluation_id=evaluation.id,
        entrant=evaluation.entrant,
        model=evaluation.model,
        label=evaluation.label,
        standing=pb.Standing.Value(f"STANDING_{standing.upper()}"),
        operator_run=not evaluation.owner,
        simulated=evaluation.simulated,
        division=pb.Division(**standings.division(evaluation.method)),
        accuracy=accuracy,
        regraded=regraded and accuracy is not None,
        missing=evaluation.slot_count - evaluation.attempt_count,
        errors=evaluation.error_count,
        receipt=lifecycle.with_receipt(call, evaluation).receipt or "",
        create_time=timestamp(evaluation.create_time),
        void_reason=evaluation.void_reason,
        void_time=timestamp(evaluation.void_time),
        replies_deleted=evaluation.replies_delete_time is not None,
    )
