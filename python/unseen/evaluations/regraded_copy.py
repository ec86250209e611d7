"""RegradeEvaluation: a new evaluation of another's replies, which is never ranked."""

from unseen.evaluations import lifecycle, regrading, sealing
from unseen.evidence.records import Graders
from unseen.evidence.refusals import Refusal
from unseen.stats.records import STATISTICS_VERSION
from unseen.store import attempts, evaluations, verdicts
from unseen.store.evaluations import Evaluation
from unseen.store.keys import Charge
from unseen.store.schema import graders_text
from unseen.supply import quotas, rates
from unseen.supply.context import Call, new_id, now, until_no_conflict


def make(call: Call, evaluation_id: str) -> Evaluation:
    source = lifecycle.find_evaluation(call, evaluation_id)
    if source.regraded_from:
        source = lifecycle.find_evaluation(call, source.regraded_from)
    if source.finalize_time is None:
        raise Refusal(
            "NOT_FINALIZED",
            f"evaluation {source.id} is open, and so already follows this server's graders",
        )
    sealing.require_verdicts(source)
    item_set = source.item_set
    graders = regrading.todays(item_set)
    # One copy for each release's way of scoring. No caller's own key starts with two line breaks.
    key = f"\n\n{source.id} {graders_text(graders)} {STATISTICS_VERSION}"

    def attempt() -> Evaluation:
        with call.database.read() as connection:
            if earlier := evaluations.matching(connection, request_key=key):
                return earlier[0]
            regrading.require_replies(source)
            quotas.check(connection, call.caller, item_set.item_count)
        regrading.prepare(call, source, graders)
        with call.database.write() as connection:
            # The lock orders this with a void, and with the deletion of replies.
            evaluations.lock_if_open(connection, source)
            regrading.confirm_replies(connection, source)
            (locked,) = evaluations.matching(connection, number=source.number)
            copy = evaluations.add(connection, _copy_of(locked, key, graders))
            quotas.charge(connection, call.caller, [Charge("", 0, item_set.item_count, 0)])
            rates.charge_bytes(connection, call.caller, attempts.size(connection, source))
            verdicts.copy_attempts(connection, source, copy)
        return copy

    return until_no_conflict(attempt)


def _copy_of(source: Evaluation, key: str, graders: Graders) -> Evaluation:
    time = now()
    return source._replace(
        id=new_id("ev"),
        request_key=key,
        request_digest=None,
        owns_set=False,
        receipt=None,
        create_time=time,
        deadline=None,
        finalize_time=time,
        graded_by=graders_text(graders),
        first_graded_by=None,
        statistics_version=STATISTICS_VERSION,
        regraded_from=source.id,
        amendment=None,
        # Or taking back the source would leave a way to read it.
        shared_with=None,
    )
