"""Keeps lm-eval from cutting a prompt, which it does to make room for the longest reply."""

import logging
from collections.abc import Mapping
from functools import cache
from typing import Any

from unseen import InputError

# What lm-eval assumes of a completions API, where it tokenizes the prompt itself.
_COMPLETIONS_LENGTH = 2048
# A low figure, since puzzles are full of digits and brackets.
_BYTES_A_TOKEN = 2
_SHORTEST_REPLY = 256


def context_length(model_args: Mapping[str, Any]) -> int | None:
    """The length to which lm-eval cuts a prompt and its reply, where its arguments show one."""
    url = str(model_args.get("base_url") or "").rstrip("/")
    no_tokenizer = str(model_args.get("tokenizer_backend", "auto")).lower() == "none"
    if url and (url.endswith("/chat/completions") or no_tokenizer):
        return None
    if url and model_args.get("tokenized_requests") is False:
        return None
    names = ("max_length", "max_model_len", "context_length")
    given = next((int(model_args[name]) for name in names if model_args.get(name)), None)
    return given or (_COMPLETIONS_LENGTH if url.endswith("/completions") else None)


def reply_tokens(asked: int, prompt: str, model_args: Mapping[str, Any]) -> int:
    """`asked`, or as many as leave the prompt whole."""
    length = context_length(model_args)
    if length is None:
        return asked
    room = length - 1 - len(prompt.encode()) // _BYTES_A_TOKEN
    if room < min(asked, _SHORTEST_REPLY):
        raise InputError(
            f"lm-eval would cut a prompt to fit {length:,} tokens: raise max_length in --model_args"
        )
    if room < asked:
        _warn(length, asked)
    return min(asked, room)


@cache
def _warn(length: int, asked: int) -> None:
    logging.getLogger("lm_eval.unseen").warning(
        f"a context of {length:,} tokens can't hold the prompt and a reply of {asked:,}, so "
        "replies get what the prompt leaves: raise max_length in --model_args"
    )
