"""Starting an evaluation: on a set of its own, or under the terms of an existing one."""

from sqlalchemy import Connection

from unseen import _core
from unseen._catalog import is_plugin
from unseen._prompts import CUSTOM, STYLES, prompt_of
from unseen._types import InputError
from unseen.evaluations import lifecycle, regrading
from unseen.evidence import grading, limits, rounds, standings
from unseen.evidence.limits import LIMITS
from unseen.evidence.records import Method
from unseen.evidence.refusals import Refusal
from unseen.store import Conflict, evaluations
from unseen.store import item_sets as stored_sets
from unseen.store import rounds as stored_rounds
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.store.keys import Charge
from unseen.store.schema import graders_text
from unseen.supply import new_items, plugins, quotas
from unseen.supply import rounds as adaptive_supply
from unseen.supply.context import SECOND, Call, RequestId, new_id, now, until_no_conflict
from unseen.supply.item_sets import DEFAULT_TIME_LIMIT_SECONDS, describe, save
from unseen.v1 import evaluation_pb2 as pb

_TRACKS = ("unassisted", "tools", "stepwise")
_PROMPT_STYLES = (*STYLES, CUSTOM)
# Bounds how far one entrant can lengthen a leaderboard with entries that don't count.
_STARTS_PER_LABEL = 10
_SECONDS_STAGED = 86_400


def start(call: Call, request: pb.CreateEvaluationRequest) -> Evaluation:
    request_id = RequestId.of(call.caller, request)
    _check_fields(call, request)

    def attempt() -> Evaluation:
        if request_id.key:
            with call.database.read() as connection:
                earlier = evaluations.matching(connection, request_key=request_id.key)
            if earlier:
                request_id.confirm(earlier[0].request_digest)
                return lifecycle.settle(call, earlier[0])
        match request.WhichOneof("source"):
            case "item_set_id":
                return _join(
                    call, request, request_id, lifecycle.find_item_set(call, request.item_set_id)
                )
            case "same_items_as":
                other = lifecycle.find_evaluation(call, request.same_items_as)
                return _join(call, request, request_id, other.item_set)
            case "spec" if request.spec.adaptive_items:
                return _adaptive(call, request, request_id, None)
            case "spec" | "imported":
                return _with_own_set(call, request, request_id)
        raise InputError("give one of spec, item_set_id, same_items_as and imported")

    return until_no_conflict(attempt)


def _check_fields(call: Call, request: pb.CreateEvaluationRequest) -> None:
    limits.name("model", request.model, required=True)
    limits.name("label", request.label)
    limits.name("entrant", request.entrant)
    limits.number("samples", request.samples, 1, LIMITS.samples)
    limits.number("time_limit_seconds", request.time_limit_seconds, 0)
    limits.at_most("settings", len(request.settings_json.encode()), LIMITS.settings_bytes, "bytes")
    limits.json_object("settings", request.settings_json)
    _method(request.method)
    if request.staged and not request.HasField("imported"):
        raise InputError("only an evaluation of imported items can be staged")
    if not call.caller.operator and request.entrant not in ("", call.caller.entrant):
        raise Refusal("OPERATOR_ONLY", "only an operator can start an evaluation for an entrant")


def _with_own_set(
    call: Call, request: pb.CreateEvaluationRequest, request_id: RequestId
) -> Evaluation:
    if request.HasField("spec"):
        samples = request.samples or 1
        drawn = new_items.generate(call, request.spec, samples, shared=False)
    else:
        samples = request.samples or max([1, *(item.samples for item in request.imported.items)])
        limits.number("samples", samples, 1, LIMITS.samples)
        drawn = new_items.take(call, request.imported.items, samples)
    item_set = describe(call, drawn, samples, request.sealed)
    _check_prompts(request, item_set, {item.cell: item.instance for item in drawn.items})
    slots = sum(item.samples or samples for item in drawn.items)
    with call.database.write() as connection:
        if request.staged:
            evaluations.delete_abandoned(connection, now() - _SECONDS_STAGED * SECOND)
        item_set = save(connection, call, item_set, drawn)
        evaluation = _new(call, request, request_id, item_set, slots)
        return evaluations.add(
            connection, evaluation._replace(owns_set=True, staged=request.staged or None)
        )


def _adaptive(
    call: Call, request: pb.CreateEvaluationRequest, request_id: RequestId, like: ItemSet | None
) -> Evaluation:
    """On a set of its own. One that is `like` another takes that one's spec and seed."""
    if request.sealed:
        raise InputError("an adaptive run can't be sealed: its levels would give its verdicts away")
    if request.method.stop_after_collapse:
        raise InputError("an adaptive run picks its own levels, so it can't stop after a collapse")
    spec = adaptive_supply.spec_of(call, like) if like else request.spec
    samples = request.samples or (like.samples if like else 1)
    item_set, drawn = adaptive_supply.first(call, spec, samples, like.seed if like else None)
    _check_prompts(request, item_set, {item.cell: item.instance for item in drawn.items})
    slots = rounds.planned_items(item_set.cells, spec.adaptive_items) * samples
    with call.database.write() as connection:
        earlier = evaluations.matching(connection, item_set=like.number) if like else []
        seed_is_out = any(e.reused or e.item_set.retire_time is not None for e in earlier)
        item_set = save(connection, call, item_set, drawn)
        stored_rounds.add_spec(connection, item_set, spec.SerializeToString())
        evaluation = _new(call, request, request_id, item_set, slots)
        return evaluations.add(connection, evaluation._replace(owns_set=True, reused=seed_is_out))


def _join(
    call: Call, request: pb.CreateEvaluationRequest, request_id: RequestId, item_set: ItemSet
) -> Evaluation:
    lifecycle.require_same_prompts(item_set)
    regrading.require_up_to_date(item_set, item_set.committed_graders)
    if item_set.adaptive:
        return _adaptive(call, request, request_id, item_set)
    fixed = item_set.shared or item_set.origin == "imported"
    if fixed and request.samples not in (0, item_set.samples):
        raise InputError(f"item set {item_set.id} fixes samples at {item_set.samples}")
    with call.database.read() as connection:
        rows = stored_sets.item_columns(connection, item_set, ["samples", "cell", "position"], {})
        examples = {cell: position for _, cell, position in rows}.values()
        found = stored_sets.instances(connection, item_set, examples)
        instances = {cell: instance for _, cell, _, instance in found}
    slots = sum(own or request.samples or item_set.samples for own, _, _ in rows)
    new_items.check_size(len(rows), slots)
    _check_prompts(request, item_set, instances)
    # A plug-in may have changed or gone since the set was made.
    for cell, instance in instances.items():
        if is_plugin(puzzle := item_set.cells[cell]["puzzle"]):
            plugins.require_solution(_core.load(puzzle, instance))

    with call.database.write() as connection:
        # The lock orders this with retirement, and with the entrant's other starts.
        item_set = stored_sets.find(connection, number=item_set.number, for_update=True) or item_set
        evaluation = _new(call, request, request_id, item_set, slots)
        if request_id.key and evaluations.matching(connection, request_key=request_id.key):
            raise Conflict
        if not evaluation.reused:
            _check_live_terms(call, request, item_set)
        if evaluation.listed:
            evaluation = evaluation._replace(superseded=_claim_label(connection, call, evaluation))
        if not item_set.shared or evaluation.reused or evaluation.superseded:
            quotas.charge(connection, call.caller, [Charge("", 0, len(rows), 0)])
        return evaluations.add(connection, evaluation)


def _check_live_terms(call: Call, request: pb.CreateEvaluationRequest, item_set: ItemSet) -> None:
    name = f"item set {item_set.id}"
    if item_set.operator_only and not call.caller.operator:
        raise Refusal("OPERATOR_ONLY", f"only operators run evaluations on {name}")
    if item_set.expire_time is not None and item_set.expire_time <= now():
        raise Refusal("SET_EXPIRED", f"{name} has expired")
    if item_set.sealed and not item_set.shared:
        # The second one's summary would be feedback for the first.
        raise Refusal("SEALED", f"{name} belongs to a sealed evaluation: finalise that one first")
    if request.sealed and not item_set.sealed:
        raise InputError(f"{name} gives verdicts at once, so an evaluation on it can't be sealed")


def _claim_label(connection: Connection, call: Call, evaluation: Evaluation) -> bool:
    """Whether the entrant used this label on the set before. Refuses one label too many."""
    item_set, entrant = evaluation.item_set, evaluation.entrant
    earlier = evaluations.entries(connection, evaluation)
    if not (call.caller.operator and entrant == call.caller.entrant):
        labels = {*earlier, evaluation.entry}
        if len(labels) > item_set.max_labels:
            used = f"all {item_set.max_labels} labels"
            raise Refusal("TOO_MANY_LABELS", f"{entrant} has used {used} on item set {item_set.id}")
        if len(earlier) >= item_set.max_labels * _STARTS_PER_LABEL:
            started = f"{len(earlier)} evaluations on item set {item_set.id}"
            raise Refusal("TOO_MANY_LABELS", f"{entrant} has started {started}, which is the limit")
    return evaluation.entry in earlier


def _new(
    call: Call,
    request: pb.CreateEvaluationRequest,
    request_id: RequestId,
    item_set: ItemSet,
    slots: int,
) -> Evaluation:
    method = _method(request.method)
    live = item_set.retire_time is None
    sealed = request.sealed or (live and item_set.sealed)
    time = now()
    seconds = request.time_limit_seconds
    if live and item_set.shared:
        seconds = min(seconds or item_set.time_limit_seconds, item_set.time_limit_seconds)
    elif sealed:
        seconds = seconds or DEFAULT_TIME_LIMIT_SECONDS
    ends = (time + seconds * SECOND if seconds else None, item_set.expire_time if live else None)
    return Evaluation(
        number=0,
        id=new_id("ev"),
        owner=call.caller.owner,
        request_key=request_id.key,
        request_digest=request_id.digest,
        item_set=item_set,
        owns_set=False,
        entrant=request.entrant or call.caller.entrant,
        model=request.model,
        label=request.label,
        entry=standings.entry_name(request.label, request.model, method),
        superseded=False,
        reused=not live,
        simulated=request.simulated or request.model.startswith("simulated:"),
        sealed=sealed,
        samples=request.samples or item_set.samples,
        method=method,
        settings=request.settings_json,
        slot_count=slots,
        attempt_count=0,
        error_count=0,
        skipped_cells=[],
        receipt=None,
        create_time=time,
        deadline=min((end for end in ends if end is not None), default=None),
        finalize_time=None,
        graded_by=graders_text(regrading.todays(item_set)),
    )


def _method(method: pb.Method) -> Method:
    if method.HasField("token_cap") and method.token_cap < 1:
        raise InputError(f"token_cap must be at least 1, not {method.token_cap}")
    found = Method(
        track=_one_of("track", method.track, _TRACKS),
        strategy=limits.name("strategy", method.strategy) or "plain",
        prompt_style=_one_of("prompt_style", method.prompt_style, _PROMPT_STYLES),
        assisted=method.assisted,
        token_cap=method.token_cap or None,
        stop_after_collapse=method.stop_after_collapse,
        judge=limits.name("judge", method.judge),
    )
    if method.markers:
        found["markers"] = [limits.name("marker", marker) for marker in method.markers]
        grading.check_markers(found["markers"])
    if limits.name("framing", method.framing):
        found["framing"] = method.framing
    return found


def _one_of(field: str, value: str, allowed: tuple[str, ...]) -> str:
    if value and value not in allowed:
        raise InputError(f"{field} must be one of {', '.join(allowed)}, not {value!r}")
    return value or allowed[0]


def _check_prompts(
    request: pb.CreateEvaluationRequest, item_set: ItemSet, instances: dict[int, str]
) -> None:
    """Refuse a prompt style that a puzzle lacks now, while nothing is spent."""
    if (style := request.method.prompt_style) in STYLES[1:]:
        for cell, instance in instances.items():
            prompt_of(_core.load(item_set.cells[cell]["puzzle"], instance), style)
