"""The page of a run's attempts, with its filters."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from unseen._types import InputError
from unseen.client import AccessError, Record, StateError
from unseen.pages import rendering
from unseen.pages.visit import Visit
from unseen.report.attempts import Board, boards, start_board
from unseen.v1.attempt_pb2 import ListAttemptsRequest, ListAttemptsResponse

_ATTEMPTS_A_PAGE = 20


@dataclass(frozen=True)
class Row:
    graded: Record
    item: Record | None
    """None where the viewer may not have it."""
    boards: list[Board]


def page(visit: Visit) -> str:
    run = visit.client.get_evaluation(visit.id)
    frame = visit.frame_of(run)
    chosen = {name: visit.query.get(name, "") for name in ("puzzle", "level", "outcome")}
    if chosen["level"] and not (chosen["level"].isascii() and chosen["level"].isdigit()):
        raise InputError(f"level must be a number, not {chosen['level']!r}")
    cells = run.item_set.cells
    of_puzzle = {i: cell for i, cell in enumerate(cells) if chosen["puzzle"] in ("", cell.puzzle)}
    wanted = [i for i, cell in of_puzzle.items() if chosen["level"] in ("", str(cell.level))]
    request = ListAttemptsRequest(
        evaluation_id=run.id,
        cells=wanted if len(wanted) < len(cells) else (),
        outcome=chosen["outcome"],
        with_counts=True,
        page_size=_ATTEMPTS_A_PAGE,
        page_token=visit.query.get("after", ""),
    )
    found = visit.viewer.call("ListAttempts", request) if wanted else ListAttemptsResponse()

    @cache
    def item(item_id: str) -> Record | None:
        with suppress(AccessError, StateError):
            return next(run.items(item_id=item_id))
        return None

    markers = run.method.markers
    rows = [_row(Record(each), item(each.attempt.item_id), markers) for each in found.attempts]
    return rendering.render(
        "browse.html",
        frame,
        run=run.to_dict(),
        rows=rows,
        chosen=chosen,
        puzzles=list(dict.fromkeys(cell.puzzle for cell in cells)),
        levels=sorted({cell.level for cell in of_puzzle.values()}),
        total=found.total_size,
        counts=dict(found.outcome_counts),
        later=found.next_page_token,
        is_first=not request.page_token,
    )


def _row(graded: Record, item: Record | None, markers: list[str]) -> Row:
    if item is None:
        return Row(graded, None, [])
    # Where a plan ends tells its verdict, so while that is withheld only the start is drawn.
    ended = boards(item, graded, markers, also_solved=True) if graded.grading else []
    return Row(graded, item, ended or start_board(item))
