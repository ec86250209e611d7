"""Verdicts under other graders than an evaluation's own."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    case,
    exists,
    func,
    literal,
    select,
    true,
    tuple_,
)

from unseen.evidence.records import Graders
from unseen.store import bulk, evaluations
from unseen.store.attempts import Slot
from unseen.store.evaluations import Evaluation
from unseen.store.schema import GRADED, attempts, graders_text, masked, verdicts

_SLOT = (attempts.c.item, attempts.c.sample)
_KEY = ("evaluation", "graders", "item", "sample", "is_first")
_OF_ITS_ATTEMPT = (
    (verdicts.c.evaluation == attempts.c.evaluation)
    & (verdicts.c.item == attempts.c.item)
    & (verdicts.c.sample == attempts.c.sample)
)
# Beside an outer join, in which an attempt that is an error finds no other verdict.
_REGRADED = {
    column.name: case((verdicts.c.outcome.is_(None), column), else_=verdicts.c[column.name])
    if column.name in GRADED
    else column
    for column in attempts.c
}


def ungraded(
    connection: Connection,
    evaluation: Evaluation,
    graders: Graders,
    after: Slot,
    limit: int,
    byte_limit: int,
) -> Sequence[Any]:
    """(item, sample, payload) of the next replies with no verdict of these graders."""
    lacking = ~exists().where(_under(graders))
    query = select(*_SLOT).where(_replies(evaluation), tuple_(*_SLOT) > after, lacking)
    query = query.order_by(*_SLOT)
    sizes = connection.scalars(
        query.with_only_columns(func.length(attempts.c.payload)).limit(limit)
    )
    fitting = sum(total <= byte_limit for total in accumulate(sizes))
    return connection.execute(query.add_columns(attempts.c.payload).limit(fitting or 1)).all()


def any_under(connection: Connection, evaluation: Evaluation, graders: Graders) -> bool:
    match = {"evaluation": evaluation.number, "graders": graders_text(graders)}
    return connection.scalar(select(verdicts.c.item).filter_by(**match).limit(1)) is not None


def add(
    connection: Connection,
    evaluation: Evaluation,
    graders: Graders,
    rows: Mapping[Slot, Mapping[str, Any]],
) -> None:
    """One that a racing replica has added raises Conflict."""
    start = (evaluation.number, graders_text(graders))
    values = [(*start, *slot, False, *map(row.get, GRADED)) for slot, row in rows.items()]
    bulk.insert(connection, verdicts, (*_KEY, *GRADED), values)


def columns(
    connection: Connection,
    evaluation: Evaluation,
    graders: Graders,
    names: Iterable[str],
    masks: Mapping[str, object],
) -> Sequence[Any]:
    """What `attempts.columns` gives, but under these graders."""
    query = _regraded(evaluation, graders, masked(_REGRADED, names, masks))
    return bulk.tuples(connection, query.order_by(*_SLOT))


def adopt(connection: Connection, evaluation: Evaluation, graders: Graders) -> None:
    """Make these graders' verdicts the evaluation's own, and keep each attempt's first."""
    before, its = graders_text(evaluation.graders), verdicts.c.evaluation == evaluation.number
    # A replica that was slower with the last change may have left some.
    connection.execute(verdicts.delete().where(its, verdicts.c.graders == before))
    kept = exists().where(_OF_ITS_ATTEMPT, verdicts.c.is_first)
    key = (attempts.c.evaluation, literal(before), *_SLOT, true())
    own = select(*key, *(attempts.c[name] for name in GRADED)).where(_replies(evaluation), ~kept)
    connection.execute(verdicts.insert().from_select((*_KEY, *GRADED), own))
    change = attempts.update().where(_replies(evaluation), _under(graders))
    connection.execute(change.values({name: verdicts.c[name] for name in GRADED}))
    connection.execute(verdicts.delete().where(its, verdicts.c.graders == graders_text(graders)))
    first = evaluation.first_graded_by or (before if evaluation.attempt_count else None)
    evaluations.update(
        connection, evaluation, graded_by=graders_text(graders), first_graded_by=first
    )


def copy_attempts(connection: Connection, source: Evaluation, target: Evaluation) -> None:
    """Give `target` the attempts of `source`, with the verdicts of its own graders."""
    values = _REGRADED | {"evaluation": literal(target.number)}
    rows = _regraded(source, target.graders, values.values())
    connection.execute(attempts.insert().from_select(list(values), rows))


def first_gradings(
    connection: Connection, evaluation: Evaluation, slots: Sequence[Slot]
) -> dict[Slot, bytes]:
    slot = (verdicts.c.item, verdicts.c.sample)
    query = select(*slot, verdicts.c.grading).filter_by(evaluation=evaluation.number, is_first=True)
    among = (verdicts.c.item.between(slots[0][0], slots[-1][0]), tuple_(*slot).in_(slots))
    return {(row[0], row[1]): row[2] for row in connection.execute(query.where(*among))}


def _regraded(evaluation: Evaluation, graders: Graders, columns: Iterable[Any]) -> Select[Any]:
    joined = attempts.outerjoin(verdicts, _under(graders))
    return select(*columns).select_from(joined).where(attempts.c.evaluation == evaluation.number)


def _replies(evaluation: Evaluation) -> ColumnElement[bool]:
    return (attempts.c.evaluation == evaluation.number) & (attempts.c.outcome != "error")


def _under(graders: Graders) -> ColumnElement[bool]:
    return _OF_ITS_ATTEMPT & (verdicts.c.graders == graders_text(graders))
