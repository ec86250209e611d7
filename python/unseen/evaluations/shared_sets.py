"""The calls on item sets."""

from collections.abc import Iterator

from unseen._types import InputError
from unseen.evaluations import closing, leaderboard, lifecycle, pagination
from unseen.evidence import limits
from unseen.evidence.limits import LIMITS
from unseen.stats.records import STATISTICS_VERSION
from unseen.store import evaluations, item_sets
from unseen.store.item_sets import ItemSet
from unseen.supply import new_items
from unseen.supply.context import SECOND, Call, RequestId, now, timestamp, until_no_conflict
from unseen.supply.item_sets import DEFAULT_TIME_LIMIT_SECONDS, describe, message, save
from unseen.v1 import item_set_pb2 as pb

_DEFAULT_LABELS = 3
_YEAR_10000 = 253_402_300_800


def create_item_set(call: Call, request: pb.CreateItemSetRequest) -> pb.ItemSet:
    request_id = RequestId.of(call.caller, request)
    samples = limits.number("samples", request.samples, 1, LIMITS.samples)
    sealed = request.sealed or not request.HasField("sealed")
    terms = {
        "shared": True,
        "request_key": request_id.key,
        "request_digest": request_id.digest,
        "title": limits.name("title", request.title),
        "max_labels": limits.number("max_labels", request.max_labels, _DEFAULT_LABELS),
        "operator_only": request.operator_only,
        "time_limit_seconds": limits.number(
            "time_limit_seconds", request.time_limit_seconds, DEFAULT_TIME_LIMIT_SECONDS
        ),
    }

    def create() -> ItemSet:
        with call.database.read() as connection:
            earlier = request_id.key and item_sets.find(connection, request_key=request_id.key)
        if earlier:
            request_id.confirm(earlier.request_digest)
            return earlier
        expire_time = _expiry(request)
        drawn = new_items.generate(call, request.spec, samples, shared=True)
        item_set = describe(call, drawn, samples, sealed, expire_time=expire_time, **terms)
        with call.database.write() as connection:
            return save(connection, call, item_set, drawn)

    return message(until_no_conflict(create))


def get_item_set(call: Call, request: pb.GetItemSetRequest) -> pb.ItemSet:
    return message(closing.with_closing(call, lifecycle.find_item_set(call, request.item_set_id)))


def list_item_sets(call: Call, request: pb.ListItemSetsRequest) -> pb.ListItemSetsResponse:
    (before,) = pagination.cursor(request, pagination.NEWEST)
    with call.database.read() as connection:
        found = item_sets.shared_page(connection, before, pagination.size(request) + 1)
    entries = ((each.number, message(closing.with_closing(call, each))) for each in found)
    page, token = pagination.fill(request, entries)
    return pb.ListItemSetsResponse(item_sets=page, next_page_token=token)


def retire_item_set(call: Call, request: pb.RetireItemSetRequest) -> pb.ItemSet:
    item_set = lifecycle.find_shared_set(call, request.item_set_id)
    if item_set.retire_time is not None:
        return message(closing.with_closing(call, item_set))
    graders = leaderboard.prepare_final(call, item_set)
    with call.database.write() as connection:
        locked = item_sets.find(connection, number=item_set.number, for_update=True)
        if locked and locked.retire_time is None:
            # In one transaction with the reveal, so that no attempt can follow the seed.
            time = now()
            evaluations.finalize_all(connection, item_set, time, STATISTICS_VERSION)
            item_sets.retire(connection, item_set, time, graders)
    return message(closing.with_closing(call, lifecycle.find_item_set(call, item_set.id)))


def list_fetches(call: Call, request: pb.ListFetchesRequest) -> pb.ListFetchesResponse:
    item_set = lifecycle.find_item_set(call, request.item_set_id)
    (after,) = pagination.cursor(request, 0)
    with call.database.read() as connection:
        rows = evaluations.fetch_page(connection, item_set, after, pagination.size(request) + 1)

    def fetches() -> Iterator[tuple[int, pb.Fetch]]:
        for row in rows:
            fetch = pb.Fetch(
                entrant=row.entrant,
                key_id=row.key_id,
                evaluation_id=row.evaluation_id,
                first_time=timestamp(row.first_time),
                last_time=timestamp(row.last_time),
                items=row.served,
            )
            yield row.number, fetch

    page, token = pagination.fill(request, fetches())
    return pb.ListFetchesResponse(fetches=page, next_page_token=token)


def _expiry(request: pb.CreateItemSetRequest) -> int | None:
    if not request.HasField("expire_time"):
        return None
    time = request.expire_time.seconds * SECOND + request.expire_time.nanos // 1000
    if not now() < time < _YEAR_10000 * SECOND:
        raise InputError("expire_time must lie in the future, before the year 10000")
    return time
