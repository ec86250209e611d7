"""Token counts where no provider has given one."""

import re

from unseen.models.base import Completion, Request

# Tokenizers keep a short word, up to three digits or a short run of punctuation together.
_PIECE = re.compile(r"[^\W\d]{1,8}|\d{1,3}|[^\w\s]{1,3}")


def estimate_tokens(text: str) -> int:
    """A rough count that errs low, so an answer that it says can't fit really can't."""
    return _PIECE.subn("", text)[1]


def tokens_spent(request: Request, completion: Completion) -> tuple[int, int]:
    """A call's input and output tokens. A missing count is estimated, so budgets still hold."""
    sent, received = completion.input_tokens, completion.output_tokens
    if sent is None:
        sent = sum(estimate_tokens(message.content) for message in request.messages)
    if received is None:
        received = estimate_tokens(completion.thinking) + estimate_tokens(completion.text)
    return sent, received


def lowest_cap(*caps: int | None) -> int | None:
    return min((cap for cap in caps if cap is not None), default=None)
