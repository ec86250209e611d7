"""The call that lists an evaluation's attempts."""

from unseen.evaluations import lifecycle, pagination, sealing
from unseen.evaluations.serving import find_position
from unseen.evidence import limits
from unseen.evidence.limits import LIMITS
from unseen.store import attempts, verdicts
from unseen.supply.context import Call, timestamp
from unseen.v1 import attempt_pb2 as pb


def list_attempts(call: Call, request: pb.ListAttemptsRequest) -> pb.ListAttemptsResponse:
    evaluation = lifecycle.find_readable(call, request.evaluation_id)
    sealing.require_contents(call.caller, evaluation)
    if limits.name("outcome", request.outcome) or request.unsolved_only:
        sealing.require_verdicts(evaluation)
    shown = sealing.shows_verdicts(evaluation)
    item, sample = pagination.cursor(request, *attempts.BEFORE_FIRST)
    only = find_position(evaluation.item_set, request.item_id) if request.item_id else None
    cells = _chosen_cells(request)
    rows, more = lifecycle.attempt_page(
        call,
        evaluation,
        (item, sample),
        pagination.size(request),
        with_grading=shown,
        item=only,
        cells=cells,
        outcome=request.outcome,
        unsolved_only=request.unsolved_only,
    )
    with call.database.read() as connection:
        slots = [(row.item, row.sample) for row in rows if shown and evaluation.first_graded_by]
        first = verdicts.first_gradings(connection, evaluation, slots) if slots else {}
        response = pb.ListAttemptsResponse()
        if request.with_counts:
            counts = attempts.outcome_counts(connection, evaluation, only, cells)
            response.total_size = sum(n for name, n in counts.items() if _matches(request, name))
            response.outcome_counts.update(counts if shown else {})
    for row in rows:
        entry = response.attempts.add(cell=row.cell, submit_time=timestamp(row.submit_time))
        entry.attempt.ParseFromString(row.payload)
        entry.replaced_errors = row.errors - bool(entry.attempt.error)
        if shown:
            entry.grading.ParseFromString(row.grading)
        if kept := first.get((row.item, row.sample)):
            entry.first_verdict.CopyFrom(pb.Grading.FromString(kept).verdict)
        if request.omit_text:
            _omit_text(entry)
    if more:
        response.next_page_token = pagination.token(rows[-1].item, rows[-1].sample)
    return response


def _chosen_cells(request: pb.ListAttemptsRequest) -> set[int] | None:
    limits.at_most("cells", len(request.cells), LIMITS.set_cells, "entries")
    cells = set(request.cells) or None
    if request.HasField("cell"):
        return {request.cell} & cells if cells else {request.cell}
    return cells


def _matches(request: pb.ListAttemptsRequest, outcome: str) -> bool:
    return request.outcome in ("", outcome) and not (request.unsolved_only and outcome == "solved")


def _omit_text(entry: pb.GradedAttempt) -> None:
    entry.attempt.reply = entry.attempt.thinking = entry.attempt.search_trace_json = ""
    entry.attempt.prompt = ""
    entry.attempt.judging_json = ""
    if entry.HasField("grading"):
        entry.grading.ClearField("candidates")
        entry.grading.ClearField("search_json")
