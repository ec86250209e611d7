"""The ways in which servers of the chat completions API differ."""

import json

import pytest

from tests.support.calling import complete, complete_all, request
from tests.support.scripted_model import Response, ScriptedModel, chat, events, failure
from unseen.models.base import Completion, EndpointError, ModelError
from unseen.models.settings import Connection, Sampling


def reply_to(response, sampling=None, **connection):
    with ScriptedModel(lambda call: response) as server:
        return complete(server.url, sampling, **connection)


def chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


@pytest.mark.parametrize(
    "body",
    [
        chat("answer", reasoning_content="thought"),
        chat("answer", reasoning="thought"),
        chat("answer", reasoning="thought", reasoning_content=None),
        chat("answer", reasoning="thought", reasoning_content="thought"),
        chat(
            [
                {"type": "thinking", "thinking": [{"type": "text", "text": "thought"}]},
                {"type": "text", "text": "answer"},
            ]
        ),
    ],
)
def test_reasoning_is_kept_wherever_the_server_puts_it(body):
    assert reply_to(body) == Completion(
        "answer", "thought", "stop", 10, 20, model_version="scripted"
    )


@pytest.mark.parametrize(
    ("usage", "counts"),
    [
        (None, (None, None, None)),
        ({"prompt_tokens": 3, "completion_tokens_details": None}, (3, None, None)),
        (
            {"completion_tokens": 9, "completion_tokens_details": {"reasoning_tokens": 0}},
            (None, 9, 0),
        ),
        ({"prompt_tokens": -1, "completion_tokens": 10**30}, (None, None, None)),
        ({"prompt_tokens": True, "completion_tokens": "many"}, (None, None, None)),
    ],
)
def test_a_missing_or_senseless_count_is_none(usage, counts):
    reply = reply_to(chat("answer", usage=usage))
    assert (reply.input_tokens, reply.output_tokens, reply.reasoning_tokens) == counts


def test_a_cut_off_with_no_content_is_a_reply():
    reply = reply_to(chat(None, "length", reasoning="so far"))
    assert (reply.text, reply.thinking, reply.finish_reason) == ("", "so far", "length")


def test_a_refusal_is_a_reply():
    reply = reply_to(chat(None, refusal="I can't."))
    assert (reply.text, reply.finish_reason) == ("I can't.", "content_filter")


def test_a_full_context_is_a_cut_off():
    assert reply_to(chat("so far", "model_length")).finish_reason == "length"


def usage_of(read, written, total, **more):
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": total, **more}


DETAILS = {"completion_tokens_details": {"reasoning_tokens": 900}}
COUNTED = {
    "OpenAI": usage_of(10, 920, 930, **DETAILS),
    "Gemini": usage_of(10, 20, 930),
    "xAI": usage_of(10, 20, 930, **DETAILS),
    "no total": usage_of(10, 20, None, **DETAILS),
    "SGLang": usage_of(10, 920, 930, reasoning_tokens=900),
}


@pytest.mark.parametrize("usage", COUNTED.values(), ids=COUNTED)
def test_thinking_counts_as_output_wherever_it_is_reported(usage):
    reply = reply_to(chat("answer", usage=usage))
    assert (reply.input_tokens, reply.output_tokens, reply.reasoning_tokens) == (10, 920, 900)


TOO_LARGE = {
    "OpenAI": "max_tokens is too large: {}. This model supports at most 4096 completion tokens",
    "DeepSeek": "Invalid max_tokens value, the valid range of max_tokens is [1, 4096]",
    "vLLM": "'max_tokens' or 'max_completion_tokens' is too large: {}. The context length is 4096",
    "OpenRouter": "The maximum context length is 4096 tokens. You requested {} in the output",
}


def capped(complaint):
    def script(call):
        cap = call.body.get("max_tokens", 0)
        return failure(400, complaint.format(cap)) if cap > 4096 else f"cap {cap}"

    return ScriptedModel(script)


@pytest.mark.parametrize("complaint", TOO_LARGE.values(), ids=TOO_LARGE)
def test_the_rest_of_a_budget_gives_way_to_the_models_own_cap(complaint):
    requests = [request(max_tokens=left) for left in (200_000, 200_000, 300)]
    with capped(complaint) as server:
        replies = complete_all(Sampling("m"), Connection(server.url, concurrency=1), requests)
    assert [reply.text for reply in replies] == ["cap 0", "cap 0", "cap 300"]
    assert len(server.calls) == (5 if "context" in complaint else 4)


@pytest.mark.parametrize("complaint", TOO_LARGE.values(), ids=TOO_LARGE)
def test_the_users_own_cap_is_never_changed(complaint):
    kind = ModelError if "context" in complaint else EndpointError
    with capped(complaint) as server, pytest.raises(kind, match="a lower --max-tokens"):
        complete(server.url, Sampling("m", max_tokens=64_000))
    assert len(server.calls) == 1


def test_a_field_that_the_server_lacks_stops_the_run():
    unknown = failure(400, "Unrecognized request argument supplied: top_k")
    with pytest.raises(EndpointError, match="without top_k in --extra-body"):
        reply_to(unknown, Sampling("m", extra_body={"top_k": 5}))


def test_half_a_character_costs_only_that_character():
    body = json.dumps(chat("ab@", "length")).encode().replace(b"@", b"\xe2\x88")
    assert reply_to(Response(body)).text == "ab\ufffd"


def test_only_what_was_asked_for_is_sent():
    with ScriptedModel(lambda call: "answer") as server:
        complete(server.url, Sampling("qwen3:8b"))
        complete(server.url, Sampling("m", 0.0, 50, "high", extra_body={"top_k": 5}))
    bare, full = (call.body for call in server.calls)
    messages = [{"role": "user", "content": request().messages[0].content}]
    assert server.calls[0].path == "/v1/chat/completions"
    assert bare == {"model": "qwen3:8b", "messages": messages}
    asked = {"temperature": 0, "max_tokens": 50, "reasoning_effort": "high", "top_k": 5}
    assert full == {"model": "m", "messages": messages, **asked}


def test_the_cap_is_renamed_for_good_once_a_server_objects():
    def reasoning_model(call):
        if "max_tokens" in call.body:
            return failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")
        return str(call.body["max_completion_tokens"])

    with ScriptedModel(reasoning_model) as server:
        connection = Connection(server.url, concurrency=1, retries=0)
        requests = [request(), request(max_tokens=7), request(max_tokens=99)]
        replies = complete_all(Sampling("m", max_tokens=50), connection, requests)
    assert [reply.text for reply in replies] == ["50", "7", "50"]
    assert len(server.calls) == 4


def test_a_stream_ends_on_a_chunk_with_usage_and_no_choices():
    usage = {"choices": [], "usage": {"prompt_tokens": 1, "completion_tokens": 2}}
    stream = events(chunk(reasoning="hm"), chunk(content="a"), chunk("length", content="b"), usage)
    stream.body = b": keep-alive\r\n\r\n" + stream.body + b"data: [DONE]\n\n"
    with ScriptedModel(lambda call: stream) as server:
        assert complete(server.url, stream=True) == Completion("ab", "hm", "length", 1, 2)
    assert server.calls[0].body["stream_options"] == {"include_usage": True}


def test_a_stream_that_just_stops_is_no_reply():
    with pytest.raises(ModelError, match="no finished reply"):
        reply_to(events(chunk(content="moves = [")), stream=True, retries=0)


def test_a_tag_opened_by_the_chat_template_is_put_back():
    sampling = Sampling("m", starts_in_thinking=True)
    assert reply_to(chat("draft", "length"), sampling).text == "<think>draft"
    assert reply_to(chat("answer", reasoning="apart"), sampling).text == "answer"
