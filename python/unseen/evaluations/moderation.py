"""What an operator can do to an evaluation afterwards: void it, share it, delete its replies."""

import unicodedata

from sqlalchemy import Connection

from unseen._types import InputError
from unseen.evaluations import closing, leaderboard, lifecycle, regrading, serving, summaries
from unseen.evidence import hashes, limits
from unseen.evidence.limits import LIMITS
from unseen.evidence.records import DELETABLE
from unseen.evidence.refusals import Refusal
from unseen.store import Conflict, attempts, evaluations, item_sets
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.supply.context import Call, now, until_no_conflict
from unseen.v1 import evaluation_pb2 as pb
from unseen.v1.attempt_pb2 import Attempt, Grading

_REASON_LENGTH = 1000


def void_evaluation(call: Call, request: pb.VoidEvaluationRequest) -> pb.Evaluation:
    reason = " ".join(request.reason.split())
    limits.at_most("reason", len(reason), _REASON_LENGTH, "characters")
    if not reason or any(unicodedata.category(each) == "Cc" for each in reason):
        raise InputError("give a reason, without control characters: the leaderboard will show it")

    def attempt() -> None:
        found = lifecycle.find_evaluation(call, request.evaluation_id)
        closing.with_closing(call, found.item_set)
        with call.database.write() as connection:
            # The lock orders this with retirement, and with the set's other voids.
            item_sets.find(connection, number=found.item_set.number, for_update=True)
            evaluations.lock_if_open(connection, found)
            (locked,) = evaluations.matching(connection, number=found.number)
            if locked.void_reason is None:
                _void(connection, locked._replace(void_reason=reason, void_time=now()))
            elif locked.void_reason != reason:
                raise Refusal("VOIDED", f"{locked.id} is already voided: {locked.void_reason}")

    until_no_conflict(attempt)
    return _latest(call, request.evaluation_id)


def _void(connection: Connection, voided: Evaluation) -> None:
    item_set = voided.item_set
    if voided.listed and item_set.retire_time is not None:
        _amend(connection, item_set, voided)
    copies = evaluations.matching(
        connection, item_set=item_set.number, regraded_from=voided.id, void_reason=None
    )
    for each in (voided, *copies):
        evaluations.update(
            connection, each, void_reason=voided.void_reason, void_time=voided.void_time
        )


def _amend(connection: Connection, item_set: ItemSet, voided: Evaluation) -> None:
    if item_set.closing is None:
        # It was retired a moment ago.
        raise Conflict
    assert voided.void is not None
    entries = evaluations.matching(connection, evaluations.LISTED, item_set=item_set.number)
    evaluations.update(connection, voided, amendment=1 + max(e.amendment or 0 for e in entries))
    amended = hashes.amended(item_set.amended_closing or item_set.closing, voided.void)
    item_sets.update(connection, item_set, amended_closing=amended)


def share_evaluation(call: Call, request: pb.ShareEvaluationRequest) -> pb.Evaluation:
    evaluation = lifecycle.find_evaluation(call, request.evaluation_id)
    entrant = limits.name("entrant", request.entrant) or evaluation.entrant
    if evaluation.owner:
        raise InputError(f"{evaluation.id} is an entrant's own: only an operator's run is shared")
    if request.revoke and request.entrant and evaluation.shared_with not in (None, entrant):
        raise InputError(f"{evaluation.id} is shared with {evaluation.shared_with}, not {entrant}")
    with call.database.write() as connection:
        evaluations.update(connection, evaluation, shared_with=None if request.revoke else entrant)
    return _latest(call, evaluation.id)


def delete_replies(call: Call, request: pb.DeleteRepliesRequest) -> pb.Evaluation:
    """The mark goes first, so that nothing grades or hashes a half-deleted evaluation."""
    evaluation = lifecycle.find_evaluation(call, request.evaluation_id)
    if evaluation.replies_delete_time is None:
        receipt = _keep_what_needs_replies(call, evaluation)
        with call.database.write() as connection:
            evaluations.update(connection, evaluation, receipt=receipt, replies_delete_time=now())
        evaluation = lifecycle.find_evaluation(call, evaluation.id)
    slot, more = attempts.BEFORE_FIRST, True
    while more:
        call.check_wanted()
        rows, more = lifecycle.attempt_page(
            call, evaluation, slot, LIMITS.page_size, with_grading=True
        )
        if bare := {(row.item, row.sample): _bare(row.payload, row.grading) for row in rows}:
            slot = max(bare)
            with call.database.write() as connection:
                attempts.rewrite(connection, evaluation, bare)
    return serving.message(call, evaluation)


def _keep_what_needs_replies(call: Call, evaluation: Evaluation) -> str | None:
    """Stores its summary and its board's verdicts, and returns its receipt."""
    item_set = evaluation.item_set
    if evaluation.finalize_time is None:
        raise Refusal("NOT_FINALIZED", f"evaluation {evaluation.id} must be finalised first")
    if item_set.retire_time is None:
        raise Refusal(
            "NOT_RETIRED",
            f"item set {item_set.id} is live, and its board needs the replies if a grader changes: "
            "retire it first",
        )
    if evaluation.listed:
        for entry in leaderboard.field(call, item_set).scored:
            regrading.prepare(call, entry, item_set.final_graders)
    summaries.of(call, evaluation, evaluation.graders)
    return lifecycle.with_receipt(call, evaluation).receipt


def _bare(payload: bytes, grading: bytes) -> dict[str, bytes]:
    attempt, verdict = Attempt.FromString(payload), Grading.FromString(grading).verdict
    for name in DELETABLE:
        setattr(attempt, name, "")
    return {
        "payload": attempt.SerializeToString(),
        "grading": Grading(verdict=verdict).SerializeToString(),
    }


def _latest(call: Call, evaluation_id: str) -> pb.Evaluation:
    return serving.message(call, lifecycle.find_evaluation(call, evaluation_id))
