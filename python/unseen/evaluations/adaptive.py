"""DrawRound: the next items of an adaptive evaluation, once all earlier ones have their replies."""

from unseen._types import Outcome
from unseen.evaluations import lifecycle, regrading
from unseen.evidence import rounds, versions
from unseen.evidence.refusals import Refusal
from unseen.store import Conflict, attempts, evaluations, item_sets
from unseen.store import rounds as stored_rounds
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.supply import quotas
from unseen.supply import rounds as supply
from unseen.supply.context import Call, until_no_conflict


def draw_round(call: Call, evaluation_id: str) -> Evaluation:
    """Changes nothing unless a round is due, so a retry or a second runner is harmless."""

    def attempt() -> Evaluation:
        evaluation = lifecycle.find_evaluation(call, evaluation_id)
        item_set = evaluation.item_set
        is_spent = item_set.item_count * evaluation.samples >= evaluation.slot_count
        if is_spent or not item_set.adaptive or evaluation.finalize_time is not None:
            return evaluation
        if (solved := _solved(call, evaluation)) is None:
            return evaluation
        regrading.require_up_to_date(item_set, evaluation.graders)
        _require_same_generators(item_set)
        grown, drawn = supply.following(call, item_set, evaluation.graders, solved)
        with call.database.write() as connection:
            locked = item_sets.find(connection, number=item_set.number, for_update=True)
            is_open = evaluations.lock_if_open(connection, evaluation)
            if not (is_open and locked == item_set):
                raise Conflict
            if not evaluations.has_same_graders(connection, evaluation):
                raise Conflict
            quotas.charge(connection, call.caller, drawn.costs)
            stored_rounds.grow(connection, grown, drawn.items[item_set.item_count :])
            item_sets.claim(connection, grown, drawn.claims)
        return evaluation._replace(item_set=grown)

    return until_no_conflict(attempt)


def _solved(call: Call, evaluation: Evaluation) -> list[int] | None:
    """The samples solved in each cell, or None while one lacks a reply.

    A provider's error says nothing of the model, and may yet be replaced, so it picks no level.
    """
    item_set = evaluation.item_set
    with call.database.read() as connection:
        rows = attempts.columns(connection, evaluation, ["item", "outcome"], {})
        cells = item_sets.item_columns(connection, item_set, ["cell"], {})
    outcomes = [(cells[item].cell, outcome) for item, outcome in rows if outcome != Outcome.ERROR]
    if len(outcomes) < len(cells) * evaluation.samples:
        return None
    return rounds.solved_by_cell(len(item_set.cells), outcomes)


def _require_same_generators(item_set: ItemSet) -> None:
    lifecycle.require_same_prompts(item_set)
    for name, version in versions.current(item_set.cells).items():
        if name.endswith(".generator") and item_set.versions[name] != version:
            raise Refusal(
                "VERSION_CHANGED",
                f"item set {item_set.id} was begun with another version of {name}: finalise its "
                f"evaluation, or go on with unseen {item_set.release}",
            )
