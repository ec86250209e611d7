"""The calls for summaries and comparisons."""

from unseen import _wire, stats
from unseen.evaluations import lifecycle, regrading, sealing, stats_input, summaries
from unseen.evidence import versions
from unseen.supply.context import Call
from unseen.v1 import results_pb2 as pb
from unseen.v1.analysis_pb2 import Comparison, Summary


def get_summary(call: Call, request: pb.GetSummaryRequest) -> Summary:
    evaluation = lifecycle.find_readable(call, request.evaluation_id)
    sealing.require_summary(call.caller, evaluation)
    graders = {name: request.graders.get(name, own) for name, own in evaluation.graders.items()}
    return _wire.to_message(Summary, summaries.of(call, evaluation, graders))


def compare_evaluations(call: Call, request: pb.CompareEvaluationsRequest) -> Comparison:
    first = lifecycle.find_readable(call, request.first_evaluation_id)
    second = lifecycle.find_readable(call, request.second_evaluation_id)
    sealing.require_summary(call.caller, first)
    sealing.require_summary(call.caller, second)
    sealing.require_comparable(call.caller, first, second)
    mixed = versions.ahead(first.graders, second.graders) + versions.ahead(
        second.graders, first.graders
    )
    runs = [
        stats_input.read(call, each, regrading.todays(each.item_set) if mixed else each.graders)
        for each in (first, second)
    ]
    return _wire.to_message(Comparison, stats.compare(*runs))
