import pytest

from tests.support.calling import complete, complete_all, request
from tests.support.scripted_model import ScriptedModel, events, failure, message, message_events
from unseen.models.base import Completion, EndpointError, ModelError
from unseen.models.settings import Connection, Sampling

pytest.importorskip("anthropic")
CLAUDE = Sampling("anthropic:claude")


def test_thinking_and_its_tokens_are_kept(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "the-secret-key")
    usage = {"output_tokens": 30, "output_tokens_details": {"thinking_tokens": 25}}
    sampling = Sampling("anthropic:claude", 1.0, 64_000, "high", thinking_budget=60_000)
    with ScriptedModel(lambda call: message("answer", thinking="thought", usage=usage)) as server:
        assert complete(server.url, sampling) == Completion(
            "answer", "thought", "stop", 10, 30, 25, model_version="scripted"
        )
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
        complete(server.url.removesuffix("/v1"), Sampling("anthropic:c", thinking_budget=70_000))
    assert server.calls[0].body["max_tokens"] == 78_192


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


def test_a_refusal_is_the_providers():
    with ScriptedModel(lambda call: message("I was", stop_reason="refusal")) as server:
        assert complete(server.url, CLAUDE).finish_reason == "content_filter"


def adaptive_only(call):
    if "temperature" in call.body:
        return failure(400, "`temperature` is deprecated for this model.")
    if call.body.get("thinking", {}).get("type") == "enabled":
        return failure(
            400, '"thinking.type.enabled" is not supported. Use "thinking.type.adaptive"'
        )
    return message("answer", thinking="thought" if "thinking" in call.body else None)


def test_an_effort_turns_adaptive_thinking_on_and_the_default_temperature_is_left_out():
    with ScriptedModel(adaptive_only) as server:
        reply = complete(server.url, Sampling("anthropic:c", 1.0, reasoning_effort="high"))
    assert reply.thinking == "thought"
    sent = server.calls[-1].body
    assert sent["thinking"] == {"type": "adaptive", "display": "summarized"}
    assert (sent["output_config"], sent["max_tokens"]) == ({"effort": "high"}, 64_000)


@pytest.mark.parametrize(
    ("sampling", "advice"),
    [
        (Sampling("anthropic:c", temperature=0.5), "without --temperature"),
        (Sampling("anthropic:c", thinking_budget=2000), "--reasoning-effort in place of"),
    ],
)
def test_a_setting_that_the_model_lacks_stops_the_run(sampling, advice):
    with ScriptedModel(adaptive_only) as server, pytest.raises(EndpointError, match=advice):
        complete(server.url, sampling)
    assert len(server.calls) == 1


def test_an_older_model_gets_its_own_cap_and_no_adaptive_thinking():
    def older(call):
        if "thinking" in call.body:
            return failure(400, "adaptive thinking is not supported on this model")
        if (cap := call.body["max_tokens"]) > 32_000:
            return failure(400, f"max_tokens: {cap} > 32000, the most output tokens for c")
        return message(str(cap))

    told, sampling = [], Sampling("anthropic:c", reasoning_effort="low")
    with ScriptedModel(older) as server:
        connection = Connection(server.url, concurrency=1)
        replies = complete_all(sampling, connection, [request()] * 2, told.append)
    assert ([reply.text for reply in replies], len(server.calls)) == (["32000"] * 2, 4)
    assert "--thinking-budget" in told[0]
    assert "--max-tokens 32000" in told[1]
