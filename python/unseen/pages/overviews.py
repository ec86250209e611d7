"""The pages of boards, runs and curves."""

from collections.abc import Sequence
from itertools import islice

from unseen.client import AccessError, Evaluation, Record, StateError
from unseen.evidence.refusals import not_found
from unseen.pages import rendering
from unseen.pages.calls import as_error
from unseen.pages.visit import Visit
from unseen.report import accuracy, errors, gathering
from unseen.v1.evaluation_pb2 import ListEvaluationsRequest

_RUNS_A_PAGE = 30
_BOARDS = 200
_RUNS_A_FIGURE = 6
_FAILURES = 30


def home(visit: Visit) -> str:
    sets = [each.to_dict() for each in islice(visit.client.list_item_sets(), _BOARDS)]
    runs, older = _runs(visit)
    frame = visit.live_frame(sets, runs)
    return rendering.render("home.html", frame, sets=sets, runs=runs, older=older)


def board(visit: Visit) -> str:
    unverified = "unverified" in visit.query
    found = gathering.of_item_set(visit.client, visit.id, unverified)
    runs, older = _runs(visit, item_set_id=visit.id)
    shown = (found.leaderboard, found.season, found.summaries, runs, older, unverified)
    frame = visit.live_frame(shown)
    values = {"runs": runs, "older": older, "unverified": unverified}
    return visit.cached(frame, lambda: rendering.report(found, frame, "board.html", **values))


def season(visit: Visit) -> str:
    unverified = "unverified" in visit.query
    found = visit.client.season(include_unverified=unverified).to_dict()
    frame = visit.live_frame(found)
    return rendering.render("across_sets.html", frame, season=found, unverified=unverified)


def model(visit: Visit) -> str:
    name = visit.query.get("name", "")
    listed, older = _runs(visit, model=name) if name else ([], "")
    if not listed:
        raise as_error(not_found("run of the model", name))
    frame = visit.live_frame_of(*listed)

    def draw() -> str:
        runs = [visit.client.get_evaluation(each.id) for each in listed[:_RUNS_A_FIGURE]]
        found, withheld = _curves(visit, runs, with_outcomes=False)
        values = {"model": name, "runs": listed, "older": older, "withheld": withheld}
        return rendering.report(found, frame, "model.html", **values)

    return visit.cached((frame, older), draw)


def run(visit: Visit) -> str:
    evaluation = visit.client.get_evaluation(visit.id)
    frame, fields = visit.frame_of(evaluation), evaluation.to_dict()

    def draw() -> str:
        found, withheld = _curves(visit, [evaluation], with_outcomes=True)
        return rendering.report(found, frame, "run.html", run=fields, withheld=withheld)

    return visit.cached((frame, fields), draw)


def report(visit: Visit) -> str:
    evaluation = visit.client.get_evaluation(visit.id).to_dict()

    def draw() -> str:
        found = gathering.gather(
            visit.client, [evaluation["id"]], _FAILURES, include_unverified=False
        )
        return rendering.report(found, visit.frame, "whole_report.html", run=evaluation)

    return visit.cached((visit.frame, evaluation), draw) if evaluation["finalize_time"] else draw()


def _curves(
    visit: Visit, runs: Sequence[Evaluation], *, with_outcomes: bool
) -> tuple[gathering.Report, list[str]]:
    """A report of the runs whose summaries may be read, and why each other one may not."""
    graders = gathering.common_graders(visit.client, runs)
    summaries, withheld = [], []
    for each in runs:
        try:
            summaries.append(each.summary(graders=graders).to_dict())
        except (StateError, AccessError) as error:
            withheld.append(str(error))
    figures = [accuracy.by_level, errors.outcomes] if with_outcomes else [accuracy.by_level]
    charts = [chart for figure in figures if summaries for chart in figure(summaries)]
    return gathering.Report(summaries, [chart for chart in charts if chart.panels]), withheld


def _runs(visit: Visit, **match: str) -> tuple[list[Record], str]:
    """One page of the runs that the viewer may see, and the next page's token."""
    request = ListEvaluationsRequest(
        page_size=_RUNS_A_PAGE, page_token=visit.query.get("after", ""), **match
    )
    try:
        response = visit.viewer.call("ListEvaluations", request)
    except AccessError:
        return [], ""
    return list(map(Record, response.evaluations)), response.next_page_token
