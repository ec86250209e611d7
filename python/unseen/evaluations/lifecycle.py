"""Finding sets and evaluations for a caller, and closing them.

No timer closes an evaluation at its deadline: whichever replica next looks at it does. Writers
lock a set before its evaluations, and those before a key.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from unseen._catalog import is_plugin
from unseen._types import InputError
from unseen.evaluations import regrading
from unseen.evidence import records, versions
from unseen.evidence.hashes import Digest
from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import Refusal, not_found
from unseen.stats.records import STATISTICS_VERSION
from unseen.store import StoreError, attempts, evaluations, item_sets
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.supply.context import Call, Caller, now, whole_id
from unseen.v1.attempt_pb2 import Attempt


def find_evaluation(call: Call, evaluation_id: str) -> Evaluation:
    """One that the caller may change, or build on."""
    evaluation = find_readable(call, evaluation_id)
    if not call.caller.may_see(evaluation.owner):
        raise Refusal("READ_ONLY", f"evaluation {evaluation.id} is shared with you only to read")
    return evaluation


def _may_read(caller: Caller, evaluation: Evaluation) -> bool:
    if caller.reader:
        return evaluation.listed
    return caller.may_see(evaluation.owner) or evaluation.shared_with == caller.entrant


def find_readable(call: Call, evaluation_id: str) -> Evaluation:
    whole = whole_id(call, "ev", evaluation_id)
    with call.database.read() as connection:
        evaluation = evaluations.by_id(connection, whole)
    if evaluation is None or not _may_read(call.caller, evaluation):
        raise not_found("evaluation", evaluation_id)
    return regrading.catch_up(call, settle(call, evaluation))


def find_item_set(call: Call, item_set_id: str) -> ItemSet:
    whole = whole_id(call, "set", item_set_id)
    with call.database.read() as connection:
        item_set = item_sets.find(connection, id=whole)
        if item_set is None or not (item_set.shared or call.caller.may_see(item_set.owner)):
            raise not_found("item set", item_set_id)
        if item_set.shared:
            return item_set
        (maker,) = evaluations.matching(connection, item_set=item_set.number, owns_set=True)
    return settle(call, maker).item_set


def find_shared_set(call: Call, item_set_id: str) -> ItemSet:
    item_set = find_item_set(call, item_set_id)
    if not item_set.shared:
        raise Refusal("NOT_SHARED", f"item set {item_set.id} is one evaluation's own, not shared")
    return item_set


def is_overdue(evaluation: Evaluation) -> bool:
    return evaluation.deadline is not None and evaluation.deadline <= now()


def settle(call: Call, evaluation: Evaluation) -> Evaluation:
    """The evaluation, finalised if its deadline has passed."""
    if evaluation.finalize_time is None and is_overdue(evaluation):
        return finalize(call, evaluation)
    return evaluation


def finalize(call: Call, evaluation: Evaluation, skipped: Collection[int] = ()) -> Evaluation:
    item_set = evaluation.item_set
    with call.database.write() as connection:
        if evaluation.owns_set:
            item_sets.find(connection, number=item_set.number, for_update=True)
        if evaluations.lock_if_open(connection, evaluation):
            # Skipping a cell that was tried would hide its failures.
            if skipped and attempts.any_in_cells(connection, evaluation, skipped):
                raise InputError("skipped_cells must name only cells that hold no attempt")
            time = min(now(), evaluation.deadline or now())
            cells = sorted(skipped)
            evaluations.update(
                connection,
                evaluation,
                finalize_time=time,
                skipped_cells=cells,
                staged=None,
                statistics_version=STATISTICS_VERSION,
            )
            if evaluation.owns_set:
                item_sets.retire(connection, item_set, time)
        (closed,) = evaluations.matching(connection, number=evaluation.number)
    return closed


def with_receipt(call: Call, evaluation: Evaluation) -> Evaluation:
    """Finalised attempts never change, so they are hashed on first need, with no lock held."""
    if evaluation.finalize_time is None or evaluation.receipt:
        return evaluation
    receipt = Digest("receipt", evaluation.record())
    for _, record in each_attempt(call, evaluation):
        receipt.add(record)
    # It can be worked out again, so a full disk needn't keep anyone from reading.
    with suppress(StoreError), call.database.write() as connection:
        evaluations.update(connection, evaluation, receipt=str(receipt))
    return evaluation._replace(receipt=str(receipt))


def each_attempt(
    call: Call, evaluation: Evaluation, *, with_grading: bool = False
) -> Iterator[tuple[Any, records.AttemptRecord]]:
    """Every attempt in order, a page at a time. No connection is held between pages."""
    slot, more = attempts.BEFORE_FIRST, True
    while more:
        call.check_wanted()
        rows, more = attempt_page(
            call, evaluation, slot, LIMITS.page_size, with_grading=with_grading
        )
        with call.database.read() as connection:
            regrading.confirm_replies(connection, evaluation)
        slot = (rows[-1].item, rows[-1].sample) if rows else slot
        # No name here keeps an attempt that was handed on, as one can be very large.
        rows.reverse()
        while rows:
            yield _with_record(rows.pop())


def _with_record(row: Any) -> tuple[Any, records.AttemptRecord]:
    return row, records.of_attempt(row.item, Attempt.FromString(row.payload), row.errors)


def attempt_page(
    call: Call, evaluation: Evaluation, after: attempts.Slot, size: int, **options: Any
) -> tuple[list[Any], bool]:
    """`attempts.page`. For an attempt that is larger than a page, the call waits its turn."""
    page = (evaluation, after, size, LIMITS.page_bytes)
    try:
        with call.database.read() as connection:
            rows, more = attempts.page(connection, *page, may_exceed=False, **options)
    except attempts.Oversized:
        call.make_room()
        with call.database.read() as connection:
            rows, more = attempts.page(connection, *page, **options)
    return list(rows), more


def require_same_prompts(item_set: ItemSet) -> None:
    """Replies to two prompts must never meet on one set, and no regrading could mend that."""
    current = versions.current(item_set.cells)
    for name, version in item_set.versions.items():
        # A plug-in's items hold their prompts.
        is_built_in = not is_plugin(name.removesuffix(".prompt"))
        if name.endswith(".prompt") and is_built_in and current.get(name) != version:
            raise Refusal(
                "VERSION_CHANGED",
                f"item set {item_set.id} was made with {name} version {version}, and this server "
                f"has {current.get(name)}: make a new set, or use unseen {item_set.release}",
            )
