"""What may leave the service, and when. These rules hold for operators too."""

from unseen.evidence.refusals import Refusal
from unseen.store.evaluations import Evaluation
from unseen.supply.context import Caller


def answers_are_out(evaluation: Evaluation) -> bool:
    """Nobody can gain from its solutions or seed any more."""
    return evaluation.finalize_time is not None and evaluation.item_set.retire_time is not None


def shows_verdicts(evaluation: Evaluation) -> bool:
    return not evaluation.sealed or answers_are_out(evaluation)


def require_verdicts(evaluation: Evaluation) -> None:
    if not shows_verdicts(evaluation):
        raise _sealed(evaluation, "its verdicts")


def require_summary(caller: Caller, evaluation: Evaluation) -> None:
    if shows_verdicts(evaluation):
        return
    # An entry that doesn't count costs no label, so its score would be a free look at the key.
    if evaluation.finalize_time is None or (evaluation.superseded and not caller.operator):
        raise _sealed(evaluation, "its summary")


def require_comparable(caller: Caller, first: Evaluation, second: Evaluation) -> None:
    # Pairing with a set of one chosen item would give that item's verdict.
    if first.item_set.id != second.item_set.id:
        for evaluation in (first, second):
            if not shows_verdicts(evaluation):
                raise _sealed(evaluation, "a comparison with another item set")
    # And so would pairing another's run with one of the caller's own that answers one item.
    others = [each for each in (first, second) if not caller.may_see(each.owner)]
    if len(others) == 1 and not shows_verdicts(others[0]):
        raise _sealed(others[0], "a comparison with a run of your own")


def require_contents(caller: Caller, evaluation: Evaluation) -> None:
    """Replies give the items away, so one who may only read it waits for both."""
    if not (caller.may_see(evaluation.owner) or answers_are_out(evaluation)):
        raise Refusal(
            "SEALED",
            f"the items and attempts of evaluation {evaluation.id} must wait until it is "
            "finalised and its item set is retired",
        )


def require_answers(evaluation: Evaluation) -> None:
    if evaluation.finalize_time is None:
        raise Refusal("NOT_FINALIZED", f"evaluation {evaluation.id} must be finalised first")
    if not answers_are_out(evaluation):
        item_set = evaluation.item_set
        how = "an operator retires it" if item_set.shared else "its first evaluation is finalised"
        raise Refusal("NOT_RETIRED", f"item set {item_set.id} keeps its seed until {how}")


def _sealed(evaluation: Evaluation, what: str) -> Refusal:
    until = "it is finalised" if evaluation.finalize_time is None else "its item set is retired"
    return Refusal(
        "SEALED", f"evaluation {evaluation.id} is sealed: {what} must wait until {until}"
    )
