"""The calls that read no item set. They do only what the library does."""

from unseen import _core
from unseen._catalog import Puzzle, overall_grader_version
from unseen._library import catalog
from unseen.evidence import bundle_reader, grading, limits
from unseen.evidence.limits import LIMITS
from unseen.supply import plugins
from unseen.supply.context import Call
from unseen.v1 import catalog_pb2, grading_pb2
from unseen.v1.attempt_pb2 import Attempt, Grading


def get_server_info(call: Call, _: catalog_pb2.GetServerInfoRequest) -> catalog_pb2.ServerInfo:
    return catalog_pb2.ServerInfo(
        version=_core.__version__,
        grader_version=overall_grader_version(),
        bundle_version=bundle_reader.VERSION,
        limits=LIMITS,
        entrant=call.caller.entrant,
        operator=call.caller.operator,
        reader=call.caller.reader,
    )


def list_puzzles(_call: Call, _: catalog_pb2.ListPuzzlesRequest) -> catalog_pb2.ListPuzzlesResponse:
    return catalog_pb2.ListPuzzlesResponse(puzzles=map(_puzzle, catalog()))


def verify(call: Call, request: grading_pb2.VerifyRequest) -> grading_pb2.VerifyResponse:
    item = plugins.load_callers(call, request.puzzle, request.instance_json)
    attempt = Attempt(
        reply=request.reply,
        thinking=request.thinking,
        finish_reason=request.finish_reason,
        starts_in_thinking=request.starts_in_thinking,
    )
    markers = list(request.markers)
    (verdict,) = grading.verify([item], [attempt], markers)
    found = Grading.FromString(grading.grade(item, attempt, verdict, markers).grading)
    return grading_pb2.VerifyResponse(verdict=found.verdict, candidates=found.candidates)


def simulate(call: Call, request: grading_pb2.SimulateRequest) -> grading_pb2.SimulateResponse:
    limits.at_most("the request", len(request.steps), LIMITS.simulate_steps, "steps")
    item = plugins.load_callers(call, request.puzzle, request.instance_json)
    state = _core.advance(_core.start(item), list(request.steps))
    response = grading_pb2.SimulateResponse(
        text=state.text, key=state.key, is_goal=state.is_goal, metrics=state.metrics
    )
    if broken := state.violation:
        response.violation.CopyFrom(
            grading_pb2.Violation(step=broken.step, reason=broken.reason, message=broken.message)
        )
    return response


def _puzzle(puzzle: Puzzle) -> catalog_pb2.Puzzle:
    levels = [
        catalog_pb2.Level(level=level, distinct_items=size.count, exact=size.exact)
        if (size := puzzle.sizes.get(level))
        else catalog_pb2.Level(level=level)
        for level in puzzle.levels
    ]
    return catalog_pb2.Puzzle(
        name=puzzle.name,
        description=puzzle.description,
        levels=levels,
        classic_levels=puzzle.classic_levels,
        parameters=[
            catalog_pb2.Parameter(name=each.name, kind=each.kind, description=each.description)
            for each in puzzle.parameters
        ],
        stepwise=puzzle.stepwise,
        rankable=puzzle.rankable,
        generator_version=puzzle.generator_version,
        prompt_version=puzzle.prompt_version,
        grader_version=puzzle.grader_version,
        freshness=puzzle.freshness,
        recipe=puzzle.recipe,
    )
