"""Every page against every role. A new page needs a row, and a new role is tried by itself."""

import pytest

from tests.support.service import hanoi, play, shared_set
from tests.support.web import bearer, call, fetch, sign_in, with_http
from unseen.pages import Pages
from unseen.v1.key_pb2 import Role

# A page, the call that decides who may see it, and what another entrant than the run's gets.
TABLE = {
    "/": ("ListItemSets", 200),
    "/boards/{id}": ("GetLeaderboard", 200),
    "/boards/{id}/bundle.jsonl": ("ExportItemSet", 403),
    "/season": ("GetSeason", 200),
    "/model": ("GetEvaluation", 404),
    "/runs/{id}": ("GetEvaluation", 404),
    "/runs/{id}/attempts": ("ListAttempts", 404),
    "/runs/{id}/report": ("ListAttempts", 404),
    "/runs/{id}/bundle.jsonl": ("ExportEvaluation", 404),
}


def test_the_table_covers_every_page():
    assert {route.path for route in Pages(None).routes} == {*TABLE, "/sign-in", "/sign-out"}


@pytest.mark.parametrize("public", [False, True])
def test_every_page_against_every_role(tmp_path, public):
    with with_http(tmp_path / "web.db", public) as service:
        operator, http = service.operator, service.http
        alice, gone = operator.create_key("alice"), operator.create_key("gone", role="operator")
        stale = sign_in(http, gone.token)
        operator.revoke_key(gone.key.id)
        run = play(hanoi(service.client(alice.token), model="hers"), right=1)
        item_set = operator.retire_item_set(shared_set(operator))
        tokens = {
            role: call(http, "CreateKey", {"entrant": role, "role": role}, "operator")[0][0][
                "token"
            ]
            for role in Role.keys()[1:]
        }
        for route, (method, stranger) in TABLE.items():
            of_set = route.startswith("/boards")
            path = route.format(id=item_set.id if of_set else run.id) + "?name=hers"
            fields = {"itemSetId": item_set.id} if of_set else {"evaluationId": run.id}

            def status(headers, path=path):
                response = fetch(http, path, headers=headers)
                assert response.status == 200 or run.item_set.id not in response.text
                return response.status

            assert [status(bearer(token)) for token in ("unseen_made_up", gone.token)] == [401] * 2
            assert [status({}), status(stale)] == [stranger if public else 401] * 2, route
            own = [status(bearer(alice.token)), status(sign_in(http, alice.token))]
            assert own == [stranger if of_set else 200] * 2, route
            found = {role: status(sign_in(http, token)) for role, token in tokens.items()}
            assert (found["ROLE_ENTRANT"], found["ROLE_OPERATOR"]) == (stranger, 200), route
            for role, token in tokens.items():
                _, error = call(http, method, {} if route in ("/", "/season") else fields, token)
                assert (found[role] == 200) == (error is None), (route, role)
        assert run.id not in fetch(http, "/", headers=bearer(tokens["ROLE_ENTRANT"])).text
