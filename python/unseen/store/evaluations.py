"""Evaluations, and the record of who fetched their items."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from unseen.evidence.records import EvaluationRecord, Graders, Method, Void, iso_time, pick
from unseen.store import bulk
from unseen.store.item_sets import ItemSet
from unseen.store.schema import attempts, evaluations, fetches, item_sets, items, verdicts


class Evaluation(NamedTuple):
    number: int
    id: str
    owner: str
    request_key: str | None
    request_digest: str | None
    item_set: ItemSet
    owns_set: bool
    """The set was made for it, and retires with it."""
    entrant: str
    model: str
    label: str
    entry: str
    """What it competes as: its label, or without one its model and method."""
    superseded: bool
    reused: bool
    simulated: bool
    sealed: bool
    samples: int
    method: Method
    settings: str
    slot_count: int
    attempt_count: int
    error_count: int
    skipped_cells: list[int]
    receipt: str | None
    create_time: int
    deadline: int | None
    finalize_time: int | None
    graded_by: str | None
    """`graders` as text. Null in format 1: those that its set committed to."""
    first_graded_by: str | None = None
    """The same for its first verdicts, if it was regraded while open."""
    statistics_version: int | None = None
    """Fixed by finalising. Null while it is open, and where format 1 finalised it."""
    regraded_from: str | None = None
    staged: bool | None = None
    """True for an import that isn't listed, as it is not finalised yet. Otherwise null."""
    void_reason: str | None = None
    void_time: int | None = None
    amendment: int | None = None
    """For an entry that was voided after retirement, its place among those, from 1."""
    replies_delete_time: int | None = None
    shared_with: str | None = None

    @property
    def listed(self) -> bool:
        """It is an entry on a leaderboard. `LISTED` says the same in SQL."""
        return self.item_set.shared and not self.reused and self.regraded_from is None

    @property
    def void(self) -> Void | None:
        if self.void_reason is None:
            return None
        return Void(evaluation=self.id, reason=self.void_reason, time=str(iso_time(self.void_time)))

    @property
    def graders(self) -> Graders:
        return json.loads(self.graded_by) if self.graded_by else self.item_set.committed_graders

    def record(self) -> EvaluationRecord:
        return pick(
            EvaluationRecord,
            self._asdict(),
            # The receipts of format 1 were given without them.
            graders=self.graders if self.statistics_version else None,
            commitment=self.item_set.commitment,
            rounds=self.item_set.rounds,
            operator_run=not self.owner,
            settings=json.loads(self.settings or "{}"),
            create_time=iso_time(self.create_time),
            finalize_time=iso_time(self.finalize_time),
        )


LISTED = item_sets.c.shared & ~evaluations.c.reused & evaluations.c.regraded_from.is_(None)

_WITH_SET = select(evaluations, item_sets).join_from(evaluations, item_sets)
_BY_ID = bulk.Prepared(_WITH_SET.where(evaluations.c.id == bindparam("id")))
_THIS = evaluations.c.number == bindparam("this")
_LOCK = select(evaluations.c.finalize_time).where(_THIS).with_for_update()
_COUNT = bulk.Prepared(
    evaluations.update()
    .where(_THIS, evaluations.c.finalize_time.is_(None))
    .where(func.coalesce(evaluations.c.graded_by, "") == bindparam("graders"))
    .values(
        attempt_count=evaluations.c.attempt_count + bindparam("attempts"),
        error_count=evaluations.c.error_count + bindparam("errors"),
    )
    .returning(evaluations.c.number)
)


def _read(row: Any) -> Evaluation:
    width = len(Evaluation._fields)
    return Evaluation(*row[:width])._replace(item_set=ItemSet(*row[width:]))


def add(connection: Connection, evaluation: Evaluation) -> Evaluation:
    """Returns the evaluation with its number."""
    values = evaluation._asdict() | {"item_set": evaluation.item_set.number}
    del values["number"]
    added = connection.execute(evaluations.insert().returning(evaluations.c.number), values)
    return evaluation._replace(number=added.scalar_one())


def by_id(connection: Connection, evaluation_id: str) -> Evaluation | None:
    row = _BY_ID.row(connection, id=evaluation_id)
    return _read(row) if row else None


def readable_by(entrant: str) -> ColumnElement[bool]:
    return (evaluations.c.owner == entrant) | (evaluations.c.shared_with == entrant)


def matching(
    connection: Connection,
    *conditions: ColumnElement[bool],
    before: int | None = None,
    limit: int | None = None,
    **match: object,
) -> list[Evaluation]:
    """Those whose columns have these values, newest first."""
    query = _WITH_SET.where(*(evaluations.c[name] == value for name, value in match.items()))
    query = query.where(*conditions)
    if before is not None:
        query = query.where(evaluations.c.number < before)
    rows = connection.execute(query.order_by(evaluations.c.number.desc()).limit(limit))
    return [_read(row) for row in rows]


def state(connection: Connection, item_set: ItemSet, time: int) -> list[tuple[Any, ...]]:
    """The raw rows of the set's evaluations, each with whether its deadline has passed."""
    # The settings are long, and never change.
    columns = (column for column in evaluations.c if column is not evaluations.c.settings)
    query = select(*columns, evaluations.c.deadline <= time).filter_by(item_set=item_set.number)
    return bulk.tuples(connection, query.order_by(evaluations.c.number))


def entries(connection: Connection, new: Evaluation) -> Sequence[str]:
    """The `entry` of each evaluation that holds one of the labels open to this one.

    An entrant's own runs and those that operators make for them are counted apart. Voiding frees
    only a label of the second kind: an operator may redo a spoilt run, and a cheat gains nothing.
    """
    alike = {"item_set": new.item_set.number, "entrant": new.entrant, "owner": new.owner}
    query = select(evaluations.c.entry).filter_by(**alike, regraded_from=None)
    if not new.owner:
        query = query.filter_by(void_reason=None)
    return connection.execute(query).scalars().all()


def lost_replies(connection: Connection, evaluation: Evaluation) -> bool:
    """Whether their deletion has begun since the evaluation was read."""
    query = select(evaluations.c.replies_delete_time).filter_by(number=evaluation.number)
    return bool(connection.execute(query).scalar_one() != evaluation.replies_delete_time)


def lock_if_open(connection: Connection, evaluation: Evaluation) -> bool:
    """If true, nobody else can finalise it or write its attempts during this transaction."""
    return connection.execute(_LOCK, {"this": evaluation.number}).scalar_one() is None


def has_same_graders(connection: Connection, evaluation: Evaluation) -> bool:
    """False if it was regraded since it was read."""
    query = select(evaluations.c.graded_by).filter_by(number=evaluation.number)
    return bool(connection.execute(query).scalar_one() == evaluation.graded_by)


def count(connection: Connection, evaluation: Evaluation, attempts: int, errors: int) -> bool:
    """Add to its counts if it is open under the same graders, which this returns and locks."""
    this, graders = evaluation.number, evaluation.graded_by or ""
    counted = _COUNT.row(connection, this=this, graders=graders, attempts=attempts, errors=errors)
    return counted is not None


def update(connection: Connection, evaluation: Evaluation, **values: object) -> None:
    connection.execute(evaluations.update().filter_by(number=evaluation.number).values(**values))


def finalize_all(
    connection: Connection, item_set: ItemSet, time: int, statistics_version: int
) -> None:
    """Close the set's open evaluations at `time`, or at their deadlines if those came first."""
    change = evaluations.update().filter_by(item_set=item_set.number, finalize_time=None)
    change = change.values(statistics_version=statistics_version)
    deadline = evaluations.c.deadline
    connection.execute(change.where(deadline < time).values(finalize_time=deadline))
    connection.execute(change.values(finalize_time=time))


def delete_abandoned(connection: Connection, before: int) -> None:
    """Remove staged imports from before this time, unless another evaluation uses their set."""
    for staged in matching(connection, staged=True):
        if staged.create_time >= before:
            continue
        its_set = staged.item_set.number
        connection.execute(select(item_sets.c.id).filter_by(number=its_set).with_for_update())
        if [each.staged for each in matching(connection, item_set=its_set)] != [True]:
            continue
        lock_if_open(connection, staged)
        for table in (attempts, verdicts, fetches):
            connection.execute(table.delete().filter_by(evaluation=staged.number))
        connection.execute(evaluations.delete().filter_by(number=staged.number))
        connection.execute(items.delete().filter_by(item_set=its_set))
        connection.execute(item_sets.delete().filter_by(number=its_set))


def record_fetch(
    connection: Connection, evaluation: Evaluation, key_id: str, entrant: str, time: int, items: int
) -> None:
    # The lock keeps two first fetches from both inserting.
    lock_if_open(connection, evaluation)
    this = {"evaluation": evaluation.number, "key_id": key_id}
    change = fetches.update().filter_by(**this)
    changed = connection.execute(change.values(last_time=time, served=fetches.c.served + items))
    if not changed.rowcount:
        first = {"entrant": entrant, "first_time": time, "last_time": time, "served": items}
        connection.execute(fetches.insert(), this | first)


def fetch_page(connection: Connection, item_set: ItemSet, after: int, limit: int) -> Sequence[Any]:
    query = (
        select(fetches, evaluations.c.id.label("evaluation_id"))
        .join_from(fetches, evaluations)
        .where(evaluations.c.item_set == item_set.number, fetches.c.number > after)
    )
    return connection.execute(query.order_by(fetches.c.number).limit(limit)).all()
