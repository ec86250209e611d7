"""Two runs that differ only in whether they are right must look the same until the seal lifts."""

import json
import re

import pytest

import unseen
from tests.support.postgres import connected
from tests.support.service import WRONG, Service, hanoi, play, refused, shared_set, solution
from unseen import _core
from unseen.client import Attempt, ServiceError
from unseen.evaluations import stats_input


def seed_of(service, item_set):
    with connected(service.db) as connection:
        query = f"SELECT seed FROM item_sets WHERE id = '{item_set.id}'"
        return connection.exec_driver_sql(query).scalar_one()


def everything_visible(client, run, tmp_path):
    """What each call that touches the evaluation returns, or how it is refused."""
    item = next(iter(run.items()))
    calls = {
        "evaluation": lambda: [client.get_evaluation(run.id)],
        "evaluations": lambda: [each for each in client.list_evaluations() if each.id == run.id],
        "set": lambda: [client.get_item_set(run.item_set.id), *client.list_item_sets()],
        "items": run.items,
        "attempts": run.attempts,
        "brief": lambda: run.attempts(omit_text=True),
        "one": lambda: run.attempts(item_id=item.id),
        "unsolved": lambda: run.attempts(unsolved_only=True),
        "export": lambda: [run.export(tmp_path / "bundle")],
    }
    seen = {}
    for name, call in calls.items():
        try:
            seen[name] = [record.to_dict() for record in call()]
        except ServiceError as error:
            seen[name] = f"{error.reason}: {error}"
    return seen


def without_what_the_caller_chose(seen):
    text = re.sub(r'"(reply|thinking|label|receipt)": "[^"]*"', "", json.dumps(seen))
    return re.sub(r'ev-[0-9a-f]{12}|"\w+_time": [^,]*,?|"deadline": [^,]*', "", text)


@pytest.mark.parametrize("role", ["entrant", "operator"])
@pytest.mark.parametrize("finalize", [False, True])
def test_right_and_wrong_look_alike_until_retirement(service, tmp_path, role, finalize):
    item_set = shared_set(service.operator)
    client = service.entrant("alice", role=role)
    views = []
    for label, answer in (("right", solution), ("wrong", lambda item: WRONG)):
        run = client.create_evaluation("m", item_set=item_set, label=label)
        attempts = [
            Attempt(item.id, 0, answer(item), thinking=answer(item)) for item in run.items()
        ]
        assert run.submit_many(attempts + attempts) == [None] * 8
        if finalize:
            run.finalize()
        views.append(everything_visible(client, run, tmp_path))
    assert without_what_the_caller_chose(views[0]) == without_what_the_caller_chose(views[1])
    assert views[0]["unsolved"].startswith("SEALED")
    assert views[0]["export"].startswith("NOT_RETIRED" if finalize else "NOT_FINALIZED")
    assert [item["answer_key"] for item in views[0]["items"]] == [None] * 4
    assert seed_of(service, item_set) not in json.dumps(views) + service.log

    assert service.operator.retire_item_set(item_set).seed == seed_of(service, item_set)
    assert [stored.grading.verdict.outcome for stored in run.attempts()] == ["illegal"] * 4
    assert all(item.answer_key.optimal_length >= 32 for item in run.items())
    assert not re.search("solved|illegal|moves", service.log)


def test_a_sealed_evaluation_opens_when_it_is_finalised(operator):
    run, other = play(hanoi(operator, sealed=True), right=3, finalize=False), hanoi(operator)
    assert run.item_set.seed is None
    for call in (
        run.summary,
        lambda: operator.compare(run, run),
        lambda: operator.compare(other, run),
    ):
        with refused("FAILED_PRECONDITION", "SEALED", "finalised"):
            call()
    run.finalize()
    assert run.summary().points[0].accuracy == 0.75
    assert [stored.grading.verdict.solved for stored in run.attempts()] == [True] * 3 + [False]
    assert len(run.item_set.seed) == 64


@pytest.mark.parametrize("sealed", [False, True])
def test_a_second_evaluation_is_no_oracle_for_a_sealed_one(operator, sealed):
    run = hanoi(operator, sealed=True)
    for source in ({"same_items_as": run}, {"item_set": run.item_set.id}):
        with refused("FAILED_PRECONDITION", "SEALED"):
            operator.create_evaluation("spy", sealed=sealed, **source)


def test_a_seal_can_t_be_claimed_beside_live_practice(operator):
    with refused("INVALID_ARGUMENT", "BAD_INPUT", "can't be sealed"):
        operator.create_evaluation("m", same_items_as=hanoi(operator), sealed=True)


def test_a_shared_set_fixes_the_sealing_and_the_samples(service):
    item_set, alice = shared_set(service.operator, samples=2), service.entrant("alice")
    run = alice.create_evaluation("m", item_set=item_set, sealed=False)
    twin = alice.create_evaluation("m", same_items_as=run, label="twin")
    assert [(each.sealed, each.samples) for each in (run, twin)] == [(True, 2)] * 2
    with refused("INVALID_ARGUMENT", "BAD_INPUT", "fixes samples at 2"):
        alice.create_evaluation("m", item_set=item_set, samples=9)


def test_a_summary_tells_no_items_apart_before_retirement(operator):
    item_set = shared_set(operator)
    run = play(operator.create_evaluation("m", item_set=item_set), right=2)
    before = run.summary()
    operator.retire_item_set(item_set)
    after = run.summary()
    assert before.points[0].accuracy == after.points[0].accuracy == 0.5
    for summary, shown in ((before, False), (after, True)):
        point = summary.points[0]
        details = (
            summary.curves[0].by_length,
            point.first_errors,
            point.length_ratio,
            point.move_error_rate,
        )
        assert [bool(detail) for detail in details] == [shown] * 4


def test_which_items_are_unsolvable_waits_for_retirement(operator):
    parameters = {"unsolvable": 0.5}
    item_set = shared_set(
        operator, puzzles="game24", levels=4, items=40, parameters=parameters, seed=1
    )
    run = operator.create_evaluation("m", item_set=item_set)
    run.submit_many((item.id, 0, "Answer: impossible") for item in run.items())
    run.finalize()
    assert run.summary().points[0].unsolvable is None
    operator.retire_item_set(item_set)
    (point,) = run.summary().points
    assert (point.solvable.value, point.unsolvable.value) == (0, 1)
    assert 0 < point.unsolvable.count == sum(item.answer_key.unsolvable for item in run.items())


def test_a_comparison_can_t_single_out_an_item(service):
    alice = service.entrant("alice")
    run = play(alice.create_evaluation("m", item_set=shared_set(service.operator)), right=2)
    chosen = [{"puzzle": "hanoi", "instance": next(iter(run.items())).instance}]
    probe = play(alice.create_evaluation("m", imported=chosen), right=0)
    for pair in ((run, probe), (probe, run)):
        with refused("FAILED_PRECONDITION", "SEALED"):
            alice.compare(*pair)


def test_an_entry_that_costs_no_label_gets_no_score(service):
    item_set, alice = shared_set(service.operator), service.entrant("alice")
    first, again = (
        play(alice.create_evaluation("m", item_set=item_set), right=2) for _ in range(2)
    )
    for call in (again.summary, lambda: alice.compare(first, again)):
        with refused("FAILED_PRECONDITION", "SEALED", "retired"):
            call()
    assert [entry.accuracy for entry in alice.leaderboard(item_set).entries] == [0.5, None]


def test_an_abandoned_evaluation_is_finalised_at_its_deadline(operator, clock):
    run = hanoi(operator, sealed=True)
    first, second, *_ = run.items()
    run.submit(first.id, 0, solution(first))
    clock.days = 7.01
    assert operator.get_item_set(run.item_set.id).seed
    with refused("FAILED_PRECONDITION", "FINALIZED"):
        run.submit(second.id, 0, solution(second))
    assert operator.get_evaluation(run.id).finalize_time == run.deadline
    assert run.summary().points[0].outcomes == {"solved": 1, "missing": 3}


def test_a_fault_quotes_nothing(service, monkeypatch):
    def fail(call, evaluation, graders):
        raise KeyError(evaluation.item_set.seed)

    monkeypatch.setattr(stats_input, "read", fail)
    run = hanoi(service.operator)
    with refused("INTERNAL", "INTERNAL", r"^the service hit a fault \(KeyError\)$"):
        run.summary()
    assert "in get_summary" in service.log
    assert seed_of(service, run.item_set) not in service.log


def test_a_hidden_solution_leaves_by_no_route(service, tmp_path):
    item_set = shared_set(service.operator, puzzles="crossword", levels=5, items=2)
    alice = service.entrant("alice")
    run = alice.create_evaluation("m", item_set=item_set)
    item = next(iter(run.items()))
    run.submit(item.id, 0, "AAAAA\n" * 5)
    with refused("INVALID_ARGUMENT", "BAD_INPUT"):
        alice.verify("crossword", item.instance, "AAAAA\n" * 5)
    with refused("INVALID_ARGUMENT", "BAD_INPUT"):
        alice.create_evaluation("m", imported=[{"puzzle": "crossword", "instance": item.instance}])
    run.finalize()
    seen = json.dumps([everything_visible(alice, run, tmp_path), run.summary().to_dict()])
    service.operator.retire_item_set(item_set)
    for revealed in run.items():
        whole = unseen.load("crossword", revealed.answer_key.instance)
        assert revealed.fingerprint == _core.public_view(whole).fingerprint
        for secret in (whole.fingerprint, json.dumps(whole.instance["solution"]), '"letters"'):
            assert secret not in seen + service.log


def test_an_entrant_can_t_harvest_the_private_lexicon(db, private_lexicon):
    with Service(db, private_lexicon) as service:
        cell = {"puzzles": "crossword", "levels": 3, "items": 2}
        official = hanoi(service.operator, **cell)
        practice = hanoi(service.entrant("alice"), **cell)
        assert all("Private clue" in item.prompt for item in official.items())
        assert not any("Private clue" in item.prompt for item in practice.items())
        assert official.item_set.cells[0].parameters["lexicon"].startswith("blake3:")
        assert "Private clue" not in json.dumps(official.summary().to_dict())
