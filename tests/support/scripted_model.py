"""A model server on loopback that says what a test tells it to.

    with ScriptedModel(lambda call: "Answer: 1 + 2") as model:
        ...  # point a client at model.url, then look at model.calls

A script returns the reply's text, a `chat(...)` or `message(...)` body, or a whole `Response`.
"""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    number: int
    """Counts from 1, in order of arrival."""
    path: str
    headers: dict
    """With names in lower case."""
    body: dict

    @property
    def prompt(self):
        """The last message, or the prompt of a completions request."""
        if "messages" not in self.body:
            return self.body["prompt"]
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else "".join(part["text"] for part in content)


@dataclass
class Response:
    body: object = b""
    """Bytes go as they are, anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG = Response()
"""Send nothing until the server closes."""
TRICKLE = Response()
"""Send headers, then blanks for ever, as some servers do to hold a connection open."""
DROP = Response()
"""Close the connection without a word."""


def chat(content, finish_reason="stop", usage=(10, 20), **message_fields):
    """An OpenAI chat completion. `usage` is (input, output), a dict, or None."""
    if isinstance(usage, tuple):
        names = ("prompt_tokens", "completion_tokens", "total_tokens")
        usage = dict(zip(names, (*usage, sum(usage)), strict=True))
    reply = {"role": "assistant", "content": content, **message_fields}
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": reply, "finish_reason": finish_reason}],
        "usage": usage,
    }


def failure(status, text, headers=None, **fields):
    return Response({"error": {"message": text, **fields}}, status, headers or {})


def events(*payloads):
    """Server-sent events, named after their `type` where they have one."""
    lines = [
        (f"event: {payload['type']}\n" if "type" in payload else "")
        + f"data: {json.dumps(payload)}\n\n"
        for payload in payloads
    ]
    return Response("".join(lines).encode(), headers={"Content-Type": "text/event-stream"})


def streamed_chat(content, **message_fields):
    """An OpenAI chat completion, streamed in one piece."""
    body = chat(content, **message_fields) | {"object": "chat.completion.chunk"}
    (choice,) = body["choices"]
    choice["delta"] = choice.pop("message")
    response = events(body)
    response.body += b"data: [DONE]\n\n"
    return response


def message_events(text, thinking=None, stop_reason="end_turn", usage=None):
    """The events in which Anthropic streams a message."""
    start = {"id": "scripted", "type": "message", "role": "assistant", "model": "scripted"}
    start |= {"content": [], "usage": {"input_tokens": 10, "output_tokens": 1}}
    yield {"type": "message_start", "message": start}
    blocks = [(kind, body) for kind, body in [("thinking", thinking), ("text", text)] if body]
    for index, (kind, body) in enumerate(blocks):
        opening = {"type": kind, kind: ""}
        yield {"type": "content_block_start", "index": index, "content_block": opening}
        for half in (body[: len(body) // 2], body[len(body) // 2 :]):
            delta = {"type": f"{kind}_delta", kind: half}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    usage = usage or {"output_tokens": 20}
    yield {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}
    yield {"type": "message_stop"}


def message(text, **fields):
    """An Anthropic message, streamed."""
    return events(*message_events(text, **fields))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests of deadlines and interruptions hang up on purpose.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        raw = self.rfile.read(length)
        self.close_connection = True
        if len(raw) < length:
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.answer(self.path, headers, json.loads(raw))
        if response is HANG:
            self.server.closing.wait()
        elif response is TRICKLE:
            self.send_response(200)
            self.end_headers()
            while not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
        elif response is not DROP:
            self.close_connection = False
            self._send(response)

    def _send(self, response):
        body = response.body
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(response.status)
        usual = {"Content-Type": "application/json", "Content-Length": len(body)}
        for name, value in (usual | response.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class ScriptedModel(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, script: Callable[[Call], object]):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.calls = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self._arrival = threading.Condition()

    def answer(self, path, headers, body):
        with self._arrival:
            call = Call(len(self.calls) + 1, path, headers, body)
            self.calls.append(call)
            self._arrival.notify_all()
        result = self.script(call)
        if isinstance(result, Response):
            return result
        return Response(chat(result) if isinstance(result, str) else result)

    def wait_for_calls(self, count):
        with self._arrival:
            assert self._arrival.wait_for(lambda: len(self.calls) >= count, timeout=120)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()
