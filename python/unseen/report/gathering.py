"""Gathers all that a report shows, through the service's calls."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from unseen import InputError
from unseen._results import Comparison, Json, Leaderboard, Place, Season, Summary
from unseen.client import Client, Evaluation, InvalidRequestError, NotFoundError, StateError
from unseen.client._ids import names_a_set
from unseen.probe.stored import ID_PREFIX, Membership
from unseen.report import (
    accuracy,
    attempts,
    figures,
    marks,
    probe,
    ranks,
    trees,
    wording,
)
from unseen.report.charts import Chart
from unseen.report.probe import ProbeReport
from unseen.report.table import Table, of_leaderboard
from unseen.report.table_files import as_csv, as_latex


@dataclass(frozen=True)
class Report:
    summaries: list[Summary]
    charts: list[Chart]
    comparisons: list[Comparison] = field(default_factory=list)
    evaluations: list[Json] = field(default_factory=list)
    failures: list[list[attempts.Failure] | None] = field(default_factory=list)
    searches: list[trees.SearchTrees] = field(default_factory=list)
    leaderboard: Leaderboard | None = None
    season: Season | None = None
    probe: ProbeReport | None = None
    table: Table | None = None

    def table_files(self) -> dict[str, str]:
        """The ranking as "csv" and as "tex"; empty for a page that has none."""
        if self.leaderboard:
            words, numbers = of_leaderboard(self.leaderboard)
        elif self.table:
            words, numbers = self.table.words(), self.table.numbers()
        else:
            return {}
        return {"csv": as_csv(numbers), "tex": as_latex(words)}


def gather(client: Client, ids: Sequence[str], failures: int, include_unverified: bool) -> Report:
    """`ids` name evaluations, or one shared set, or one probe. With none, take the latest run."""
    latest = ((Membership.of(run) or run).id for run in client.list_evaluations())
    if not (ids := ids or list(islice(latest, 1))):
        raise InputError("there is no evaluation to report on yet")
    if len(ids) == 1 and ids[0].startswith(ID_PREFIX):
        if (found := probe.gather(client, ids[0])) is None:
            raise InputError(f"there is no probe {ids[0]!r}")
        return Report([], found.charts, probe=found)
    if len(ids) > 1:
        return _of_evaluations(client, ids, failures)
    try:
        if names_a_set(client, ids[0]):
            return of_item_set(client, ids[0], include_unverified)
        return _of_evaluations(client, ids, failures)
    except NotFoundError:
        raise InputError(f"there is no evaluation or item set {ids[0]!r}") from None


def _of_evaluations(client: Client, ids: Sequence[str], failures: int) -> Report:
    """The first evaluation is compared with each other one that shares items with it."""
    runs = list({run.id: run for run in map(client.get_evaluation, ids)}.values())
    catalog, graders = client.catalog(), common_graders(client, runs)
    summaries = [run.summary(graders=graders).to_dict() for run in runs]
    member = next(filter(None, map(Membership.of, runs)), None)
    compare = _comparer(client)
    compared = list(filter(None, (compare(summaries[0], other) for other in summaries[1:])))
    groups = ranks.groups(summaries, compare, {p.name for p in catalog if not p.rankable})
    if len(runs) > figures.FEW:
        summaries = [row.summary for group in groups for row in group.rows]
        order = [summary["evaluation"] for summary in summaries]
        runs.sort(key=lambda run: order.index(run.id))
    return Report(
        summaries,
        figures.charts(summaries, compared, groups),
        compared,
        [run.to_dict() for run in runs],
        [attempts.failures(run, 0 if run.replies_delete_time else failures) for run in runs],
        [
            trees.of_evaluation(run, summary["search"])
            for run, summary in zip(runs, summaries, strict=True)
            if summary["search"] and not run.replies_delete_time
        ],
        probe=probe.gather(client, member.id) if member else None,
        table=Table(groups, wording.run_names(summaries)),
    )


def common_graders(client: Client, runs: Sequence[Evaluation]) -> dict[str, int] | None:
    """Today's grader versions, if the runs were scored by different ones. Otherwise None."""
    used = {pair for run in runs for pair in run.graders.items()}
    if len(used) == len(dict(used)):
        return None
    return {puzzle.name: puzzle.grader_version for puzzle in client.catalog()}


def _comparer(client: Client) -> ranks.Compare:
    @cache
    def by_id(first: str, second: str) -> Comparison | None:
        try:
            found: Comparison = client.compare(first, second).to_dict()
        except (InvalidRequestError, StateError):
            return None
        return found

    return lambda first, second: by_id(first["evaluation"], second["evaluation"])


def of_item_set(client: Client, item_set: str, include_unverified: bool) -> Report:
    """The page may be published while the set is live, so it holds no prompt and no reply."""
    leaderboard = client.leaderboard(item_set, include_unverified=include_unverified).to_dict()
    summaries, charts = [], []
    for number, board in enumerate(leaderboard["boards"], 1):
        leaders = board["ranking"]["entries"][: len(marks.COLORS)]
        best = list(_readable_summaries(client, leaders, leaderboard["graders"]))
        summaries += best
        for chart in accuracy.by_level(best) if best else ():
            title = f"{chart.title}: {wording.division(board['division'])}"
            charts.append(replace(chart, name=f"accuracy-{number}", title=title))
    across = None
    # Another set that this server can't score must not take this one's page down.
    with suppress(InvalidRequestError, StateError):
        across = client.season(include_unverified=include_unverified).to_dict()
    return Report(summaries, charts, leaderboard=leaderboard, season=across)


def _readable_summaries(
    client: Client, entries: Sequence[Place], graders: dict[str, int]
) -> Iterator[Summary]:
    for entry in entries:
        try:
            yield client.get_evaluation(entry["evaluation"]).summary(graders=graders).to_dict()
        except NotFoundError:
            # An entrant's key reads the board, but only its own summaries.
            continue
