import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.service import (
    WRONG,
    cli,
    enter,
    fingerprints,
    hanoi,
    refused,
    shared_set,
    solution,
    standings,
)


@pytest.fixture
def item_set(operator):
    return shared_set(operator, items=40)


def test_ranks_tie_where_the_data_can_t_tell(operator, item_set):
    runs = [enter(operator, item_set, right, f"m{right}") for right in (10, 36, 35)]
    assert fingerprints(runs[0]) == fingerprints(runs[1])
    (board,) = operator.leaderboard(item_set).boards
    ranked = [(entry.model, entry.rank, entry.accuracy) for entry in board.ranking.entries]
    assert ranked == [("m36", 1, 0.9), ("m35", 1, 0.875), ("m10", 3, 0.25)]
    assert operator.compare(runs[1], runs[0]).overall.leader == "first"


def test_self_reported_runs_are_listed_but_not_ranked(service, item_set):
    alice = service.entrant("alice")
    enter(alice, item_set, 40, "solver")
    enter(service.operator, item_set, 20, "honest", entrant="bob")
    board = alice.leaderboard(item_set)
    assert [(e.entrant, e.standing, e.accuracy) for e in board.entries] == [
        ("alice", "unverified", 1.0),
        ("bob", "ranked", 0.5),
    ]
    assert [entry.model for entry in board.boards[0].ranking.entries] == ["honest"]
    wider = alice.leaderboard(item_set, include_unverified=True)
    assert [entry.model for entry in wider.boards[0].ranking.entries] == ["solver", "honest"]


def test_the_first_start_counts_even_if_it_is_abandoned(operator, item_set, clock):
    abandoned = operator.create_evaluation("m", item_set=item_set, label="v1")
    first = next(iter(abandoned.items()))
    abandoned.submit(first.id, 0, solution(first))
    enter(operator, item_set, 40, "renamed", label="v1", method={"track": "tools"})
    assert standings(operator, item_set) == ["open", "superseded"]
    assert not operator.leaderboard(item_set).boards
    clock.days = 7.01
    entry = operator.leaderboard(item_set).entries[0]
    assert (entry.standing, entry.accuracy, entry.missing) == ("ranked", 0.025, 39)


def test_a_second_run_is_warned_of_and_still_gets_its_receipt(service, item_set):
    token = service.operator.create_key("alice").token
    flags = ["--server", service.address, "--token", token, "--item-set", item_set.id]
    first, second = (cli("eval", *flags, "--model", "simulated:0").output for _ in range(2))
    assert "100%" in first
    assert "won't count" not in first
    assert all(words in second for words in ["won't count", "is retired", "receipt"])
    assert "100%" not in second


def test_labels_are_capped_for_the_entrant_not_the_key(service):
    item_set = shared_set(service.operator, max_labels=2)
    one, another = service.entrant("alice"), service.entrant("alice")
    one.create_evaluation("m", item_set=item_set, label="a")
    another.create_evaluation("m", item_set=item_set)
    for client, options in (
        (one, {"label": "c"}),
        (another, {}),
    ):
        with refused("RESOURCE_EXHAUSTED", "TOO_MANY_LABELS", "all 2 labels"):
            client.create_evaluation("renamed", item_set=item_set, **options)
    for _ in range(18):
        one.create_evaluation("m", item_set=item_set, label="a")
    with refused("RESOURCE_EXHAUSTED", "TOO_MANY_LABELS", "20 evaluations"):
        one.create_evaluation("m", item_set=item_set, label="a")
    service.entrant("bob").create_evaluation("m", item_set=item_set, label="a")


def test_tracks_and_strategies_are_never_mixed(operator):
    item_set = shared_set(operator)
    methods = [
        {},
        {"track": "tools"},
        {"strategy": "cot"},
        {"assisted": True},
        {"prompt_style": "algorithm"},
    ]
    for method in methods:
        enter(operator, item_set, 2, method=method)
    boards = operator.leaderboard(item_set).boards
    assert [len(board.ranking.entries) for board in boards] == [1] * len(methods)


def test_a_run_that_skips_levels_is_never_ranked(operator):
    item_set = shared_set(operator, levels=[5, 6])
    operator.create_evaluation("a", item_set=item_set).finalize(skipped_cells=[1])
    enter(operator, item_set, 8, "b", method={"stop_after_collapse": True})
    assert standings(operator, item_set) == ["partial", "partial"]
    assert not operator.leaderboard(item_set, include_unverified=True).boards


def test_retirement_closes_what_is_open_and_marks_what_follows(operator, item_set):
    early = operator.create_evaluation("early", item_set=item_set)
    item = next(iter(early.items()))
    retired = operator.retire_item_set(item_set)
    assert retired.commitment == item_set.commitment
    assert operator.retire_item_set(item_set) == retired
    with refused("FAILED_PRECONDITION", "FINALIZED"):
        early.submit(item.id, 0, solution(item))
    late = enter(operator, item_set, 40, "late")
    assert (late.reused, late.sealed) == (True, False)
    assert standings(operator, item_set) == ["ranked"]


def test_an_expired_set_takes_nothing_more_and_keeps_its_seed(operator, clock):
    item_set = shared_set(operator, expire_time=datetime.now(UTC) + timedelta(days=1))
    run = operator.create_evaluation("m", item_set=item_set, time_limit_seconds=10**9)
    item = next(iter(run.items()))
    assert run.deadline == item_set.expire_time
    clock.days = 1.01
    with refused("FAILED_PRECONDITION", "SET_EXPIRED"):
        operator.create_evaluation("late", item_set=item_set)
    with refused("FAILED_PRECONDITION", "FINALIZED"):
        run.submit(item.id, 0, WRONG)
    assert operator.get_item_set(item_set).seed is None
    with refused("INVALID_ARGUMENT", "BAD_INPUT", "expire_time"):
        shared_set(operator, expire_time=datetime.now(UTC))


def test_fetches_are_recorded(service, item_set):
    made = service.operator.create_key("alice")
    run = service.client(made.token).create_evaluation("m", item_set=item_set)
    assert not list(service.operator.list_fetches(item_set))
    assert fingerprints(run) == fingerprints(run)
    (fetch,) = service.operator.list_fetches(item_set)
    assert (fetch.entrant, fetch.key_id, fetch.evaluation_id) == ("alice", made.key.id, run.id)
    assert (fetch.to_dict()["items"], fetch.first_time < fetch.last_time) == (80, True)


def test_an_operator_only_set_shows_entrants_no_item(service):
    item_set, alice = shared_set(service.operator, operator_only=True), service.entrant("alice")
    on_her_behalf = enter(service.operator, item_set, 1, entrant="alice")
    with refused("PERMISSION_DENIED", "OPERATOR_ONLY"):
        alice.create_evaluation("m", item_set=item_set)
    with refused("NOT_FOUND", "NOT_FOUND"):
        alice.get_evaluation(on_her_behalf.id)
    assert standings(alice, item_set) == ["ranked"]


def test_an_evaluation_s_own_set_has_no_leaderboard_and_no_early_retirement(operator):
    own = hanoi(operator, sealed=True).item_set.id
    for call in (operator.leaderboard, operator.retire_item_set):
        with refused("FAILED_PRECONDITION", "NOT_SHARED"):
            call(own)
    assert not list(operator.list_item_sets())


def test_sets_are_managed_from_the_command_line(service):
    def sets(*arguments):
        return cli("sets", *arguments, "--db", service.db).output

    terms = ["--title", "[bold]Round", "--max-labels", 1, "--expires", "2999-01-01T01:00+01:00"]
    made = json.loads(sets("create", "--puzzle", "hanoi:4-5", "--items", 2, "--json", *terms))
    item_set = service.operator.get_item_set(made["id"])
    assert (item_set.item_count, item_set.max_labels, item_set.sealed) == (4, 1, True)
    assert item_set.expire_time == datetime(2999, 1, 1, tzinfo=UTC)
    enter(service.entrant("alice"), item_set, 1)
    assert "[bold]Round" in sets("list")
    assert "alice" in sets("fetches", item_set.id)
    assert "Seed" not in sets("show", item_set.id)
    assert sets("retire", item_set.id).count(service.operator.get_item_set(item_set).seed) == 1
