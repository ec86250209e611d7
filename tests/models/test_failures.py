"""Which failures are retried, which cost a sample, and which stop the run."""

import asyncio
import socket
import threading
import time
from email.utils import formatdate

import pytest

from tests.support.calling import complete, complete_all, request
from tests.support.scripted_model import (
    DROP,
    HANG,
    TRICKLE,
    Response,
    ScriptedModel,
    chat,
    failure,
    message,
)
from unseen._types import InputError
from unseen.models import endpoint, failures, retrying
from unseen.models.access import Access
from unseen.models.base import (
    Completion,
    EndpointError,
    FilteredError,
    ModelError,
    TransientError,
    UnreachableError,
)
from unseen.models.settings import Connection, Sampling

KEY = "sk-very-secret-key"

PASSING = {
    "429": failure(429, "slow down"),
    "500": Response(b"<html>oops</html>", 500),
    "503": failure(503, "loading"),
    "529": failure(529, "overloaded"),
    "credit held by calls in flight": failure(
        402, "Too much", code=402, metadata={"limit_source": "openrouter_in_flight_budget"}
    ),
    "dropped": DROP,
    "error inside 200": Response({"error": {"code": 502, "message": "upstream"}}),
    "error as a string": Response({"error": "upstream"}),
    "provider gave up": chat("half", "error"),
    "null choices": {"choices": None},
    "no choices": {"choices": []},
    "odd choice": {"choices": [7]},
    "odd content": chat({"a": 1}),
    "array": [1, 2],
    "empty": Response(b""),
    "page": Response(b"<html>\x1b[2J\x00</html>", headers={"Content-Type": "text/html"}),
    "binary": Response(bytes(range(255, 0, -1))),
    "deep": Response(b"[" * 100_000),
    "bad gzip": Response(b"plain", headers={"Content-Encoding": "gzip"}),
}


@pytest.mark.parametrize("bad", PASSING.values(), ids=PASSING)
def test_a_passing_failure_is_retried_and_then_named_in_one_line(bad):
    with ScriptedModel(lambda call: "answer" if call.number == 2 else bad) as server:
        assert complete(server.url).text == "answer"
        with pytest.raises(ModelError, match=server.url) as raised:
            complete(server.url, retries=2)
    assert len(server.calls) == 2 + 3
    assert str(raised.value).isprintable()


@pytest.mark.parametrize(
    ("response", "error", "advice"),
    [
        (failure(401, f"Incorrect API key: {KEY}"), EndpointError, "OPENAI_API_KEY"),
        (failure(403, "Forbidden"), EndpointError, "OPENAI_API_KEY"),
        (failure(400, "API key not valid"), EndpointError, "OPENAI_API_KEY"),
        (Response({"error": {"code": 401, "message": KEY}}), EndpointError, "OPENAI_API_KEY"),
        (failure(404, "no such model"), EndpointError, "--model and --base-url"),
        (failure(429, "Out of quota", code="insufficient_quota"), EndpointError, "Out of quota"),
        *(
            (failure(429, "No more", type="insufficient_quota", code=code), EndpointError, "credit")
            for code in ("credit_balance_exhausted", "project_spend_limit_exceeded", "new", None)
        ),
        (
            failure(402, "Add", metadata={"limit_source": "openrouter_credits"}),
            EndpointError,
            "Add",
        ),
        (failure(403, "x", metadata={"limit_source": "key_limit"}), EndpointError, "limits"),
        (failure(403, "x", metadata={"reasons": [], "flagged_input": ""}), FilteredError, "filter"),
        (failure(400, "Filtered", code="content_filter"), FilteredError, "filter refused"),
        (Response([{"error": {"message": "Bad API key"}}], 400), EndpointError, "400: Bad API"),
        (failure(400, f"too long for {KEY}"), ModelError, "too long"),
    ],
)
def test_a_lasting_failure_is_not_retried_and_hides_the_key(monkeypatch, response, error, advice):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    with ScriptedModel(lambda call: response) as server, pytest.raises(error, match=advice) as seen:
        complete(server.url)
    assert [call.headers["authorization"] for call in server.calls] == [f"Bearer {KEY}"]
    assert KEY not in str(seen.value)


def test_a_wrong_address_stops_at_once_and_hides_its_secrets(monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_PAUSE", 10_000)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(EndpointError, match=f"can't connect to http://{address}/v1: "):
            complete(f"http://me:password@{address}/v1?key={KEY}")


@pytest.mark.parametrize("stall", [HANG, TRICKLE], ids=["silent", "trickling"])
def test_the_deadline_covers_the_whole_call(stall):
    with ScriptedModel(lambda call: stall) as server, pytest.raises(ModelError, match="--timeout"):
        complete(server.url, timeout=0.3)
    assert len(server.calls) <= 2


def test_an_endless_body_is_refused(monkeypatch):
    monkeypatch.setattr(endpoint, "MAX_BODY_BYTES", 3)
    with ScriptedModel(lambda call: TRICKLE) as server, pytest.raises(ModelError, match="over 3"):
        complete(server.url)


def test_no_more_calls_are_in_flight_than_allowed():
    together, inside, crowds = threading.Barrier(3), set(), []

    def script(call):
        inside.add(call.number)
        crowds.append(len(inside))
        together.wait(60)
        inside.remove(call.number)
        return "answer"

    with ScriptedModel(script) as server:
        complete_all(Sampling("m"), Connection(server.url, concurrency=3), [request()] * 12)
    assert max(crowds) == 3


class Flaky:
    def __init__(self, *failures):
        self.failures = list(failures)

    async def complete(self, request):
        if self.failures:
            raise self.failures.pop(0)
        return Completion("answer")


def pauses_of(monkeypatch, model, tell=print):
    pauses = []

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(retrying, "FIRST_PAUSE", 1)
    monkeypatch.setattr(asyncio, "sleep", sleep)
    asyncio.run(retrying.Retrying(model, Connection(), tell).complete(request()))
    return pauses


def test_pauses_double_and_a_long_retry_after_is_waited_out(monkeypatch):
    told = []
    model = Flaky(*[TransientError("busy")] * 3, TransientError("quota", retry_after=300))
    first, second, third, asked = pauses_of(monkeypatch, model, told.append)
    assert 0.75 <= first <= 1 < second <= 2 < third <= 4
    assert asked == 300
    assert told == ["waiting to try again, as quota"]


def test_a_server_that_was_reached_gets_time_to_restart(monkeypatch):
    down = UnreachableError("refused")
    assert len(pauses_of(monkeypatch, Flaky(TransientError("reset"), down, down))) == 3
    with pytest.raises(EndpointError, match="refused"):
        pauses_of(monkeypatch, Flaky(TransientError("reset"), *[down] * 5))


def test_retry_after_is_read_as_seconds_or_as_a_date():
    busy = failure(429, "busy", {"Retry-After": "120"})
    with ScriptedModel(lambda call: busy) as server, pytest.raises(TransientError) as raised:
        complete(server.url, retries=0)
    assert raised.value.retry_after == 120
    tomorrow = formatdate(time.time() + 86_400, usegmt=True)
    assert failures.retry_after({"retry-after": tomorrow}) == pytest.approx(86_400, abs=600)
    assert failures.retry_after({"retry-after": "soon"}) is None


@pytest.mark.parametrize(
    "url", ["localhost:8000", "ftp://a", "http://", "http://a:b", "", "http://["]
)
def test_a_malformed_address_is_refused(url):
    with pytest.raises(InputError, match="--base-url must be"):
        Access.from_environment("openai", Connection(url))


def test_key_problems_are_found_before_any_call(monkeypatch):
    with pytest.raises(InputError, match="--api-key-env") as raised:
        Access.from_environment("openai", Connection("http://127.0.0.1", KEY))
    assert KEY not in str(raised.value)
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(InputError, match="set OPENAI_API_KEY"):
        Access.from_environment("openai", Connection())
    monkeypatch.setenv("OPENAI_API_KEY", "two\nlines")
    with pytest.raises(InputError, match="line break"):
        Access.from_environment("openai", Connection())


def test_an_error_inside_200_still_reports_its_tokens():
    bad = Response({"error": {"code": 502}, "usage": {"prompt_tokens": 7}})
    with ScriptedModel(lambda call: "answer" if call.number == 2 else bad) as server:
        assert [tried.input_tokens for tried in complete(server.url).failed_tries] == [7]


RETRY_INFO = [{"@type": "QuotaFailure"}, {"@type": "RetryInfo", "retryDelay": "2.5s"}]


@pytest.mark.parametrize(
    "busy",
    [
        failure(429, "busy", {"retry-after-ms": "2500", "Retry-After": "3"}),
        failure(429, "You exceeded your current quota", details=RETRY_INFO),
        Response([{"error": {"code": 429, "details": RETRY_INFO}}], 429),
        Response({"error": {"code": 429, "details": RETRY_INFO}}),
        failure(402, "held", {"Retry-After": "2.5"}),
    ],
)
def test_the_wait_is_read_wherever_the_provider_puts_it(busy):
    with ScriptedModel(lambda call: busy) as server, pytest.raises(TransientError) as raised:
        complete(server.url, retries=0)
    assert raised.value.retry_after == 2.5


@pytest.mark.parametrize("model", ["m", "anthropic:m"])
@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_a_proxy_is_not_asked_for_this_machine_and_is_named_for_others(
    monkeypatch, variable, model
):
    if model != "m":
        pytest.importorskip("anthropic")
    for name in ("no_proxy", "http_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    answer = chat("answer") if model == "m" else message("answer")
    with ScriptedModel(lambda call: failure(403, "no")) as proxy:
        monkeypatch.setenv(variable, proxy.url.removesuffix("/v1"))
        with ScriptedModel(lambda call: answer) as server:
            for host in ("127.0.0.1", "localhost"):
                url = server.url.replace("127.0.0.1", host)
                assert complete(url, Sampling(model)).text == "answer"
        assert not proxy.calls
        with pytest.raises(EndpointError, match=f"or the proxy in {variable.upper()}"):
            complete("http://model.invalid/v1", Sampling(model))
