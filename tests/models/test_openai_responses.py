import pytest

from tests.support.calling import complete, complete_all, request
from tests.support.scripted_model import ScriptedModel, events, failure
from unseen._types import InputError
from unseen.models.base import Completion, FilteredError
from unseen.models.settings import Connection, Sampling

PRO = Sampling("responses:pro")
WHOLE = Completion("answer", "thought", "stop", 10, 30, 25, model_version="pro-2026-01-01")


def said(text, **fields):
    return {"type": "message", "content": [{"type": "output_text", "text": text}], **fields}


def response(*output, status="completed", **fields):
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "thought"}]}
    usage = {"input_tokens": 10, "output_tokens": 30, "total_tokens": 40}
    usage["output_tokens_details"] = {"reasoning_tokens": 25}
    usual = {"object": "response", "model": "pro-2026-01-01", "error": None, "usage": usage}
    return usual | {"status": status, "output": [thought, *output], **fields}


def test_the_request_and_its_reply():
    sampling = Sampling(PRO.model, 0.5, 99, "high", extra_body={"reasoning": {"summary": "auto"}})
    with ScriptedModel(lambda call: response(said("answer"))) as server:
        assert complete(server.url, sampling) == WHOLE
    (call,) = server.calls
    assert call.path == "/v1/responses"
    assert call.body == {
        "model": "pro",
        "input": [{"role": "user", "content": request().messages[0].content}],
        "temperature": 0.5,
        "max_output_tokens": 99,
        "reasoning": {"effort": "high", "summary": "auto"},
        "store": False,
    }
    with pytest.raises(InputError, match="--reasoning-effort"):
        Sampling(PRO.model, reasoning_effort="high", extra_body={"reasoning": {"effort": "low"}})


@pytest.mark.parametrize(
    "end",
    [
        {"type": "response.output_text.delta", "delta": "ans"},
        {"type": "error", "code": "server_error", "message": "Oops"},
        {"type": "response.failed", "response": response(status="failed", error={"code": "x"})},
    ],
)
def test_a_stream_is_retried_until_it_completes(end):
    begun = {"type": "response.created", "response": response(status="in_progress")}
    done = {"type": "response.completed", "response": response(said("answer"))}
    with ScriptedModel(lambda call: events(begun, done if call.number == 2 else end)) as server:
        reply = complete(server.url, PRO, stream=True)
    assert (reply.text, reply.output_tokens, server.calls[1].body["stream"]) == ("answer", 30, True)


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        (response(status="incomplete", incomplete_details={"reason": reason}), ending)
        for reason, ending in [("max_output_tokens", "length"), ("content_filter",) * 2]
    ]
    + [(response({"type": "message", "content": [{"type": "refusal"}]}), "content_filter")],
)
def test_why_it_ended(body, ending):
    with ScriptedModel(lambda call: body) as server:
        assert complete(server.url, PRO).finish_reason == ending


def test_commentary_is_not_the_answer():
    body = response(said("draft", phase="commentary"), said("answer", phase="final_answer"))
    with ScriptedModel(lambda call: body) as server:
        reply = complete(server.url, PRO)
    assert (reply.text, reply.thinking) == ("answer", "thought\n\ndraft")


def test_a_policy_block_is_not_retried():
    blocked = response(status="failed", error={"code": "bio_policy", "message": "Blocked"})
    with ScriptedModel(lambda call: blocked) as server, pytest.raises(FilteredError):
        complete(server.url, PRO)
    assert len(server.calls) == 1


def test_a_model_that_needs_it_gets_it_unasked():
    def openai(call):
        if call.path == "/v1/responses":
            return response(said("answer"))
        return failure(404, "This model is only supported in v1/responses")

    with ScriptedModel(openai) as server:
        connection = Connection(server.url, concurrency=1)
        assert complete_all(Sampling("pro"), connection, [request()] * 2) == [WHOLE] * 2
    assert len(server.calls) == 3
