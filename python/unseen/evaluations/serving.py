"""The calls on evaluations and their items."""

import re
from collections.abc import Iterator

from unseen import _core
from unseen._prompts import prompt_of
from unseen._types import InputError
from unseen.evaluations import adaptive, admission, lifecycle, pagination, regraded_copy, sealing
from unseen.evidence import limits
from unseen.evidence.items import Item
from unseen.evidence.refusals import not_found
from unseen.store import evaluations
from unseen.store import item_sets as stored_sets
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.supply import item_sets, planted_plans
from unseen.supply.context import Call, now, timestamp
from unseen.v1 import evaluation_pb2 as pb
from unseen.v1 import item_set_pb2

# An item's id names its set, so that a reply sent to the wrong evaluation is never graded.
_ITEM_ID = re.compile(r"(set-[0-9a-f]{12})\.(0|[1-9][0-9]{0,8})")
# Deriving a plan costs as much as making its item, so a page ends after this many.
_PLANS_A_PAGE = 50


def item_position(item_set: ItemSet, item_id: str) -> int | None:
    """None for an id of another set. The position may still lie past the set's end."""
    parts = _ITEM_ID.fullmatch(item_id)
    return int(parts[2]) if parts and parts[1] == item_set.id else None


def find_position(item_set: ItemSet, item_id: str) -> int:
    position = item_position(item_set, item_id)
    if position is None or position >= item_set.item_count:
        raise not_found("item", item_id)
    return position


def create_evaluation(call: Call, request: pb.CreateEvaluationRequest) -> pb.Evaluation:
    return message(call, admission.start(call, request))


def get_evaluation(call: Call, request: pb.GetEvaluationRequest) -> pb.Evaluation:
    return message(call, lifecycle.find_readable(call, request.evaluation_id))


def list_evaluations(call: Call, request: pb.ListEvaluationsRequest) -> pb.ListEvaluationsResponse:
    match: dict[str, object] = {}
    readable = (
        evaluations.LISTED if call.caller.reader else evaluations.readable_by(call.caller.entrant)
    )
    conditions = [] if call.caller.operator else [readable]
    if request.item_set_id:
        match["item_set"] = lifecycle.find_item_set(call, request.item_set_id).number
    if limits.name("model", request.model):
        match["model"] = request.model
    (before,) = pagination.cursor(request, pagination.NEWEST)
    with call.database.read() as connection:
        found = evaluations.matching(
            connection,
            *conditions,
            before=before,
            limit=pagination.size(request) + 1,
            staged=None,
            **match,
        )
    entries = ((each.number, message(call, lifecycle.settle(call, each))) for each in found)
    page, token = pagination.fill(request, entries)
    return pb.ListEvaluationsResponse(evaluations=page, next_page_token=token)


def draw_round(call: Call, request: pb.DrawRoundRequest) -> pb.Evaluation:
    return message(call, adaptive.draw_round(call, request.evaluation_id))


def finalize_evaluation(call: Call, request: pb.FinalizeEvaluationRequest) -> pb.Evaluation:
    evaluation = lifecycle.find_evaluation(call, request.evaluation_id)
    skipped, cells = set(request.skipped_cells), len(evaluation.item_set.cells)
    if skipped and evaluation.item_set.adaptive:
        raise InputError("an adaptive evaluation has no cells to skip: its rule picks them")
    if not skipped <= set(range(cells)):
        raise InputError(f"skipped_cells must be indices from 0 to {cells - 1}")
    return message(call, lifecycle.finalize(call, evaluation, skipped))


def regrade_evaluation(call: Call, request: pb.RegradeEvaluationRequest) -> pb.Evaluation:
    return message(call, regraded_copy.make(call, request.evaluation_id))


def list_items(call: Call, request: pb.ListItemsRequest) -> pb.ListItemsResponse:
    evaluation = lifecycle.find_readable(call, request.evaluation_id)
    sealing.require_contents(call.caller, evaluation)
    item_set = evaluation.item_set
    if evaluation.finalize_time is None:
        lifecycle.require_same_prompts(item_set)
    if request.item_id:
        start = find_position(item_set, request.item_id)
        stop = start + 1
    else:
        start = max(pagination.cursor(request, -1)[0] + 1, 0)
        stop = start + pagination.size(request) + 1
    with call.database.read() as connection:
        stored = stored_sets.items_between(connection, item_set, start, stop)
    with_plans = sealing.answers_are_out(evaluation) and request.with_plans
    derived = [i.position for i in stored if with_plans and planted_plans.is_derivable(item_set, i)]
    if len(derived) > _PLANS_A_PAGE:
        request.page_size = derived[_PLANS_A_PAGE] - start

    def entries() -> Iterator[tuple[int, item_set_pb2.Item]]:
        for item in stored:
            call.check_wanted()
            served = _served(evaluation, item)
            if with_plans and (plan := planted_plans.derive(item_set, item)):
                served.answer_key.planted_plan = plan
            yield item.position, served

    page, token = pagination.fill(request, entries())
    # Once a set is retired its items are public, and reading an old run needs no write.
    if item_set.retire_time is None:
        key_id = call.caller.key.id if call.caller.key else ""
        with call.database.write() as connection:
            evaluations.record_fetch(
                connection, evaluation, key_id, call.caller.entrant, now(), len(page)
            )
    return pb.ListItemsResponse(items=page, next_page_token=token)


def _served(evaluation: Evaluation, stored: Item) -> item_set_pb2.Item:
    cell = evaluation.item_set.cells[stored.cell]
    public = _core.public_view(_core.load(cell["puzzle"], stored.instance))
    answer_key = None
    if sealing.answers_are_out(evaluation):
        answer_key = item_set_pb2.AnswerKey(
            instance_json=stored.instance,
            optimal_length=stored.optimal_length,
            unsolvable=not stored.solvable,
        )
    # One kind runs out before the other, and then the flag would tell them apart.
    hide_repeat = answer_key is None and _core.may_be_impossible(public)
    return item_set_pb2.Item(
        id=f"{evaluation.item_set.id}.{stored.position}",
        cell=stored.cell,
        puzzle=cell["puzzle"],
        variant=cell["variant"],
        level=cell["level"],
        prompt=prompt_of(public, evaluation.method["prompt_style"]),
        instance_json=_core.instance_json(public),
        fingerprint=public.fingerprint,
        samples=stored.samples or evaluation.samples,
        repeat=None if hide_repeat else stored.repeat,
        answer_key=answer_key,
    )


def message(call: Call, evaluation: Evaluation) -> pb.Evaluation:
    return pb.Evaluation(
        id=evaluation.id,
        model=evaluation.model,
        label=evaluation.label,
        entrant=evaluation.entrant,
        operator_run=not evaluation.owner,
        simulated=evaluation.simulated,
        item_set=item_sets.message(evaluation.item_set),
        samples=evaluation.samples,
        sealed=evaluation.sealed,
        reused=evaluation.reused,
        superseded=evaluation.superseded,
        graders=evaluation.graders,
        regraded_from=evaluation.regraded_from,
        method=pb.Method(**evaluation.method),
        settings_json=evaluation.settings,
        slot_count=evaluation.slot_count,
        attempt_count=evaluation.attempt_count,
        error_count=evaluation.error_count,
        skipped_cells=evaluation.skipped_cells,
        receipt=lifecycle.with_receipt(call, evaluation).receipt or "",
        create_time=timestamp(evaluation.create_time),
        deadline=timestamp(evaluation.deadline),
        finalize_time=timestamp(evaluation.finalize_time),
        void_reason=evaluation.void_reason,
        void_time=timestamp(evaluation.void_time),
        replies_delete_time=timestamp(evaluation.replies_delete_time),
        shared_with=evaluation.shared_with,
    )
