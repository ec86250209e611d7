import json

import grpc
import pytest
from google.protobuf import message_factory

from tests.support.postgres import connected
from tests.support.service import Service, cli, hanoi, play, refused, shared_set
from tests.support.web import call, with_http
from unseen.server.dispatch import SERVICE

OK, DENIED, HIDDEN = "OK", "PERMISSION_DENIED", "NOT_FOUND"
SPEC = {"cells": [{"puzzle": "hanoi", "level": 6, "items": 1}]}
INSTANCE = {"puzzle": "hanoi", "instance_json": '{"start": [[1],[],[]], "goal": [[],[],[1]]}'}
HERS = {"evaluation_id": "$run"}
SHARED = {"item_set_id": "$shared"}
ENTRY = {"evaluation_id": "$entry"}
READS = ("GetEvaluation", "ListItems", "ListAttempts", "GetSummary", "ExportEvaluation")
FOR_READERS = {
    *READS,
    *("GetServerInfo", "ListPuzzles", "Verify", "Simulate", "ListEvaluations"),
    *("CompareEvaluations", "GetLeaderboard", "GetSeason", "GetItemSet", "ListItemSets"),
    "ExportItemSet",
}

# A method, its request, and what the entrant who owns $run and another entrant get. An operator
# always gets through; no key, a made-up one and a revoked one never do.
TABLE = [
    ("GetServerInfo", {}, OK, OK),
    ("ListPuzzles", {}, OK, OK),
    ("Verify", INSTANCE, OK, OK),
    ("Simulate", INSTANCE, OK, OK),
    ("CreateEvaluation", {"model": "m", "spec": SPEC}, OK, OK),
    ("CreateEvaluation", {"model": "m", **SHARED}, OK, OK),
    ("CreateEvaluation", {"model": "m", "same_items_as": "$run"}, OK, HIDDEN),
    ("CreateEvaluation", {"model": "m", "item_set_id": "$own"}, OK, HIDDEN),
    ("CreateEvaluation", {"model": "m", "entrant": "alice", **SHARED}, OK, DENIED),
    ("GetEvaluation", HERS, OK, HIDDEN),
    ("GetEvaluation", {"evaluation_id": "$official"}, HIDDEN, HIDDEN),
    ("ListEvaluations", {}, OK, OK),
    ("ListEvaluations", {"item_set_id": "$own"}, OK, HIDDEN),
    ("ListItems", HERS, OK, HIDDEN),
    ("SubmitAttempts", HERS, OK, HIDDEN),
    ("SubmitAttempts", {"evaluation_id": "$official"}, HIDDEN, HIDDEN),
    ("ListAttempts", HERS, OK, HIDDEN),
    ("DrawRound", HERS, OK, HIDDEN),
    ("FinalizeEvaluation", HERS, OK, HIDDEN),
    ("RegradeEvaluation", HERS, OK, HIDDEN),
    ("ExportEvaluation", HERS, OK, HIDDEN),
    ("GetSummary", HERS, OK, HIDDEN),
    (
        "CompareEvaluations",
        {"first_evaluation_id": "$run", "second_evaluation_id": "$run"},
        OK,
        HIDDEN,
    ),
    (
        "CompareEvaluations",
        {"first_evaluation_id": "$run", "second_evaluation_id": "$official"},
        HIDDEN,
        HIDDEN,
    ),
    ("GetLeaderboard", SHARED, OK, OK),
    ("CreateItemSet", {"spec": SPEC}, DENIED, DENIED),
    ("GetItemSet", SHARED, OK, OK),
    ("GetItemSet", {"item_set_id": "$own"}, OK, HIDDEN),
    ("ListItemSets", {}, OK, OK),
    ("ListFetches", SHARED, DENIED, DENIED),
    ("RetireItemSet", SHARED, DENIED, DENIED),
    ("GetSeason", {}, OK, OK),
    ("ExportItemSet", SHARED, DENIED, DENIED),
    ("ShareEvaluation", {"evaluation_id": "$entry", "entrant": "carol"}, DENIED, DENIED),
    *((name, ENTRY, HIDDEN, HIDDEN) for name in READS),
    (
        "CompareEvaluations",
        {"first_evaluation_id": "$entry", "second_evaluation_id": "$entry"},
        HIDDEN,
        HIDDEN,
    ),
    ("VoidEvaluation", {"reason": "a solver", **HERS}, DENIED, DENIED),
    ("DeleteReplies", HERS, DENIED, DENIED),
    ("CreateKey", {"entrant": "eve", "role": "ROLE_OPERATOR"}, DENIED, DENIED),
    ("ListKeys", {}, DENIED, DENIED),
    ("RevokeKey", {"key_id": "$revoked"}, DENIED, DENIED),
]


@pytest.fixture(params=["grpc", "http"])
def either_port(request, db):
    with with_http(db) if request.param == "http" else Service(db) as running:
        yield running


def for_a_reader(name, template):
    """It changes nothing, and sees only shared sets and their entries, whatever its name."""
    if name not in FOR_READERS:
        return DENIED
    return HIDDEN if {"$run", "$own", "$official"} & set(map(str, template.values())) else OK


def status_of(service, name, fields, token):
    if service.http:
        _, error = call(service.http, name, fields, token)
        return error["code"].upper() if error else OK
    method = SERVICE.methods_by_name[name]
    request = message_factory.GetMessageClass(method.input_type)(**fields)
    try:
        metadata = [("authorization", f"Bearer {token}")] if token else []
        response = getattr(service.stub, name)(request, metadata=metadata)
        if method.server_streaming:
            list(response)
    except grpc.RpcError as error:
        return error.code().name
    return OK


def test_the_table_covers_every_method():
    assert {row[0] for row in TABLE} == set(SERVICE.methods_by_name)


def test_every_method_against_every_role(either_port):
    service = either_port
    operator = service.operator
    alice, bob = operator.create_key("alice"), operator.create_key("bob")
    boss, gone = (operator.create_key(name, role="operator") for name in ("boss", "gone"))
    operator.revoke_key(gone.key.id)
    run = play(hanoi(service.client(alice.token)), right=1)
    site, shared = operator.create_key("alice", role="reader"), shared_set(operator)
    ids = {
        "$entry": operator.create_evaluation("m", item_set=shared).id,
        "$run": run.id,
        "$own": run.item_set.id,
        "$official": operator.create_evaluation("m", same_items_as=run, entrant="alice").id,
        "$shared": shared.id,
        "$revoked": gone.key.id,
    }
    tokens = [None, "unseen_made_up", gone.token, alice.token, bob.token, site.token, boss.token]
    for name, template, owner, stranger in TABLE:
        fields = {key: ids.get(str(value), value) for key, value in template.items()}
        found = [status_of(service, name, fields, token) for token in tokens]
        assert found == ["UNAUTHENTICATED"] * 3 + [
            owner,
            stranger,
            for_a_reader(name, template),
            OK,
        ], (name, template)


def test_an_entrant_lists_only_its_own_evaluations(service):
    item_set = shared_set(service.operator)
    clients = [service.entrant("alice"), service.entrant("operator"), service.operator]
    runs = [client.create_evaluation("m", item_set=item_set).id for client in clients]
    for filters in ({}, {"item_set": item_set}, {"model": "m"}):
        listed = [{run.id for run in client.list_evaluations(**filters)} for client in clients]
        assert listed == [{runs[0]}, {runs[1]}, set(runs)]


def test_the_door_closes_with_the_first_key_and_stays_closed(service):
    anyone = service.client()
    assert anyone.server_info().operator
    key = anyone.create_key("alice").key
    service.operator.revoke_key(key.id)
    with refused("UNAUTHENTICATED", "KEY_REQUIRED"):
        anyone.server_info()


def test_a_token_is_never_stored_logged_or_listed(service):
    token = cli("keys", "create", "alice", "--db", service.db, "--daily-items", 5).stdout.strip()
    alice = service.client(token)
    assert (alice.server_info().entrant, alice.server_info().operator) == ("alice", False)
    (key,) = json.loads(cli("keys", "list", "--db", service.db, "--json").stdout)
    assert key["daily_items"] == 5
    mistaken = cli("keys", "revoke", token, "--db", service.db, status=1).output
    cli("keys", "revoke", key["id"], "--db", service.db)
    with refused("UNAUTHENTICATED", "KEY_REQUIRED", "revoked"):
        alice.server_info()
    with connected(service.db) as connection:
        stored = connection.exec_driver_sql("SELECT * FROM keys").all()
    listing = cli("keys", "list", "--db", service.db).output
    assert key["id"] in listing
    assert token not in f"{stored}{service.log}{listing}{mistaken}"


@pytest.mark.parametrize("name", ["", " ", "a\nb"])
def test_a_key_needs_a_proper_name(operator, name):
    with refused("INVALID_ARGUMENT", "BAD_INPUT", "entrant"):
        operator.create_key(name)
