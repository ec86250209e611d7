import json

import pytest

from tests.support.postgres import connected
from tests.support.service import (
    WRONG,
    cli,
    enter,
    hanoi,
    play,
    refused,
    shared_set,
    solution,
    standings,
)
from tests.support.upgrades import ONLY_LATER, dump, later_grader
from unseen.client import ServiceError
from unseen.evaluations import regrading

REASON = "<b>A solver</b> answered"


def test_a_voided_entry_leaves_the_ranking_and_stays_on_the_record(service, operator, tmp_path):
    item_set = shared_set(operator)
    cheat, _ = enter(operator, item_set, 4, "cheat"), enter(operator, item_set, 2, "honest")
    assert len(operator.leaderboard(item_set).boards[0].ranking.entries) == 2
    assert len(operator.season().groups[0].standings) == 2
    for _ in range(2):
        cli("void", cheat.id, "--reason", f" {REASON}\r\n", "--db", service.db)

    board = operator.leaderboard(item_set)
    assert [entry.model for entry in board.boards[0].ranking.entries] == ["honest"]
    assert [row.model for row in operator.season().groups[0].standings] == ["honest"]
    voided = board.entries[0]
    assert (voided.standing, voided.void_reason, voided.receipt) == (
        "voided",
        REASON,
        cheat.receipt,
    )
    assert REASON in cli("leaderboard", item_set.id, "--db", service.db).output
    with refused("FAILED_PRECONDITION", "VOIDED", "solver"):
        operator.void(cheat, "another reason")

    operator.retire_item_set(item_set)
    for run in (cheat, operator.regrade(cheat)):
        run.export(tmp_path / "run.jsonl")
        assert REASON in cli("audit", tmp_path / "run.jsonl", "--receipt", run.receipt).output


@pytest.mark.parametrize("reason", ["", " \n", "a\0b", "x" * 1001])
def test_a_void_needs_a_reason(client, reason):
    run = hanoi(client)
    with pytest.raises(ServiceError, match="reason"):
        client.void(run, reason)
    assert client.get_evaluation(run).void_reason is None


def test_only_an_operator_s_voided_run_frees_its_label(service, operator):
    item_set, alice = shared_set(operator, max_labels=1), service.entrant("alice")
    for client in (alice, operator):
        operator.void(enter(client, item_set, 4, entrant="alice"), "spoilt")
        enter(client, item_set, 4, entrant="alice")
    assert standings(operator, item_set) == ["voided", "superseded", "voided", "ranked"]


def test_an_entrant_s_own_run_never_keeps_the_operator_s_off(service, operator):
    item_set = shared_set(operator, max_labels=1)
    enter(service.entrant("alice"), item_set, 4, label="v1")
    first, _ = (enter(operator, item_set, 1, entrant="alice", label="v1") for _ in range(2))
    assert standings(operator, item_set) == ["unverified", "ranked", "superseded"]
    with refused("RESOURCE_EXHAUSTED", "TOO_MANY_LABELS"):
        operator.create_evaluation("m", item_set=item_set, entrant="alice", label="v2")
    # As the first release marked it.
    with connected(service.db) as connection:
        connection.exec_driver_sql(
            f"UPDATE evaluations SET superseded = true WHERE id = '{first.id}'"
        )
    assert standings(operator, item_set) == ["unverified", "ranked", "superseded"]


def test_a_run_on_a_retired_set_is_allowed_but_not_listed(service, operator):
    item_set, alice = shared_set(operator, operator_only=True), service.entrant("alice")
    enter(operator, item_set, 1)
    operator.retire_item_set(item_set)
    before = operator.leaderboard(item_set)
    late = enter(alice, item_set, 4)
    alice.regrade(late)
    assert late.summary().overall.value == 1
    assert operator.leaderboard(item_set) == before


@pytest.mark.parametrize("role", ["entrant", "reader"])
def test_one_who_may_only_read_gets_no_item_before_retirement(service, operator, role, tmp_path):
    item_set = shared_set(operator, operator_only=True)
    guest, practice = service.entrant("alice", role=role), hanoi(service.entrant("bob"))
    official = operator.create_evaluation("m", item_set=item_set, entrant="alice")
    if role == "entrant":
        assert not list(guest.list_evaluations())
        assert "alice" in cli("share", official.id, "--db", service.db).output
    (run,) = guest.list_evaluations()
    assert guest.get_evaluation(run.id[:9]).id == official.id
    with refused("NOT_FOUND", "NOT_FOUND"):
        guest.get_evaluation(practice.id[:9])
    for change in (
        run.finalize,
        lambda: run.submit(f"{item_set.id}.0", 0, WRONG),
        lambda: guest.create_evaluation("m", same_items_as=run),
    ):
        with refused("PERMISSION_DENIED", "READ_ONLY"):
            change()
    with refused("FAILED_PRECONDITION", "SEALED"):
        run.summary()
    play(official, 3)
    assert run.summary().overall.value == 0.75
    for listing in (run.items, run.attempts):
        with refused("FAILED_PRECONDITION", "SEALED"):
            list(listing())
    with refused("FAILED_PRECONDITION", "NOT_RETIRED"):
        run.export(tmp_path / "run.jsonl")
    operator.retire_item_set(item_set)
    assert sum(each.grading.verdict.solved for each in run.attempts()) == 3
    assert len(list(run.items())) == 4


def test_a_regraded_copy_is_shared_only_when_an_operator_says_so(service, operator):
    run, alice = play(hanoi(operator), right=1), service.entrant("alice")
    operator.share(run, entrant="alice")
    copy = operator.regrade(run)
    operator.share(run, revoke=True)
    assert list(alice.list_evaluations()) == []
    operator.share(copy, entrant="alice")
    assert [each.id for each in alice.list_evaluations()] == [copy.id]


def test_a_run_that_is_voided_while_it_is_regraded_has_a_voided_copy(operator, monkeypatch):
    run = play(hanoi(operator), right=1)
    monkeypatch.setattr(regrading, "prepare", lambda *_: operator.void(run, REASON))
    assert operator.regrade(run).void_reason == REASON


def test_a_shared_run_can_t_be_probed_and_can_be_taken_back(service, operator):
    item_set, alice = shared_set(operator), service.entrant("alice")
    official, probe = enter(operator, item_set, 2), enter(alice, item_set, 1)
    operator.share(official, entrant="alice")
    with refused("FAILED_PRECONDITION", "SEALED"):
        alice.compare(probe, official)
    with refused("NOT_FOUND", "NOT_FOUND"):
        service.entrant("bob").get_evaluation(official)
    with refused("INVALID_ARGUMENT", "BAD_INPUT", "own"):
        operator.share(probe, entrant="bob")
    operator.share(official, revoke=True)
    with refused("NOT_FOUND", "NOT_FOUND"):
        alice.get_evaluation(official)


def test_deleting_replies_keeps_scores_and_hashes_and_confirms_nothing(service, operator, tmp_path):
    item_set, path = shared_set(operator), tmp_path / "bundle.jsonl"
    run = operator.create_evaluation("m", item_set=item_set)
    for at, item in enumerate(run.items()):
        reply = ONLY_LATER * (at > 0) + solution(item)
        run.submit(item.id, 0, reply, thinking=f"private musing {solution(item)}")
    run.finalize()
    with refused("FAILED_PRECONDITION", "NOT_RETIRED", "grader"):
        operator.delete_replies(run)
    with later_grader():
        closing = operator.retire_item_set(item_set).closing
        assert "private musing" in str(dump(service.db))
        kept = cli("delete-replies", "--older-than", 1, "--yes", "--db", service.db)
        assert "0 evaluations" in kept.output
        cli("delete-replies", item_set.id, "--yes", "--db", service.db)
    assert "private musing" not in str(dump(service.db))

    with later_grader(by=2):
        (entry,) = operator.leaderboard(item_set).entries
        assert (entry.accuracy, entry.receipt, entry.replies_deleted) == (1, run.receipt, True)
        assert run.summary().overall.value == 0.25
        assert operator.season().groups[0].standings[0].accuracy == 1
        assert "were deleted" in cli("regrade", run.id, "--db", service.db, status=1).output
    for name, held in ((run.id, ["--receipt", run.receipt]), (item_set.id, ["--closing", closing])):
        assert "were deleted" in cli("export", name, "-o", path, "--db", service.db).output
        said = cli("audit", path, *held, status=4).output
        assert said.startswith("Not confirmed")
        assert "replies are gone" in said


def test_a_season_carries_on_when_its_items_rotate(service, operator, tmp_path):
    easy, hard, apart = (shared_set(operator, items=40, title=f"R{n}") for n in (1, 2, 3))
    for item_set, model, right in [
        (easy, "weak", 28),
        (easy, "bridge", 36),
        (hard, "bridge", 8),
        (hard, "strong", 24),
        (apart, "loner", 40),
    ]:
        enter(operator, item_set, right, model)
    enter(service.entrant("alice"), easy, 40, "solver")
    linked, alone = json.loads(cli("season", "--json", "--db", service.db).stdout)["groups"]
    assert [row["model"] for row in linked["standings"]] == ["strong", "bridge", "weak"]
    strong, bridge, _ = linked["standings"]
    assert bridge["accuracy"] == 0.55
    assert [(p["item_set_id"], p["accuracy"]) for p in strong["played"]] == [(hard.id, 0.6)]
    assert alone["item_set_ids"] == [apart.id]
    assert "can't be compared" in cli("season", "--db", service.db).output
    (wider,) = operator.season([easy], include_unverified=True).groups
    assert [row.model for row in wider.standings] == ["solver", "bridge", "weak"]

    operator.void(enter(operator, hard, 40, "cheat"), REASON)
    cli("report", hard.id, "-o", tmp_path / "page.html", "--db", service.db)
    page = (tmp_path / "page.html").read_text()
    assert all(words in page for words in ["Across sets", "weak", "&lt;b&gt;A solver"])
    assert REASON not in page
