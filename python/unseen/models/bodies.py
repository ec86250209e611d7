"""Reading response bodies from servers that may send anything."""

import json
import re
from collections.abc import Iterator
from typing import Any

from unseen.models.base import Completion

_EVENT_STREAM = re.compile(rb"\s*(data:|event:|id:|retry:|:)")
_MOST_TOKENS = 2**31 - 1


class BadBodyError(Exception):
    """The body is not the reply that the API describes."""

    def __init__(self, message: str, unfinished: Completion | None = None) -> None:
        super().__init__(message)
        self.unfinished = unfinished
        """What it did hold, which the provider may bill."""


def payloads(body: bytes) -> Iterator[dict[str, Any]]:
    """The JSON object of a plain body, or those of an event stream.

    The body decides which it is, since servers mislabel them and some ignore `stream`.
    """
    texts = [body]
    if _EVENT_STREAM.match(body):
        lines = (line[5:].strip() for line in body.splitlines() if line.startswith(b"data:"))
        texts = [line for line in lines if line not in (b"", b"[DONE]")]
    for text in texts:
        try:
            # llama.cpp can cut a reply off in the middle of a character.
            payload = json.loads(text.decode("utf-8-sig", "replace"), strict=False)
        except (ValueError, RecursionError):
            payload = None
        if not isinstance(payload, dict):
            raise BadBodyError("the body is not a JSON object")
        yield payload


def dig(value: Any, *path: str) -> Any:
    """The value at a path of keys, or None if any of the way is missing."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *path: str) -> str:
    found = dig(value, *path)
    return found if isinstance(found, str) else ""


def list_at(value: Any, *path: str) -> list[Any]:
    found = dig(value, *path)
    return found if isinstance(found, list) else []


def count_at(value: Any, *path: str) -> int | None:
    found = dig(value, *path)
    return found if type(found) is int and 0 <= found <= _MOST_TOKENS else None


def token_counts(usage: Any, read: str, written: str) -> tuple[int | None, int | None, int | None]:
    """(input, output, reasoning) of an OpenAI-style usage, where the output includes the reasoning.

    Gemini and xAI leave the reasoning out of their output, and show it in the total.
    """
    inputs, outputs, total = (count_at(usage, name) for name in (read, written, "total_tokens"))
    reasoning = count_at(usage, f"{written}_details", "reasoning_tokens")
    reasoning = count_at(usage, "reasoning_tokens") or reasoning  # SGLang
    if total is not None and inputs is not None and total - inputs > (outputs or 0):
        if outputs is not None:
            reasoning = reasoning or total - inputs - outputs
        outputs = total - inputs
    if reasoning and outputs is not None and reasoning > outputs:
        outputs = min(outputs + reasoning, _MOST_TOKENS)
    return inputs, outputs, reasoning


def split_blocks(content: Any) -> tuple[str, str]:
    """(text, thinking) of a message's content: a string, null, or a list of typed blocks."""
    if content is None or isinstance(content, str):
        return content or "", ""
    if not isinstance(content, list):
        raise BadBodyError("the message's content is not text")
    text = "".join(text_at(block, "text") for block in content)
    return text, "".join(split_blocks(dig(block, "thinking"))[0] for block in content)
