"""GetSeason: the standings across shared sets, from the entries that each set's board ranks."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from google.protobuf.struct_pb2 import ListValue

from unseen.evaluations import closing, leaderboard, lifecycle, pagination, stats_input
from unseen.evidence import limits, standings
from unseen.evidence.limits import LIMITS
from unseen.evidence.records import Graders
from unseen.stats import season
from unseen.store import item_sets as stored_sets
from unseen.store.evaluations import Evaluation
from unseen.store.item_sets import ItemSet
from unseen.supply import item_sets
from unseen.supply.context import Call
from unseen.v1 import season_pb2 as pb
from unseen.v1.results_pb2 import Division


class _Model(NamedTuple):
    entrant: str
    model: str
    label: str
    operator_run: bool
    simulated: bool


class _Entry(NamedTuple):
    evaluation: Evaluation
    cells: season.Cells


def get_season(call: Call, request: pb.GetSeasonRequest) -> pb.Season:
    limits.at_most("a season", len(request.item_set_ids), LIMITS.page_size, "item sets")
    found = [lifecycle.find_shared_set(call, each) for each in set(request.item_set_ids)]
    if not found:
        with call.database.read() as connection:
            found = stored_sets.shared_page(connection, pagination.NEWEST, LIMITS.page_size)
    by_number = {each.number: closing.with_closing(call, each) for each in found}
    sets = [by_number[number] for number in sorted(by_number)]
    key = request.include_unverified, [leaderboard.board_state(call, each) for each in sets]
    return call.cache.get(pb.Season, key, lambda: _season(call, sets, request.include_unverified))


def _season(call: Call, sets: Sequence[ItemSet], include_unverified: bool) -> pb.Season:
    fields = (leaderboard.field(call, item_set) for item_set in sets)
    ranked = [
        (each, field.graders)
        for field in fields
        for each in field.scored
        if include_unverified or not each.owner
    ]

    def rank() -> pb.Season:
        entries = ((each.method, _Entry(each, _cells(call, each, by))) for each, by in ranked)
        found = pb.Season()
        for division, rivals in standings.by_division(entries):
            found.groups.extend(_groups(Division(**division), rivals))
        return found

    # A run that is under way changes its set's state with every batch, but no standing.
    response = call.cache.get(pb.Season, [(each.id, by) for each, by in ranked], rank)
    response.item_sets.extend(map(item_sets.message, sets))
    return response


def _cells(call: Call, evaluation: Evaluation, graders: Graders) -> season.Cells:
    call.check_wanted()

    def read() -> ListValue:
        pairs = ListValue()
        for cell in season.cells_of(stats_input.read(call, evaluation, graders)):
            pairs.add_list().extend(cell)
        return pairs

    kept = call.cache.get(ListValue, ("cells", evaluation.id, graders), read)
    pairs = (pair.list_value.values for pair in kept.values)
    return [(accuracy.number_value, n.number_value) for accuracy, n in pairs]


def _groups(division: Division, rivals: Sequence[_Entry]) -> Iterator[pb.SeasonGroup]:
    numbers: dict[_Model, int] = {}
    entries: dict[tuple[int, int], _Entry] = {}
    for entry in rivals:
        run = entry.evaluation
        model = _Model(run.entrant, run.model, run.label, not run.owner, run.simulated)
        entries[numbers.setdefault(model, len(numbers)), run.item_set.number] = entry
    models = list(numbers)
    ids = {each.evaluation.item_set.number: each.evaluation.item_set.id for each in rivals}
    for group in season.rank({key: entry.cells for key, entry in entries.items()}):
        message = pb.SeasonGroup(division=division, item_set_ids=[ids[at] for at in group.sets])
        for standing in group.standings:
            row = message.standings.add(**standing._asdict() | models[standing.model]._asdict())
            for at in group.sets:
                if played := entries.get((standing.model, at)):
                    row.played.add(
                        item_set_id=ids[at],
                        evaluation_id=played.evaluation.id,
                        accuracy=fmean(accuracy for accuracy, _ in played.cells),
                    )
        yield message
