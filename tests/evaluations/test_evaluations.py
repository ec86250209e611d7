import json
from dataclasses import replace

import grpc
import pytest

import unseen
from tests.support.postgres import connected
from tests.support.service import WRONG, fingerprints, hanoi, play, refused, solution
from unseen import _core
from unseen._catalog import by_name
from unseen.v1 import evaluation_pb2, grading_pb2

SPEC = {"cells": [{"puzzle": "hanoi", "level": 6, "items": 5}]}


def test_missing_samples_stay_in_the_denominator(operator):
    run = hanoi(operator, items=10, samples=2)
    for item in list(run.items())[:4]:
        assert run.submit(item.id, 0, solution(item)).solved
    run.finalize()
    summary = run.summary().to_dict()
    assert summary["points"][0]["accuracy"] == 0.2
    assert summary["points"][0]["outcomes"] == {"solved": 4, "missing": 16}
    assert not summary["complete"]


def test_every_puzzle_is_served_and_graded(operator):
    spec = [{"puzzle": p.name, "level": p.levels[1], "items": 2} for p in unseen.catalog()]
    first = operator.create_evaluation("m", spec=spec)
    assert all(item.answer_key is None for item in first.items())
    first.finalize()
    keys = [unseen.load(item.puzzle, item.answer_key.instance) for item in first.items()]
    run = operator.create_evaluation("m", same_items_as=first)
    for item, key in zip(run.items(), keys, strict=True):
        assert item.prompt == key.prompt
        assert item.instance == _core.public_view(key).instance
        assert run.submit(item.id, 0, unseen.solve(key).text).solved
    assert {point.accuracy for point in run.summary().points} == {1}


def test_the_catalogue_matches_the_library(operator):
    for served, own in zip(operator.catalog(), unseen.catalog(), strict=True):
        assert served.name == own.name
        assert [level.level for level in served.levels] == list(own.levels)
    assert operator.catalog()[0].levels[2].distinct_items == 68


def test_a_level_with_one_instance_gives_one_item(operator):
    (item,) = hanoi(operator, variant="classic", levels=3, items=20).items()
    assert item.instance["start"] == [[3, 2, 1], [], []]
    assert not item.repeat


def test_a_seed_gives_the_library_s_items_every_time(operator):
    expected = [item.fingerprint for item in unseen.generate("hanoi", 6, 300, seed=42)]
    for seed in (42, "42"):
        run = hanoi(operator, items=300, seed=seed)
        assert fingerprints(run) == expected
        assert (run.item_set.origin, run.item_set.cells[0].repeats) == ("seeded", 0)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"puzzles": "chess"}, "chess"),
        ({"levels": 99}, "level"),
        ({"variant": "stale"}, "variant"),
        ({"parameters": {"colour": 1}}, "colour"),
        ({"model": ""}, "model"),
        ({"model": "a\0b"}, "model"),
        ({"label": "a\x1b[2J"}, "label"),
        ({"seed": 1, "require_unseen": True}, "require_unseen"),
        ({"samples": 10_001}, "samples"),
        ({"method": {"track": "magic"}}, "track"),
        ({"settings": {"temperature": float("nan")}}, "settings"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(operator, options, named):
    with refused("INVALID_ARGUMENT", "BAD_INPUT", named):
        hanoi(operator, **options)
    assert not list(operator.list_evaluations())


def test_limits_are_stated_and_held(operator):
    limits = operator.server_info().limits
    assert limits.reply_bytes > 12_000_000
    nested = json.loads('{"a":' * 40 + "1" + "}" * 40)
    for options in (
        {"items": limits.set_items + 1},
        {"items": limits.set_items, "samples": limits.samples},
        {"model": "m" * (limits.name_length + 1)},
        {"settings": {"note": "x" * limits.settings_bytes}},
        {"settings": nested},
    ):
        with refused("INVALID_ARGUMENT", "TOO_LARGE"):
            hanoi(operator, **options)


@pytest.mark.parametrize("name", ["ev-000000000000", "", "a\0b", "' OR 1=1 --", "x" * 100_000])
def test_an_unknown_id_is_not_found(service, name):
    with pytest.raises(grpc.RpcError) as caught:
        service.stub.GetEvaluation(evaluation_pb2.GetEvaluationRequest(evaluation_id=name))
    assert caught.value.code() == grpc.StatusCode.NOT_FOUND


def test_bytes_that_are_no_request_are_refused(service):
    with pytest.raises(grpc.RpcError) as caught:
        service.channel.unary_unary("/unseen.v1.UnseenService/CreateEvaluation")(b"\xff\xff")
    assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT


def test_a_create_can_be_retried(service):
    request = evaluation_pb2.CreateEvaluationRequest(request_id="r", model="m", spec=SPEC)
    racing = [service.stub.CreateEvaluation.future(request) for _ in range(4)]
    assert len({call.result().id for call in racing}) == 1
    with connected(service.db) as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM ledger").scalar() == 5
    request.model = "another"
    with pytest.raises(grpc.RpcError) as caught:
        service.stub.CreateEvaluation(request)
    assert caught.value.code() == grpc.StatusCode.ALREADY_EXISTS


def test_pages_hold_each_entry_once(service):
    runs = [hanoi(service.operator, items=5) for _ in range(3)]

    def walk(method, field, request):
        request.page_size, ids = 2, []
        while True:
            page = method(request)
            assert 0 < len(getattr(page, field)) <= 2
            ids += [entry.id for entry in getattr(page, field)]
            if not page.next_page_token:
                return ids
            request.page_token = page.next_page_token

    items = evaluation_pb2.ListItemsRequest(evaluation_id=runs[0].id)
    assert walk(service.stub.ListItems, "items", items) == [item.id for item in runs[0].items()]
    listed = walk(
        service.stub.ListEvaluations, "evaluations", evaluation_pb2.ListEvaluationsRequest()
    )
    assert listed == [run.id for run in reversed(runs)]
    items.page_token = "f____w=="
    assert not service.stub.ListItems(items).items
    items.page_token = "nonsense"
    with pytest.raises(grpc.RpcError, match="page_token"):
        service.stub.ListItems(items)


def test_settings_and_method_come_back(operator):
    method = {"strategy": "cot", "prompt_style": "algorithm", "token_cap": 99}
    made = hanoi(operator, model="simulated:0.1", settings={"t": 0.7, "x": "\0"}, method=method)
    run = operator.get_evaluation(made.id)
    assert run.settings == {"t": 0.7, "x": "\0"}
    assert run.simulated
    item = next(iter(run.items()))
    assert item.prompt == _core.algorithm_prompt(unseen.load("hanoi", item.instance))
    summary = run.summary()
    assert (summary.strategy, summary.token_cap, summary.simulated) == ("cot", 99, True)
    assert summary.settings["prompt_style"] == "algorithm"


def test_the_same_items_give_a_paired_comparison(operator):
    first = play(hanoi(operator, items=20), right=20)
    second = play(operator.create_evaluation("other", same_items_as=first, samples=2), right=5)
    assert second.reused
    assert operator.compare(first, second).overall.difference == 0.75
    assert len(list(operator.list_evaluations(item_set=first.item_set.id))) == 2
    assert [run.id for run in operator.list_evaluations(model="other")] == [second.id]


def test_only_an_untouched_cell_can_be_skipped(operator):
    run = hanoi(operator, levels=[5, 6])
    run.submit(next(iter(run.items())).id, 0, WRONG)
    for cells in ([0], [2], [-1]):
        with refused("INVALID_ARGUMENT", "BAD_INPUT", "skipped_cells"):
            run.finalize(skipped_cells=cells)
    run.finalize(skipped_cells=[1])
    assert [point.skipped for point in run.summary().points] == [False, True]


def test_imported_items_keep_their_order_and_their_own_samples(operator):
    own = [unseen.generate("hanoi", level, 1, seed=seed)[0] for seed, level in enumerate([5, 4, 5])]
    imported = [
        {"puzzle": "hanoi", "instance": item.instance, "samples": samples}
        for item, samples in zip(own, [3, 1, 2], strict=True)
    ]
    run = operator.create_evaluation("m", imported=imported)
    assert fingerprints(run) == [item.fingerprint for item in own]
    with refused("INVALID_ARGUMENT", "BAD_INPUT", "sample must be from 0 to 0"):
        run.submit(list(run.items())[1].id, 1, WRONG)
    summary = play(run, right=1).summary()
    assert (summary.imported, summary.complete, run.slot_count) == (True, True, 6)
    assert summary.points[1].outcomes == {"solved": 3, "illegal": 2}
    with refused("INVALID_ARGUMENT", "BAD_INPUT", "imported item 3"):
        operator.create_evaluation("m", imported=[*imported, {"puzzle": "hanoi", "instance": {}}])


def test_another_prompt_adds_nothing_to_an_old_set(operator, monkeypatch):
    run = hanoi(operator)
    item = next(iter(run.items()))
    monkeypatch.setitem(by_name(), "hanoi", replace(by_name()["hanoi"], prompt_version=99))
    with refused("FAILED_PRECONDITION", "VERSION_CHANGED", "prompt"):
        run.submit(item.id, 0, WRONG)
    with refused("FAILED_PRECONDITION", "VERSION_CHANGED"):
        operator.create_evaluation("m", same_items_as=run)
    run.finalize()
    assert run.summary().points[0].outcomes == {"missing": 4}


def test_verify_and_simulate_work_on_the_caller_s_instance(service):
    instance = {"start": [[2, 1], [], []], "goal": [[], [], [2, 1]]}
    right = "moves = [[1,0,1],[2,0,2],[1,1,2]]"
    found = service.operator.verify("hanoi", instance, right, thinking=f"{WRONG} no. {right}")
    assert found.verdict.solved
    assert [candidate.verdict.solved for candidate in found.candidates] == [False, True]
    state = service.operator.simulate("hanoi", instance, ["[1,0,1]", "[2,0,1]"])
    assert (state.is_goal, state.violation.step) == (False, 2)
    with pytest.raises(grpc.RpcError) as caught:
        service.stub.Verify(grading_pb2.VerifyRequest(puzzle="hanoi", instance_json="[" * 60_000))
    assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT
