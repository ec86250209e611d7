"""Open runs, live sets and finalised scores, across a change of grader."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy

from tests.support import upgrades
from tests.support.postgres import connected
from tests.support.service import Service, cli, hanoi, play, refused, shared_set, solution
from tests.support.upgrades import ONLY_LATER, SAID, holds, later_grader
from unseen.evaluations import regrading, summaries
from unseen.evidence import grading
from unseen.stats import summary as summarizing


@pytest.fixture
def season(db, tmp_path, clock):
    """The first release's database, at a time when its open runs have not run out."""
    upgrades.restore(db, scratch=tmp_path / "scratch")
    upgrades.turn_back(clock, db)
    with Service(db) as service:
        service.sets = {each.title: each for each in service.operator.list_item_sets()}
        service.runs = {
            (run.item_set.title, run.label or run.model): run
            for run in service.operator.list_evaluations()
        }
        yield service


def scores(board):
    return {entry.model: entry.accuracy for entry in board.entries if entry.accuracy is not None}


def answer_for_later(run, positions=slice(None)):
    items = list(run.items())[positions]
    return run.submit_many((item.id, 0, ONLY_LATER + solution(item)) for item in items)


def test_what_the_first_release_said_still_holds(season):
    for _ in range(2):
        for name, said in SAID.items():
            run = season.operator.get_evaluation(name)
            assert (run.item_set.commitment, run.receipt) == (said["commitment"], said["receipt"])
            if said["receipt"]:
                assert holds(run.summary().to_dict(), said["summary"]), name
                assert run.summary().statistics_version == 1
        season.operator.leaderboard(season.sets["Live"])


def test_an_open_run_is_regraded_whole_and_goes_on(season, tmp_path):
    run = season.operator.get_evaluation(season.runs["", "open"])
    stored = list(run.attempts())
    assert {(a.first_verdict.solved, a.grading.verdict.solved) for a in stored} == {(False, True)}
    taken = {(each.attempt.item_id, each.attempt.sample) for each in stored}
    slots = [(item, sample) for item in run.items() for sample in range(item.samples)]
    assert run.submit_many((i.id, s, solution(i) + "]") for i, s in slots if (i.id, s) not in taken)
    run.finalize()
    assert run.summary().overall.value == 1
    assert run.summary().versions["hanoi.grader"] == run.graders["hanoi"] > 1
    run.export(tmp_path / "bundle")
    held = ["--commitment", SAID[run.id]["commitment"], "--receipt", run.receipt]
    cli("audit", tmp_path / "bundle", *held)


def test_a_live_board_ranks_on_second_summaries_and_says_so(season, tmp_path):
    operator, live = season.operator, season.sets["Live"]
    play(operator.create_evaluation("new", item_set=live), right=0)
    board = operator.leaderboard(live)
    assert scores(board) == {"half": 0.5, "surplus": 1, "new": 0}
    assert {entry.model for entry in board.entries if entry.regraded} == {"half", "surplus"}
    surplus = season.runs["Live", "surplus"]
    second = surplus.summary(graders=board.graders)
    assert (surplus.summary().overall.value, second.overall.value, second.regraded) == (0, 1, True)
    assert "were regraded" in cli("leaderboard", live.id, "--db", season.db).output
    cli("report", live.id, "--db", season.db, "-o", tmp_path / "page.html")
    assert "were regraded" in (tmp_path / "page.html").read_text()


def test_regrading_leaks_nothing_while_sealed(season):
    operator, surplus = season.operator, season.runs["Live", "surplus"]
    graders = operator.leaderboard(season.sets["Live"]).graders
    for run in (surplus, season.runs["Live", "open"]):
        assert {(each.grading, each.first_verdict) for each in run.attempts()} == {(None, None)}
    with refused("FAILED_PRECONDITION", "SEALED"):
        season.runs["Live", "open"].summary(graders=graders)
    with refused("FAILED_PRECONDITION", "SEALED"):
        operator.regrade(surplus)
    with refused("FAILED_PRECONDITION", "NOT_FINALIZED"):
        operator.regrade(season.runs["Live", "open"])
    outline = surplus.summary(graders=graders)
    assert (outline.curves[0].by_length, outline.points[0].length_ratio) == ([], None)

    operator.retire_item_set(season.sets["Live"])
    assert surplus.summary(graders=graders).points[0].length_ratio.value == 1
    assert surplus.summary().curves[0].by_length
    assert surplus.summary().overall.value == 0
    assert season.runs["Live", "open"].summary().points[0].outcomes["solved"]


def test_a_retired_board_keeps_the_graders_that_it_closed_under(season):
    operator = season.operator
    operator.retire_item_set(season.sets["Live"])
    with later_grader() as version:
        before, since = (operator.leaderboard(season.sets[name]) for name in ("Retired", "Live"))
    assert (scores(before)["surplus"], before.graders) == (0, {"hanoi": 1})
    assert (scores(since)["surplus"], since.graders) == (1, {"hanoi": version - 1})


def test_the_surplus_run_regrades_to_full_marks(season, tmp_path):
    old = season.runs["", "surplus"]
    verdicts = list(old.attempts())
    summary = json.loads(cli("regrade", old.id, "--db", season.db, "--json").stdout)
    assert (summary["overall"]["value"], summary["regraded_from"]) == (1, old.id)
    assert (season.operator.get_evaluation(old), list(old.attempts())) == (old, verdicts)
    assert holds(old.summary().to_dict(), SAID[old.id]["summary"])
    assert old.id in cli("regrade", summary["evaluation"], "--db", season.db).output
    for name, status in ((summary["evaluation"], 0), (old.id, 3)):
        cli("export", name, "--db", season.db, "-o", tmp_path / "bundle")
        assert old.id in cli("audit", tmp_path / "bundle", status=status).output


def test_comparisons_and_reports_use_one_grader(season, tmp_path):
    operator, old = season.operator, season.runs["", "surplus"]
    new = operator.regrade(old)
    compared = operator.compare(old, new)
    assert (compared.overall.first, compared.overall.second, compared.regraded) == (1, 1, True)
    assert not operator.compare(old, old).regraded
    cli("report", old.id, new.id, "--db", season.db, "-o", tmp_path / "page.html")
    assert "its own summary keeps that score" in (tmp_path / "page.html").read_text()


def test_a_regraded_copy_counts_as_stored_bytes(service):
    alice = service.entrant("alice", daily_bytes=25_000)
    run = hanoi(alice)
    run.submit(next(iter(run.items())).id, 0, "x" * 15_000)
    run.finalize()
    with refused("RESOURCE_EXHAUSTED", "QUOTA_EXCEEDED"):
        alice.regrade(run)
    assert [each.id for each in alice.list_evaluations()] == [run.id]
    assert service.operator.regrade(run).attempt_count == 1


def test_a_regrade_is_no_way_round_labels_or_quotas(service):
    operator, alice = service.operator, service.entrant("alice", daily_items=6)
    item_set = shared_set(operator, sealed=False, max_labels=2)
    run = play(alice.create_evaluation("m", item_set=item_set), right=1)
    copy = alice.regrade(run)
    assert alice.regrade(run).id == operator.regrade(copy).id == copy.id != run.id
    board = operator.leaderboard(item_set, include_unverified=True)
    assert [entry.standing for entry in board.entries] == ["unverified"]
    assert [entry.evaluation for entry in board.boards[0].ranking.entries] == [run.id]
    second = play(alice.create_evaluation("n", item_set=item_set), right=1)
    with refused("RESOURCE_EXHAUSTED", "QUOTA_EXCEEDED"):
        alice.regrade(second)
    assert not operator.regrade(second).operator_run


def test_first_verdicts_and_errors_outlast_two_changes(operator):
    run = hanoi(operator)
    items = list(run.items())
    answer_for_later(run, slice(2))
    run.submit(items[2].id, 0, error="503")
    with later_grader():
        assert run.summary().points[0].outcomes == {"solved": 2, "error": 1, "missing": 1}
        answer_for_later(run, slice(2, 3))
    with later_grader(by=2):
        stored = list(run.attempts())
    assert [each.first_verdict.solved for each in stored] == [False, False, True]
    assert [each.replaced_errors for each in stored] == [0, 0, 1]


def test_only_the_changed_puzzle_s_runs_move(operator):
    run = hanoi(operator)
    answer_for_later(run)
    with later_grader("river"):
        assert run.summary().overall.value == 0
        assert all(each.first_verdict is None for each in run.attempts())


def test_an_older_replica_adds_nothing_to_what_a_newer_one_graded(operator):
    item_set = shared_set(operator, sealed=False)
    run = operator.create_evaluation("m", item_set=item_set)
    with later_grader():
        answer_for_later(run, slice(2))
        later_set = shared_set(operator)
    for call in (
        lambda: answer_for_later(run, slice(2, None)),
        lambda: operator.retire_item_set(item_set),
        lambda: operator.create_evaluation("m", item_set=later_set),
    ):
        with refused("UNAVAILABLE", "SERVER_OUTDATED"):
            call()
    run.finalize()
    assert run.summary().points[0].outcomes == {"solved": 2, "missing": 2}
    for call in (lambda: operator.leaderboard(item_set), lambda: operator.regrade(run)):
        with refused("UNAVAILABLE", "SERVER_OUTDATED"):
            call()


def test_a_batch_that_was_graded_during_the_change_is_not_stored(operator, monkeypatch):
    run, grade = hanoi(operator), grading.grade_many

    def overtaken(*arguments):
        monkeypatch.setattr(grading, "grade_many", grade)
        with later_grader():
            operator.get_evaluation(run)
        return grade(*arguments)

    monkeypatch.setattr(grading, "grade_many", overtaken)
    with refused("UNAVAILABLE", "SERVER_OUTDATED"):
        answer_for_later(run)
    assert operator.get_evaluation(run).attempt_count == 0


def test_attempts_that_arrive_during_the_regrading_are_regraded_too(operator, monkeypatch):
    run = hanoi(operator)
    answer_for_later(run)
    # As if all of them came after the part that holds no lock.
    monkeypatch.setattr(regrading, "prepare", lambda *_: None)
    with later_grader():
        assert run.summary().overall.value == 1


def test_many_callers_may_regrade_at_once(operator):
    item_set = shared_set(operator, sealed=False, levels=8, items=1100)
    done, going = (operator.create_evaluation(name, item_set=item_set) for name in "ab")
    for run in (done, going):
        answer_for_later(run)
    done.finalize()
    calls = [going.summary, lambda: operator.regrade(done).summary()] * 3
    with later_grader(), ThreadPoolExecutor(6) as threads:
        found = list(threads.map(lambda call: call(), calls))
    assert {each.overall.value for each in found} == {1}
    assert len({each.evaluation for each in found}) == 2


def test_a_retry_after_finalising_gets_the_stored_verdict(operator):
    run = hanoi(operator)
    first = answer_for_later(run)
    run.finalize()
    with later_grader():
        assert answer_for_later(run) == first


def test_a_summary_is_only_under_graders_that_are_at_hand(operator):
    run = play(hanoi(operator), right=1)
    with refused("FAILED_PRECONDITION", "VERSION_CHANGED"):
        run.summary(graders={"hanoi": 1})


def test_a_run_without_replies_has_no_summary_under_graders_that_nobody_has(service):
    run = hanoi(service.operator)
    run.finalize()
    with refused("UNAVAILABLE", "SERVER_OUTDATED"):
        run.summary(graders={"hanoi": 999})
    assert upgrades.dump(service.db)["summaries"] == []
    with later_grader() as version:
        assert run.summary(graders={"hanoi": version}).regraded


@pytest.mark.parametrize("keys_were_added", [False, True])
def test_a_given_summary_outlasts_a_change_in_the_code(service, monkeypatch, keys_were_added):
    run = play(hanoi(service.operator), right=1)
    given = run.summary()
    if keys_were_added:
        older = given.to_dict() | {"from_a_later_release": 1}
        del older["points"][0]["pass_all_k"]
        with connected(service.db) as connection:
            change = "UPDATE summaries SET layout = 'another', summary = :text"
            connection.execute(sqlalchemy.text(change), {"text": json.dumps(older)})
    monkeypatch.setattr(summarizing, "ENUMERABLE_BELOW", 0)
    assert given.points[0].enumerable
    assert run.summary() == given


def test_a_summary_of_later_statistics_is_not_guessed(operator, monkeypatch):
    run = play(hanoi(operator), right=1)
    monkeypatch.setattr(summaries, "STATISTICS_VERSION", 0)
    with refused("UNAVAILABLE", "SERVER_OUTDATED"):
        run.summary()


def test_the_servers_one_grader_version_rises_with_any_puzzles(service):
    before = service.operator.server_info().grader_version
    assert before > 1, "the first release stated 1, and graders have changed since"
    with later_grader("rulebook"):
        assert service.operator.server_info().grader_version == before + 1
