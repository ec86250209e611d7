"""The calls that write and read attempts."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from google.rpc import code_pb2
from sqlalchemy import Connection

from unseen import _core
from unseen._types import InputError, PluginError, UnseenError
from unseen.evaluations import lifecycle, pagination, regrading, sealing
from unseen.evaluations.serving import find_position, item_position
from unseen.evidence import grading, limits
from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import Refusal, as_refusal, not_found
from unseen.store import Conflict, attempts, evaluations, item_sets, verdicts
from unseen.store.evaluations import Evaluation
from unseen.supply import rates
from unseen.supply.context import Call, now, timestamp
from unseen.v1 import attempt_pb2 as pb

_Placed = tuple[int, _core.Item, pb.Attempt, pb.AttemptResult]
_PART_CHARACTERS = 1 << 20


class _Entry(NamedTuple):
    """A graded attempt on its way to the database."""

    slot: attempts.Slot
    attempt: pb.Attempt
    row: dict[str, Any]
    result: pb.AttemptResult


def submit_attempts(call: Call, request: pb.SubmitAttemptsRequest) -> pb.SubmitAttemptsResponse:
    limits.at_most("the batch", len(request.attempts), LIMITS.batch_attempts, "attempts")
    evaluation = lifecycle.find_evaluation(call, request.evaluation_id)
    lifecycle.require_same_prompts(evaluation.item_set)
    if evaluation.finalize_time is None:
        regrading.require_up_to_date(evaluation.item_set, evaluation.graders)
    request.DiscardUnknownFields()
    rates.require_room(call.caller, request)
    response = pb.SubmitAttemptsResponse()
    batch = [(attempt, response.results.add()) for attempt in request.attempts]
    if entries := _grade(call, evaluation, batch):
        call.check_wanted()
        # Slots are nearly always empty, so they are looked at only once that has proved wrong.
        try:
            with call.database.write() as connection:
                rates.store(connection, call.caller, _commit_new(connection, evaluation, entries))
        except Conflict:
            with call.database.write() as connection:
                rates.store(connection, call.caller, _commit_each(connection, evaluation, entries))
    return response


def _grade(
    call: Call, evaluation: Evaluation, batch: Sequence[tuple[pb.Attempt, pb.AttemptResult]]
) -> list[_Entry]:
    """The attempts that are fit to store. The others get their refusals."""
    item_set = evaluation.item_set
    positions = [item_position(item_set, attempt.item_id) for attempt, _ in batch]
    with call.database.read() as connection:
        rows = item_sets.instances(connection, item_set, {p for p in positions if p is not None})
    known = {
        position: (
            _core.load(item_set.cells[cell]["puzzle"], instance),
            samples or evaluation.samples,
        )
        for position, cell, samples, instance in rows
    }
    placed = []
    for position, (attempt, result) in zip(positions, batch, strict=True):
        if position is None or position not in known:
            _refuse(result, not_found("item", attempt.item_id))
            continue
        item, samples = known[position]
        if 0 <= attempt.sample < samples:
            placed.append((position, item, attempt, result))
        else:
            _refuse(
                result, InputError(f"sample must be from 0 to {samples - 1}, not {attempt.sample}")
            )

    markers = evaluation.method.get("markers")
    judged: list[_core.Verdict | None] = []
    for part in _parts(placed):
        call.check_wanted()
        try:
            judged += grading.verify([one[1] for one in part], [one[2] for one in part], markers)
        except PluginError:
            # One at a time, so that only the replies on which a plug-in fails are refused.
            judged += [None] * len(part)
    entries, time, shown = [], now(), sealing.shows_verdicts(evaluation)
    for (position, item, attempt, result), verdict in zip(placed, judged, strict=True):
        call.check_wanted()
        try:
            if verdict is None:
                (verdict,) = grading.verify([item], [attempt], markers)
            found, verdict_alone, row = grading.grade(item, attempt, verdict, markers)
        except (InputError, PluginError, Refusal) as error:
            _refuse(result, error)
            continue
        if shown:
            result.verdict.MergeFromString(verdict_alone)
        row["item"] = position
        row["evaluation"] = evaluation.number
        row["sample"] = attempt.sample
        row["submit_time"] = time
        row["grading"] = found
        row["payload"] = attempt.SerializeToString()
        entries.append(_Entry((position, attempt.sample), attempt, row, result))
    return entries


def _parts(placed: Sequence[_Placed]) -> Iterator[list[_Placed]]:
    """As much as goes to the core at once. In between, a caller that has gone is noticed."""
    part, size = [], 0
    for each in placed:
        part.append(each)
        size += len(each[2].reply)
        if size >= _PART_CHARACTERS:
            yield part
            part, size = [], 0
    yield part


def _commit_new(connection: Connection, evaluation: Evaluation, entries: Sequence[_Entry]) -> int:
    """The bytes stored. Raises Conflict unless the evaluation is open and the slots are empty."""
    rows = [entry.row for entry in entries]
    is_open = evaluations.count(connection, evaluation, len(rows), sum(r["errors"] for r in rows))
    if not is_open or lifecycle.is_overdue(evaluation):
        raise Conflict
    return attempts.add(connection, rows)


def _commit_each(connection: Connection, evaluation: Evaluation, entries: Sequence[_Entry]) -> int:
    is_open = evaluations.lock_if_open(connection, evaluation) and not lifecycle.is_overdue(
        evaluation
    )
    if is_open and not evaluations.has_same_graders(connection, evaluation):
        raise regrading.outdated(f"evaluation {evaluation.id}")
    stored = attempts.filled(connection, evaluation, [entry.slot for entry in entries])
    rows: dict[attempts.Slot, dict[str, Any]] = {}
    added = errors = 0
    # A finalised evaluation may hold an earlier grader's verdicts, and a retry gets those.
    todays = regrading.todays(evaluation.item_set)
    for slot, attempt, row, result in entries:
        errors_before = 0
        if slot in rows or slot in stored:
            if slot in rows:
                errors_before, payload = rows[slot]["errors"], rows[slot]["payload"]
            else:
                errors_before, payload = attempts.at(connection, evaluation, slot)
            earlier = pb.Attempt.FromString(payload)
            if earlier == attempt:
                result.duplicate = True
                if slot in stored and result.HasField("verdict") and evaluation.graders != todays:
                    result.verdict.CopyFrom(
                        pb.Grading.FromString(
                            attempts.grading_at(connection, evaluation, slot)
                        ).verdict
                    )
                continue
            if not earlier.error:
                taken = f"sample {attempt.sample} of item {attempt.item_id} holds another attempt"
                _refuse(result, Refusal("SLOT_TAKEN", taken))
                continue
            attempts.remove(connection, evaluation, slot)
        else:
            added += 1
        errors += row["errors"]
        row["errors"] += errors_before
        rows[slot] = row
    # A retry of what was stored in time is harmless even now.
    if rows and not is_open:
        raise Refusal("FINALIZED", f"evaluation {evaluation.id} is finalised, and takes no more")
    if not rows:
        return 0
    evaluations.count(connection, evaluation, added, errors)
    return attempts.add(connection, list(rows.values()))


def _refuse(result: pb.AttemptResult, error: UnseenError) -> None:
    refusal = as_refusal(error)
    assert refusal is not None
    # No verdict stays: a second reply for a full slot would be a free try.
    code = code_pb2.Code.Value(refusal.code)
    result.CopyFrom(pb.AttemptResult(code=code, reason=refusal.reason, message=str(refusal)))


def list_attempts(call: Call, request: pb.ListAttemptsRequest) -> pb.ListAttemptsResponse:
    evaluation = lifecycle.find_readable(call, request.evaluation_id)
    sealing.require_contents(call.caller, evaluation)
    if request.unsolved_only or limits.name("outcome", request.outcome):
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
