"""Carries stored replies across a change of grader.

An open evaluation moves to the server's graders, all its attempts at once. A finalised one never
changes, and gets second verdicts beside its own. Versions only rise: a replica that is behind an
evaluation refuses to add to it, and the client tries again.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection

from unseen import _core
from unseen.evidence import grading, versions
from unseen.evidence.limits import LIMITS
from unseen.evidence.records import Graders
from unseen.evidence.refusals import Refusal
from unseen.store import Conflict, attempts, evaluations, item_sets, verdicts
from unseen.store.attempts import Slot
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.supply.context import Call
from unseen.v1.attempt_pb2 import Attempt


def todays(item_set: ItemSet) -> Graders:
    return item_set.committed_graders | versions.todays_graders(item_set.cells)


def outdated(what: str) -> Refusal:
    how = "try again to reach a newer replica, or upgrade unseen"
    return Refusal(
        "SERVER_OUTDATED", f"a later release than this server's has scored {what}: {how}"
    )


def require_up_to_date(item_set: ItemSet, *graders: Graders) -> None:
    if any(versions.ahead(each, todays(item_set)) for each in graders):
        raise outdated(f"item set {item_set.id}")


def require_replies(evaluation: Evaluation) -> None:
    if evaluation.replies_delete_time is not None:
        gone = f"the replies of evaluation {evaluation.id} were deleted"
        raise Refusal("REPLIES_DELETED", f"{gone}, so they can't be graded again")


def confirm_replies(connection: Connection, evaluation: Evaluation) -> None:
    """Call it after reading replies, which a racing deletion may have emptied."""
    if evaluations.lost_replies(connection, evaluation):
        raise Refusal("CONTENDED", f"the replies of {evaluation.id} were just deleted: try again")


def catch_up(call: Call, evaluation: Evaluation) -> Evaluation:
    """The evaluation, under this server's graders if it is open and was under earlier ones."""
    if evaluation.finalize_time is not None:
        return evaluation
    graders = todays(evaluation.item_set)
    if evaluation.graders == graders or versions.ahead(evaluation.graders, graders):
        return evaluation
    # The long part holds no lock, and what it has done outlasts a crash.
    prepare(call, evaluation, graders)
    with suppress(Conflict), call.database.write() as connection:
        is_open = evaluations.lock_if_open(connection, evaluation)
        (locked,) = evaluations.matching(connection, number=evaluation.number)
        if is_open and locked.graders == evaluation.graders:
            # An older replica may have taken more attempts meanwhile.
            while rows := _ungraded(connection, locked, graders, attempts.BEFORE_FIRST):
                verdicts.add(connection, locked, graders, _grade(connection, locked, rows))
            verdicts.adopt(connection, locked, graders)
    with call.database.read() as connection:
        (latest,) = evaluations.matching(connection, number=evaluation.number)
    return catch_up(call, latest)


def can_score(call: Call, evaluation: Evaluation, graders: Graders) -> bool:
    """Whether its verdicts under these graders are stored, or this server can give them."""
    if graders == evaluation.graders:
        return True
    if versions.ahead(evaluation.graders, graders):
        return False
    if graders == todays(evaluation.item_set) and evaluation.replies_delete_time is None:
        return True
    in_use = graders in (todays(evaluation.item_set), evaluation.item_set.final_graders)
    with call.database.read() as connection:
        # Or one without replies would have a summary to keep for every version that is asked for.
        if not (in_use or verdicts.any_under(connection, evaluation, graders)):
            return False
        return not verdicts.ungraded(connection, evaluation, graders, attempts.BEFORE_FIRST, 1, 0)


def prepare(call: Call, evaluation: Evaluation, graders: Graders) -> None:
    """See that every reply has a verdict under these graders."""
    if not can_score(call, evaluation, graders):
        require_replies(evaluation)
        require_up_to_date(evaluation.item_set, evaluation.graders, graders)
        raise Refusal(
            "VERSION_CHANGED",
            f"evaluation {evaluation.id} can be scored by its own graders, {evaluation.graders}, "
            f"or by this server's, {todays(evaluation.item_set)}, but not by {graders}",
        )
    if graders == evaluation.graders or graders != todays(evaluation.item_set):
        return
    after = attempts.BEFORE_FIRST
    while True:
        call.check_wanted()
        with call.database.read() as connection:
            if not (rows := _ungraded(connection, evaluation, graders, after)):
                return
            confirm_replies(connection, evaluation)
            graded = _grade(connection, evaluation, rows)
        with suppress(Conflict):
            with call.database.write() as connection:
                verdicts.add(connection, evaluation, graders, graded)
            after = max(graded)


def _ungraded(
    connection: Connection, evaluation: Evaluation, graders: Graders, after: Slot
) -> Sequence[Any]:
    room = (LIMITS.page_size, LIMITS.page_bytes)
    return verdicts.ungraded(connection, evaluation, graders, after, *room)


def _grade(
    connection: Connection, evaluation: Evaluation, rows: Sequence[Any]
) -> dict[Slot, dict[str, Any]]:
    item_set = evaluation.item_set
    stored = item_sets.instances(connection, item_set, {row.item for row in rows})
    loaded = {at: _core.load(item_set.cells[cell]["puzzle"], text) for at, cell, _, text in stored}
    items = [loaded[row.item] for row in rows]
    replies = [Attempt.FromString(row.payload) for row in rows]
    markers = evaluation.method.get("markers")
    judged = zip(items, replies, grading.verify(items, replies, markers), strict=True)
    graded = (grading.grade_stored(*each, markers) for each in judged)
    return {
        (row.item, row.sample): each.record | {"grading": each.grading}
        for row, each in zip(rows, graded, strict=True)
    }
