"""A planted plan stays secret until solutions are due, and is served from then on."""

import json
import re
from itertools import pairwise
from pathlib import Path

import grpc
import pytest
from google.protobuf import message_factory
from google.protobuf.json_format import MessageToDict, ParseDict

import unseen
from tests.support.planted import TOP, each_drawn_puzzle, steps_of
from tests.support.playing import play, simulated
from tests.support.postgres import connected
from tests.support.service import Service, cli
from unseen import _core
from unseen._search_trace import Entry, Trace
from unseen.client import Attempt
from unseen.evaluations import serving
from unseen.server.dispatch import SERVICE

ROLES = ["operator", "owner", "rival", "guest", "reader", "nobody"]


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "unseen.db")


def secrets_of(service, item_set):
    """The seed and the generated items, as whoever holds the database can get them."""
    with connected(service.db) as connection:
        query = f"SELECT number, seed FROM item_sets WHERE id = '{item_set.id}'"
        number, seed = connection.exec_driver_sql(query).one()
        query = f"SELECT draw FROM items WHERE item_set = {number} ORDER BY position"
        draws = connection.exec_driver_sql(query).scalars().all()
    (cell,) = item_set.cells
    return seed, _core.Generator(cell.puzzle, "fresh", cell.level, "{}", seed).draw(draws)


def bare(text):
    """Letters and digits, so that no way of spacing, quoting or escaping hides a plan."""
    return " ".join(re.findall(r"[A-Z]|\d+", text))


def leaks(text, seed, items):
    """The seed, and any half of a plan."""
    found, plain = [seed] * (seed in text), bare(text)
    for item in items:
        steps = steps_of(item, _core.planted(item))
        halves = (steps[: len(steps) // 2], steps[len(steps) // 2 :])
        found += [half for half in halves if bare(" ".join(half)) in plain]
    return found


def send(service, token, name, fields):
    """All that comes back from one call, as (whether it succeeded, text)."""
    method = SERVICE.methods_by_name[name]
    request = ParseDict(fields, message_factory.GetMessageClass(method.input_type)())
    metadata = [("authorization", f"Bearer {token}")] if token else []
    try:
        answer = getattr(service.stub, name)(request, metadata=metadata)
        pieces = answer if method.server_streaming else [answer]
        return True, json.dumps([MessageToDict(piece) for piece in pieces])
    except grpc.RpcError as error:
        return False, f"{error.details()} {error.trailing_metadata()}"


def first_steps(item):
    """A search that tries the first steps, in the hope that its marks single one out."""
    steps = _core.legal_steps(_core.start(item))[:4]
    return Trace([Entry(None, None, "expanded"), *(Entry(0, s, "dropped") for s in steps)], 0)


def requests(run, spare_set, spare_key, spare_run):
    """For each RPC, the requests that come closest to the plan."""
    item = next(run.items())
    loaded = unseen.load(item.puzzle, item.instance)
    instance = {"puzzle": item.puzzle, "instance_json": item.instance_json}
    evaluation, item_set = {"evaluation_id": run.id}, {"item_set_id": run.item_set.id}
    with_plans = evaluation | {"with_plans": True}
    spec = {"cells": [{"puzzle": item.puzzle, "level": item.level, "items": 1}]}
    step = _core.legal_steps(_core.start(loaded))[0]
    replies = ["", "Answer: impossible", _core.answer(loaded, [step])]
    attempts = [
        {"item_id": item.id, "sample": sample, "reply": reply, "thinking": reply}
        for sample, reply in enumerate(replies)
    ]
    attempts[0]["search_trace_json"] = first_steps(loaded).dumps()
    sources = [item_set, {"same_items_as": run.id}, {"imported": {"items": [instance]}}]
    algorithm = {"method": {"prompt_style": "algorithm"}}
    return {
        "GetServerInfo": [{}],
        "ListPuzzles": [{}],
        "Verify": [instance | {"reply": reply, "thinking": reply} for reply in replies],
        "Simulate": [instance | {"steps": steps} for steps in ([], [step], ["hint"])],
        "CreateEvaluation": [{"model": "spy"} | it for it in (*sources, item_set | algorithm)],
        "GetEvaluation": [evaluation],
        "ListEvaluations": [{}, item_set],
        "ListItems": [with_plans, with_plans | {"item_id": item.id}],
        "SubmitAttempts": [evaluation | {"attempts": attempts}],
        "ListAttempts": [evaluation, evaluation | {"unsolved_only": True}],
        "DrawRound": [evaluation],
        "FinalizeEvaluation": [evaluation | {"skipped_cells": [9]}],
        "RegradeEvaluation": [evaluation],
        "ExportEvaluation": [evaluation],
        "VoidEvaluation": [{"evaluation_id": spare_run.id, "reason": "spying"}],
        "ShareEvaluation": [
            {"evaluation_id": it.id, "entrant": "guest"} for it in (run, spare_run)
        ],
        "DeleteReplies": [{"evaluation_id": spare_run.id}],
        "GetSeason": [{"include_unverified": True}],
        "ExportItemSet": [item_set],
        "GetSummary": [evaluation],
        "CompareEvaluations": [{"first_evaluation_id": run.id, "second_evaluation_id": run.id}],
        "GetLeaderboard": [item_set | {"include_unverified": True}],
        "CreateItemSet": [{"spec": spec}],
        "GetItemSet": [item_set],
        "ListItemSets": [{}],
        "RetireItemSet": [{"item_set_id": spare_set.id}],
        "ListFetches": [item_set],
        "CreateKey": [{"entrant": "spy"}],
        "ListKeys": [{}],
        "RevokeKey": [{"key_id": spare_key.key.id}],
    }


@each_drawn_puzzle
@pytest.mark.parametrize("kind", ["own", "own sealed", "shared", "shared sealed"])
def test_no_rpc_gives_any_role_the_plan_or_the_seed_until_they_are_due(service, puzzle, kind):
    operator, shared = service.operator, kind.startswith("shared")
    keys = {name: operator.create_key(name) for name in ("owner", "rival", "guest", "spare")}
    keys["reader"] = operator.create_key("reader", role="reader")
    tokens = {"operator": "operator", "nobody": None} | {n: k.token for n, k in keys.items()}
    terms = {"puzzles": puzzle, "levels": TOP[puzzle], "items": 2, "samples": 3}
    terms["sealed"] = kind.endswith("sealed")
    source = {"item_set": operator.create_item_set(**terms)} if shared else terms
    run = service.client(tokens["owner"]).create_evaluation("m", **source)
    seed, items = secrets_of(service, run.item_set)
    spare_set = operator.create_item_set(puzzles="hanoi", levels=5)
    spare_run = operator.create_evaluation("spare", item_set=spare_set)
    spare_run.finalize()
    asked = requests(run, spare_set, keys["spare"], spare_run)
    assert set(asked) == set(SERVICE.methods_by_name)
    answered = set()

    def leaking_calls():
        found = set()
        for role in ROLES:
            for name in SERVICE.methods_by_name:
                for fields in asked[name]:
                    succeeded, text = send(service, tokens[role], name, fields)
                    answered.update([name] * succeeded)
                    found.update([(role, name)] * bool(leaks(text, seed, items)))
        # What the spies started is closed and read, since closing is what releases solutions.
        for spy in operator.list_evaluations(model="spy"):
            if spy.finalize_time is None:
                spy.finalize()
                for name in ("GetEvaluation", "ListItems", "ExportEvaluation"):
                    fields = asked[name][0] | {"evaluation_id": spy.id}
                    _, text = send(service, "operator", name, fields)
                    found.update([("spy", name)] * bool(leaks(text, seed, items)))
        return found

    assert leaking_calls() == set()
    if shared:
        run.finalize()
        assert leaking_calls() == set()
        operator.retire_item_set(run.item_set)
    else:
        run.finalize()
    stored = b"".join(file.read_bytes() for file in Path(service.db).parent.glob("unseen.db*"))
    assert leaks(stored.decode("latin-1"), seed, items) == [seed]
    assert leaks(service.log, seed, items) == []

    due = leaking_calls()
    assert {("owner", "ListItems"), ("operator", "ExportEvaluation")} <= due
    assert {("rival", "ListItems"), ("nobody", "ListItems")}.isdisjoint(due)
    assert [item.answer_key.planted_plan for item in run.items(with_plans=True)] == list(
        map(_core.planted, items)
    )
    never = {"FinalizeEvaluation"}
    never |= set() if shared else {"GetLeaderboard", "ExportItemSet"}
    assert asked.keys() - answered == never


@each_drawn_puzzle
def test_what_is_served_and_graded_is_the_same_with_no_plan_behind_it(operator, puzzle):
    made = operator.create_evaluation("m", puzzles=puzzle, levels=TOP[puzzle], items=2)
    instances = [{"puzzle": puzzle, "instance_json": item.instance_json} for item in made.items()]
    copied = operator.create_evaluation("m", imported=instances)

    def seen(run):
        for position, item in enumerate(run.items()):
            assert item.id == f"{run.item_set.id}.{position}"
            trace = first_steps(unseen.load(puzzle, item.instance)).dumps()
            run.submit(item.id, 0, "Answer: impossible", search_trace_json=trace)
        items = [item.to_dict() | {"id": None} for item in run.items()]
        return items, [stored.grading.to_dict() for stored in run.attempts()]

    served = seen(made)
    assert served == seen(copied)
    assert all(set(grading["search"]["solvable"]) == {"unknown"} for grading in served[1])


@each_drawn_puzzle
def test_planted_levels_are_graded_and_audited_made_or_imported(service, tmp_path, puzzle):
    items = unseen.generate(puzzle, TOP[puzzle], 2, seed=3)
    made = {"puzzles": puzzle, "levels": TOP[puzzle], "items": 2, "seed": 3}
    imported = {
        "imported": [{"puzzle": puzzle, "instance_json": _core.instance_json(i)} for i in items]
    }
    for source in (made, imported):
        run = service.operator.create_evaluation("m", samples=2, **source)
        for served, item in zip(run.items(), items, strict=True):
            assert run.submit(served.id, 0, _core.planted(item)).solved
            # It stops on the plan, where only the plan could tell that the goal is in reach.
            search = play("tot-dfs", item, simulated(0, item), max_nodes=2).answer
            attempt = Attempt(served.id, 1, search.reply, search_trace_json=search.search_trace)
            assert not run.submit_many([attempt])[0].solved
        run.finalize()
        run.export(tmp_path / "bundle.jsonl")
        assert "Audit passed" in cli("audit", tmp_path / "bundle.jsonl").output
        assert run.summary().points[0].accuracy == 0.5
        plans = [item.answer_key.planted_plan for item in run.items(with_plans=True)]
        assert plans == [_core.planted(item) if source is made else None for item in items]
        shown = cli("show", run.id, served.id, "--db", service.db).output
        assert ("The planted plan" in shown) == (source is made)


def test_plans_come_a_few_to_a_page_and_only_if_wanted(service, monkeypatch):
    monkeypatch.setattr(serving, "_PLANS_A_PAGE", 2)
    run = service.operator.create_evaluation("m", puzzles=["hanoi", "operators"], levels=4, items=5)
    run.finalize()
    _, text = send(service, "operator", "ListItems", {"evaluation_id": run.id, "with_plans": True})
    assert [item["puzzle"] for item in json.loads(text)[0]["items"]].count("operators") == 2
    items = list(run.items(with_plans=True))
    assert [bool(item.answer_key.planted_plan) for item in items] == [False] * 5 + [True] * 5
    assert all(first.id < second.id for first, second in pairwise(items))
    assert {item.answer_key.planted_plan for item in run.items()} == {None}


def test_another_generator_s_item_gets_no_plan(db):
    with Service(db) as service:
        run = service.operator.create_evaluation("m", puzzles="operators", levels=4, items=1)
        run.finalize()
        with connected(db) as connection:
            connection.exec_driver_sql("UPDATE items SET draw = draw + 1")
            connection.commit()
        assert [item.answer_key.planted_plan for item in run.items(with_plans=True)] == [None]


def test_the_catalogue_says_what_is_new_in_each_puzzle(operator):
    served = {it.name: (it.freshness, it.recipe, it.classic_levels) for it in operator.catalog()}
    assert served["rulebook"] == served["operators"] == ("rules", None, [])
    assert served == {
        it.name: (it.freshness, it.recipe, list(it.classic_levels)) for it in unseen.catalog()
    }
