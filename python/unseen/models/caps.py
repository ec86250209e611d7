"""The token cap to send, given that a server refuses one above its model's own."""

import re
from collections.abc import Callable

from unseen.models.base import EndpointError, ModelError, RejectedError, Request
from unseen.models.settings import Sampling
from unseen.models.tokens import lowest_cap

_CAP_FIELD = re.compile(r"max[_ ]?(completion|output|new)?[_ ]?tokens", re.IGNORECASE)
# The room left in a context differs from prompt to prompt, whereas a model's own cap is fixed.
_CONTEXT = re.compile(r"context|max_model_len|input", re.IGNORECASE)


class TokenCaps:
    """If a server refuses the user's cap, the run stops. A cap that we chose is lowered."""

    def __init__(self, sampling: Sampling, tell: Callable[[str], None]) -> None:
        self._sampling = sampling
        self._tell = tell
        self._default = sampling.token_cap
        self._too_high = float("inf")

    def first(self, request: Request) -> int | None:
        cap = lowest_cap(self._default, request.max_tokens)
        return None if cap is not None and cap >= self._too_high else cap

    @staticmethod
    def is_the_cause(cap: int, rejection: RejectedError) -> bool:
        words = rejection.words
        return bool(_CAP_FIELD.search(words) or (cap > 99 and re.search(rf"\b{cap}\b", words)))

    def next(self, cap: int, rejection: RejectedError) -> int | None:
        """What to send in place of a `cap` that was refused. Raises if nothing will do."""
        for_this_prompt = bool(_CONTEXT.search(rejection.words))
        if self._default is None:
            # It was only what is left of the sample's budget, and the server's own cap is lower.
            if not for_this_prompt:
                self._too_high = min(self._too_high, cap)
            return None
        stated = re.search(rf"\b{cap} > (\d{{1,9}})\b", rejection.words)
        if self._sampling.max_tokens is None and stated and not for_this_prompt:
            lower = int(stated[1])
            if (self._sampling.thinking_budget or 0) < lower < cap:
                self._default = lower
                self._tell(
                    f"warning: {self._sampling.name} writes at most {lower:,} tokens, not the "
                    f"{self._sampling.token_cap:,} that this run records; give --max-tokens {lower}"
                )
                return lower
        kind = ModelError if for_this_prompt else EndpointError
        raise kind(f"{rejection} (start a new run with a lower --max-tokens)") from None
