import pytest

from tests.support.calling import complete
from tests.support.scripted_model import ScriptedModel, events, failure, message, message_events
from unseen.models.base import Completion, ModelError
from unseen.models.settings import Sampling

pytest.importorskip("anthropic")
CLAUDE = Sampling("anthropic:claude")


def test_thinking_and_its_tokens_are_kept(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "the-secret-key")
    usage = {"output_tokens": 30, "output_tokens_details": {"thinking_tokens": 25}}
    sampling = Sampling("anthropic:claude", 1.0, 64_000, "high", thinking_budget=60_000)
    with ScriptedModel(lambda call: message("answer", thinking="thought", usage=usage)) as server:
        assert complete(server.url, sampling) == Completion("answer", "thought", "stop", 10, 30, 25)
    (call,) = server.calls
    assert call.path == "/v1/messages"
    assert (call.headers.get("x-api-key") or call.headers["authorization"]).endswith("secret-key")
    del call.body["messages"]
    assert call.body == {
        "model": "claude",
        "max_tokens": 64_000,
        "temperature": 1,
        "stream": True,
        "thinking": {"type": "enabled", "budget_tokens": 60_000},
        "output_config": {"effort": "high"},
    }


def test_the_required_cap_leaves_room_for_an_answer():
    with ScriptedModel(lambda call: message("answer")) as server:
        complete(server.url.removesuffix("/v1"), Sampling("anthropic:c", thinking_budget=20_000))
    assert server.calls[0].body["max_tokens"] == 28_192


@pytest.mark.parametrize("reason", ["max_tokens", "model_context_window_exceeded"])
def test_both_cut_offs_are_length(reason):
    with ScriptedModel(lambda call: message("", thinking="so far", stop_reason=reason)) as server:
        reply = complete(server.url, CLAUDE)
    assert (reply.text, reply.finish_reason) == ("", "length")


def test_a_gateway_that_ignores_stream_is_understood():
    content = [{"type": "thinking", "thinking": "thought"}, {"type": "text", "text": "answer"}]
    body = {"content": content, "stop_reason": "end_turn", "usage": {"output_tokens": 4}}
    with ScriptedModel(lambda call: body) as server:
        assert complete(server.url, CLAUDE) == Completion("answer", "thought", "stop", None, 4)


def test_overload_is_retried_before_and_inside_a_stream():
    begun = list(message_events("half"))[:3]
    overloaded = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    script = [failure(529, "Overloaded"), events(*begun, overloaded), message("whole")]
    with ScriptedModel(lambda call: script[call.number - 1]) as server:
        reply = complete(server.url, CLAUDE)
    assert (reply.text, [tried.input_tokens for tried in reply.failed_tries]) == ("whole", [10])


def test_cached_tokens_count_as_input():
    usage = {"output_tokens": 3, "cache_read_input_tokens": 90}
    with ScriptedModel(lambda call: message("answer", usage=usage)) as server:
        assert complete(server.url, CLAUDE).input_tokens == 100


def test_a_stream_that_just_stops_is_no_reply():
    stream = events(*list(message_events("half"))[:3])
    with ScriptedModel(lambda call: stream) as server, pytest.raises(ModelError, match="finished"):
        complete(server.url, CLAUDE, retries=0)
