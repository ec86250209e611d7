"""The call that grades and stores a batch of attempts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from google.rpc import code_pb2
from sqlalchemy import Connection

from unseen import _core
from unseen._types import InputError, PluginError, UnseenError
from unseen.evaluations import lifecycle, regrading, sealing
from unseen.evaluations.serving import item_position
from unseen.evidence import grading, limits
from unseen.evidence.grading import Columns
from unseen.evidence.limits import LIMITS
from unseen.evidence.refusals import Refusal, as_refusal, not_found
from unseen.store import Conflict, attempts, evaluations, item_sets
from unseen.store.evaluations import Evaluation
from unseen.supply import rates
from unseen.supply.context import Call, now
from unseen.v1 import attempt_pb2 as pb

_Placed = tuple[int, int, _core.Item, pb.Attempt]
"""An attempt's index in its batch, its item's position in the set, the item and the attempt."""

_PART_CHARACTERS = 1 << 20
_WITHOUT_VERDICT = pb.SubmitAttemptsResponse(results=[pb.AttemptResult()]).SerializeToString()


class _Batch(NamedTuple):
    """What grading has made of a request so far."""

    responses: list[bytes]
    """For each attempt sent, a serialised response with its one result. Joined, they are one."""
    indices: list[int]
    """Those of the attempts that are fit to store."""
    columns: Columns
    """Their rows."""

    def refuse(self, index: int, error: UnseenError) -> None:
        response = pb.SubmitAttemptsResponse(results=[_refused(error)])
        self.responses[index] = response.SerializeToString()


def submit_attempts(call: Call, request: pb.SubmitAttemptsRequest) -> pb.SubmitAttemptsResponse:
    limits.at_most("the batch", len(request.attempts), LIMITS.batch_attempts, "attempts")
    evaluation = lifecycle.find_evaluation(call, request.evaluation_id)
    lifecycle.require_same_prompts(evaluation.item_set)
    if evaluation.finalize_time is None:
        regrading.require_up_to_date(evaluation.item_set, evaluation.graders)
    request.DiscardUnknownFields()
    rates.require_room(call.caller, request)

    batch = _Batch([_WITHOUT_VERDICT] * len(request.attempts), [], defaultdict(list))
    for part in _parts(_place(call, evaluation, list(request.attempts), batch)):
        _grade(call, evaluation, part, batch)
    response = pb.SubmitAttemptsResponse.FromString(b"".join(batch.responses))
    if not batch.indices:
        return response

    call.check_wanted()
    batch.columns["submit_time"] = [now()] * len(batch.indices)
    # Slots are nearly always empty, so they are looked at only once that has proved wrong.
    try:
        with call.database.write() as connection:
            rates.charge_bytes(
                connection, call.caller, _commit_new(connection, evaluation, batch.columns)
            )
    except Conflict:
        sent = [(request.attempts[index], response.results[index]) for index in batch.indices]
        with call.database.write() as connection:
            stored = _commit_each(connection, evaluation, sent, batch.columns)
            rates.charge_bytes(connection, call.caller, stored)
    return response


def _place(
    call: Call, evaluation: Evaluation, sent: Sequence[pb.Attempt], batch: _Batch
) -> list[_Placed]:
    """The attempts that name a slot of the evaluation. The others are refused."""
    item_set = evaluation.item_set
    positions = [item_position(item_set, attempt.item_id) for attempt in sent]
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
    for index, (position, attempt) in enumerate(zip(positions, sent, strict=True)):
        if position is None or position not in known:
            batch.refuse(index, not_found("item", attempt.item_id))
            continue
        item, samples = known[position]
        if 0 <= attempt.sample < samples:
            placed.append((index, position, item, attempt))
        else:
            why = f"sample must be from 0 to {samples - 1}, not {attempt.sample}"
            batch.refuse(index, InputError(why))
    return placed


def _parts(placed: Sequence[_Placed]) -> Iterator[list[_Placed]]:
    """As much as goes to the core at once. In between, a caller that has gone is noticed."""
    part, size = [], 0
    for each in placed:
        part.append(each)
        size += len(each[3].reply)
        if size >= _PART_CHARACTERS:
            yield part
            part, size = [], 0
    if part:
        yield part


def _grade(
    call: Call,
    evaluation: Evaluation,
    part: Sequence[_Placed],
    batch: _Batch,
    verdicts: Sequence[_core.Verdict] = (),
) -> None:
    """Add the attempts that are fit to store to the batch, and refuse the others."""
    call.check_wanted()
    indices, positions, items, sent = zip(*part, strict=True)
    markers = evaluation.method.get("markers")
    try:
        verdicts = verdicts or grading.verify(items, sent, markers)
        columns = grading.grade_many(items, sent, verdicts, markers, call.check_wanted)
    except (InputError, PluginError, Refusal) as error:
        call.check_wanted()
        if len(part) == 1:
            batch.refuse(indices[0], error)
            return
    else:
        responses = columns.pop("response")
        if sealing.shows_verdicts(evaluation):
            for index, response in zip(indices, responses, strict=True):
                batch.responses[index] = response
        batch.indices.extend(indices)
        columns |= {"item": list(positions), "sample": [attempt.sample for attempt in sent]}
        for name, values in columns.items():
            batch.columns[name] += values
        return
    # One at a time, so that only the attempts at fault are refused.
    for at, each in enumerate(part):
        _grade(call, evaluation, [each], batch, verdicts[at : at + 1])


def _commit_new(connection: Connection, evaluation: Evaluation, columns: Columns) -> int:
    """The bytes stored. Raises Conflict unless the evaluation is open and the slots are empty."""
    errors = columns["errors"]
    is_open = evaluations.count(connection, evaluation, len(errors), sum(errors))
    if not is_open or lifecycle.is_overdue(evaluation):
        raise Conflict
    return attempts.add(connection, evaluation, columns)


def _commit_each(
    connection: Connection,
    evaluation: Evaluation,
    sent: Sequence[tuple[pb.Attempt, pb.AttemptResult]],
    columns: Columns,
) -> int:
    is_open = evaluations.lock_if_open(connection, evaluation)
    is_open = is_open and not lifecycle.is_overdue(evaluation)
    if is_open and not evaluations.has_same_graders(connection, evaluation):
        raise regrading.outdated(f"evaluation {evaluation.id}")
    slots = list(zip(columns["item"], columns["sample"], strict=True))
    stored = attempts.filled(connection, evaluation, slots)
    # For each slot, the row that is to fill it.
    rows: dict[attempts.Slot, int] = {}
    added = errors = 0
    # A finalised evaluation may hold an earlier grader's verdicts, and a retry gets those.
    is_older = evaluation.graders != regrading.todays(evaluation.item_set)
    for row, (slot, (attempt, result)) in enumerate(zip(slots, sent, strict=True)):
        errors_before = 0
        if slot in rows or slot in stored:
            if slot in rows:
                errors_before, earlier = columns["errors"][rows[slot]], sent[rows[slot]][0]
            else:
                errors_before, payload = attempts.at(connection, evaluation, slot)
                earlier = pb.Attempt.FromString(payload)
            if earlier == attempt:
                result.duplicate = True
                if slot in stored and result.HasField("verdict") and is_older:
                    kept = attempts.grading_at(connection, evaluation, slot)
                    result.verdict.CopyFrom(pb.Grading.FromString(kept).verdict)
                continue
            if not earlier.error:
                taken = f"sample {attempt.sample} of item {attempt.item_id} holds another attempt"
                # No verdict stays: a second reply for a full slot would be a free try.
                result.CopyFrom(_refused(Refusal("SLOT_TAKEN", taken)))
                continue
            attempts.remove(connection, evaluation, slot)
        else:
            added += 1
        errors += columns["errors"][row]
        columns["errors"][row] += errors_before
        rows[slot] = row
    # A retry of what was stored in time is harmless even now.
    if not rows:
        return 0
    if not is_open:
        raise Refusal("FINALIZED", f"evaluation {evaluation.id} is finalised, and takes no more")
    evaluations.count(connection, evaluation, added, errors)
    chosen = {name: [values[row] for row in rows.values()] for name, values in columns.items()}
    return attempts.add(connection, evaluation, chosen)


def _refused(error: UnseenError) -> pb.AttemptResult:
    refusal = as_refusal(error)
    assert refusal is not None
    code = code_pb2.Code.Value(refusal.code)
    return pb.AttemptResult(code=code, reason=refusal.reason, message=str(refusal))
