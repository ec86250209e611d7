import html
import re
from html.parser import HTMLParser
from urllib.parse import urlencode

import pytest

import unseen
from tests.support.service import WRONG, cli, hanoi, play, shared_set, solution
from tests.support.web import JSON, bearer, call, fetch, path_of, reason, sign_in, with_http

HOSTILE = "</pre></title><script>alert(1)</script><img src=x onerror=\"'{{7*7}}&"


@pytest.fixture
def web(tmp_path):
    with with_http(tmp_path / "web.db", public=True) as service:
        service.operator.create_key("somebody")
        yield service


def page(web, path, token="operator", status=200):
    response = fetch(web.http, path, headers=bearer(token))
    assert response.status == status, web.log[-2000:]
    return response.text


def rows(text):
    return re.findall(r'<details class="attempt (\w+)" id="([^"]+)".*?<b>(.*?)</b>', text, re.S)


def mixed_run(client, **options):
    """Solves every third item."""
    run = client.create_evaluation("m", puzzles=["hanoi", "blocks"], levels=[4, 5], **options)
    items = enumerate(run.items())
    run.submit_many((item.id, 0, WRONG if n % 3 else solution(item)) for n, item in items)
    return run


@pytest.mark.parametrize("tab", ["", "/attempts", "/report"])
def test_a_run_says_each_thing_about_itself_once(web, tab):
    item_set = shared_set(web.operator)
    run = play(web.operator.create_evaluation("m", item_set=item_set), right=1)
    web.operator.void(run, "ran a solver")
    web.operator.retire_item_set(item_set)
    web.operator.delete_replies(run)
    text = page(web, f"/runs/{run.id}{tab}")
    for words in (", voided", "is voided: ran a solver", "were deleted. Scores and hashes remain"):
        assert text.count(words) == 1, words
    assert page(web, "/").count(", voided") == 1


def test_filters_and_pages_give_each_attempt_once(web):
    run = mixed_run(web.operator, items=12)
    cells = run.item_set.cells
    stored = [
        (a.grading.verdict.outcome, f"{a.attempt.item_id}-0", cells[a.cell]) for a in run.attempts()
    ]
    for chosen in [
        {},
        {"puzzle": "blocks"},
        {"level": 5},
        {"outcome": "solved"},
        {"puzzle": "hanoi", "level": 4, "outcome": "illegal"},
        {"puzzle": "river"},
        {"level": 9},
    ]:
        expected = [
            (outcome, slot, f"{cell.puzzle} {cell.level}")
            for outcome, slot, cell in stored
            if chosen.items()
            <= {"puzzle": cell.puzzle, "level": cell.level, "outcome": outcome}.items()
        ]
        found, path = [], [f"/runs/{run.id}/attempts?{urlencode(chosen)}"]
        while path:
            text = page(web, html.unescape(path[0]))
            assert f">{len(expected)} attempt" in text
            assert all('<figure class="board">' in row for row in text.split('class="attempt ')[1:])
            found += rows(text)
            path = re.findall(r'rel="next" href="([^"]+)"', text)
        assert found == expected
    assert "solved 16" in page(web, f"/runs/{run.id}/attempts?outcome=illegal")
    assert "must be a number" in page(web, f"/runs/{run.id}/attempts?level=x", status=400)
    assert "this listing" in page(web, f"/runs/{run.id}/attempts?after=x", status=400)


def test_counts_follow_every_other_filter(db):
    with with_http(db) as service:
        run = mixed_run(service.operator, items=3)
        first = next(run.items()).id

        def counts(**fields):
            request = {"evaluationId": run.id, "withCounts": True, **fields}
            (found,), _ = call(service.http, "ListAttempts", request)
            assert found["totalSize"] == len(found["attempts"])
            return found["totalSize"], found["outcomeCounts"].get("solved", 0)

        assert counts() == (12, 4)
        assert counts(unsolvedOnly=True) == (8, 4)
        assert counts(cells=[0, 3], outcome="solved") == (2, 2)
        assert counts(cells=[0, 3], cell=3) == (3, 1)
        assert counts(cells=[0, 3], cell=1) == (0, 0)
        assert counts(itemId=first) == (1, 1)


def test_every_puzzle_has_its_pages(web):
    spec = [{"puzzle": p.name, "level": p.levels[1], "items": 1} for p in unseen.catalog()]
    run = web.operator.create_evaluation("m", spec=spec, samples=2)
    run.submit_many((item.id, 0, "I give up") for item in run.items())
    for item in run.items():
        run.submit(item.id, 1, error="the provider was down")
    assert len(rows(page(web, f"/runs/{run.id}/attempts"))) == min(2 * len(spec), 20)


def test_a_sealed_run_looks_the_same_whatever_its_verdicts(web):
    item_set = shared_set(web.operator)
    token = web.operator.create_key("alice").token
    runs = [
        play(web.client(token).create_evaluation("m", item_set=item_set, label=label), right, False)
        for label, right in [("a", 4), ("b", 0)]
    ]

    def shown(run, path, viewer):
        text = page(web, f"/runs/{run.id}{path}", viewer).partition("<main>")[2]
        return re.sub(r"moves = .*?</pre>", "", text.replace(run.id, ""), flags=re.S)

    for viewer in (token, "operator"):
        for path in ("", "/attempts", "/attempts?puzzle=hanoi&level=6"):
            assert shown(runs[0], path, viewer) == shown(runs[1], path, viewer)
        for run in runs:
            for outcome in ("solved", "illegal", "refused"):
                assert "sealed" in page(
                    web, f"/runs/{run.id}/attempts?outcome={outcome}", viewer, 409
                )
    path = f"/runs/{runs[1].id}/attempts"
    runs[1].finalize()
    assert {row[0] for row in rows(page(web, path, token))} == {"withheld"}
    assert "Before move" not in page(web, path, token) + page(web, f"/runs/{runs[1].id}/report")
    page(web, f"/runs/{runs[1].id}/bundle.jsonl", token, 409)
    request = {"evaluationId": runs[1].id, "withCounts": True}
    (found,), _ = call(web.http, "ListAttempts", request, token)
    assert (found["totalSize"], found["outcomeCounts"]) == (4, {})
    web.operator.retire_item_set(item_set)
    assert "Before move 1" in page(web, path, token)


def test_users_text_stays_text(web):
    item_set = shared_set(web.operator, title=HOSTILE, sealed=False, items=1)
    token = web.operator.create_key(HOSTILE, role="operator").token
    names = {"label": HOSTILE, "entrant": HOSTILE, "settings": {HOSTILE: HOSTILE}}
    run = web.operator.create_evaluation(HOSTILE, item_set=item_set, **names)
    run.submit(next(run.items()).id, 0, f"{HOSTILE}\0{WRONG}", thinking=HOSTILE)
    run.finalize()
    query = urlencode(dict.fromkeys(("name", "puzzle", "outcome"), HOSTILE))
    paths = ["/", f"/boards/{item_set.id}", f"/model?{query}", f"/runs/{run.id}/attempts?{query}"]
    paths += ["/season"]
    paths += [f"/runs/{run.id}{page}" for page in ("", "/attempts", "/report")]
    for path in [*paths, "/runs/%3Cimg%20src=x%3E"]:
        response = fetch(web.http, path, headers=sign_in(web.http, token))
        assert response.status == (200 if path in paths else 404)
        tags, parser = [], HTMLParser()
        parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])  # noqa: B023
        parser.feed(response.text)
        assert (tags.count("script"), "img" in tags, "onerror" in tags) == (1, False, False)
        assert HOSTILE in html.unescape(response.text)
        assert (
            "default-src 'none'; script-src 'sha256-" in response.headers["content-security-policy"]
        )


def test_a_visitor_sees_the_boards_and_no_run(web):
    item_set = shared_set(web.operator, title="Round 1")
    run = play(web.operator.create_evaluation("leader", item_set=item_set), right=3)
    private = hanoi(web.entrant("visitor"), model="private")
    assert "Accuracy by level" in page(web, f"/boards/{item_set.id}")
    home, board = page(web, "/", None), page(web, f"/boards/{item_set.id}", None)
    assert "Round 1" in home
    assert "leader" in board
    assert "75%" in board
    assert "Accuracy by level" not in board
    assert "/runs/" not in home + board
    for path in (f"/runs/{run.id}", f"/runs/{private.id}", f"/boards/{private.item_set.id}"):
        page(web, path, None, 404)
    assert reason(call(web.http, "ListItemSets", {})[1]) == "KEY_REQUIRED"


def test_a_season_on_the_pages(web, tmp_path):
    operator, reader = web.operator, web.operator.create_key("site", role="reader").token
    first, second = (shared_set(operator, title=title) for title in ("Spring", "Summer"))
    cheat, honest = (
        play(operator.create_evaluation(model, item_set=first), right)
        for model, right in [("cheat", 4), ("honest", 1)]
    )
    assert "Across sets" not in page(web, f"/boards/{first.id}", None)
    play(operator.create_evaluation("honest", item_set=second), right=3)
    assert "Across sets" in page(web, f"/boards/{first.id}", None)
    assert "cheat" in page(web, "/season", None)
    operator.void(cheat, "ran a solver")
    standings = page(web, "/season", None)
    assert ("cheat" in standings, "honest" in standings) == (False, True)
    for path, token in [(f"/boards/{first.id}", None), (f"/runs/{cheat.id}", reader)]:
        assert "is voided: ran a solver" in page(web, path, token)

    attempts = f"/runs/{honest.id}/attempts"
    assert "must wait" in page(web, attempts, reader, 409)
    assert WRONG not in page(web, f"/runs/{honest.id}/report", reader)
    operator.retire_item_set(first)
    assert len(rows(page(web, attempts, reader))) == 4
    (tmp_path / "set.jsonl").write_text(page(web, f"/boards/{first.id}/bundle.jsonl", reader))
    cli("audit", tmp_path / "set.jsonl")
    operator.delete_replies(honest)
    assert "were deleted" in page(web, attempts, reader)


def test_a_pass_opens_pages_only_and_ends_with_its_key_or_its_week(web, clock):
    made = web.operator.create_key("alice")
    path = f"/runs/{hanoi(web.client(made.token)).id}/attempts"
    cookie = fetch(web.http, "/sign-in", f"key=+{made.token}%0A").headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert made.token not in cookie
    held = sign_in(web.http, made.token)
    value = held["cookie"].partition("=")[2]
    assert fetch(web.http, path, headers=held).status == 200
    for headers in (held, bearer(value)):
        assert fetch(web.http, path_of("GetServerInfo"), b"{}", JSON | headers).status == 401
    longer = {"cookie": held["cookie"].replace(".", ".9", 1)}
    assert fetch(web.http, path, headers=longer).status == 404
    clock.days += 8
    assert fetch(web.http, path, headers=held).status == 404
    held = sign_in(web.http, made.token)
    assert fetch(web.http, path, headers=held).status == 200
    web.operator.revoke_key(made.key.id)
    assert fetch(web.http, path, headers=held).status == 404
    again = fetch(web.http, "/sign-in", f"key={made.token}")
    assert (again.status, "revoked" in again.text, made.token in again.text) == (401, True, False)
    assert fetch(web.http, "/sign-in", "key=" + "x" * 5000).status == 400


def test_curves_follow_a_reply_that_replaces_an_error(web, monkeypatch):
    monkeypatch.setattr("unseen.pages.visit._RECHECK_SECONDS", 0.001)
    run = hanoi(web.operator, items=1)
    (item,) = run.items()
    run.submit(item.id, 0, error="down")
    assert "<b>0%</b>" in page(web, f"/runs/{run.id}")
    run.submit(item.id, 0, solution(item))
    assert "<b>100%</b>" in page(web, f"/runs/{run.id}")


def test_a_live_page_is_sent_again_only_once_its_run_has_moved(web):
    run = hanoi(web.operator)
    paths = ("/", "/model?name=m", f"/runs/{run.id}", f"/runs/{run.id}/attempts")
    for path, item in zip(paths, run.items(), strict=True):
        stamp = re.search(r'data-stamp="(\w+)"', page(web, path))[1]
        headers = bearer("operator") | {"if-none-match": f'"{stamp}"'}
        assert fetch(web.http, path, headers=headers).status == 304
        run.submit(item.id, 0, WRONG)
        assert fetch(web.http, path, headers=headers).status == 200
    run.finalize()
    assert 'data-stamp=""' in page(web, f"/runs/{run.id}")
