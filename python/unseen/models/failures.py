"""What a provider's error means for a run: wait and retry, lose one sample, or stop."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from unseen.models.access import Access
from unseen.models.base import EndpointError, FilteredError, RejectedError, TransientError
from unseen.models.bodies import dig, list_at, text_at

# Gemini refuses a key with 400, and OpenAI reports an empty account with 429.
_BAD_KEY = re.compile(r"api[ _-]?key", re.IGNORECASE)
_NO_CREDIT = re.compile(
    r"insufficient_quota|credit[ _]balance|billing_(error|hard_limit|not_active)"
    r"|(spend|usage)_limit_(exceeded|reached)|exceeded_current_quota"
)
_FILTERED = re.compile(
    r"content[ _](filter|policy|management)|moderation|flagged|(bio|cyber)_policy"
    r"|policy_violation|data_inspection_failed",
    re.IGNORECASE,
)
_IN_FLIGHT = re.compile(r"in[ _-]flight")
_LOOKED_AT = 4096


def retry_after(headers: Mapping[str, str], error: Any = None) -> float | None:
    """The seconds that a server asks us to wait, in a header or in Google's `RetryInfo`."""
    for name in ("retry-after-ms", "x-ms-retry-after-ms"):
        with suppress(ValueError):
            return float(headers.get(name, "")) / 1000
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    for detail in list_at(error, "details"):
        with suppress(ValueError):
            return float(text_at(detail, "retryDelay").removesuffix("s"))
    return None


def failure(access: Access, status: int, body: Any, headers: Mapping[str, str]) -> Exception:
    """What to raise for an error's body. `status` is 200 for one inside a reply."""
    if isinstance(body, list) and body:
        body = body[0]  # Gemini wraps its errors in an array.
    error = dig(body, "error") or body
    detail = access.quote(text_at(error, "message") or str(error or "no reason given"))
    metadata = dig(error, "metadata")
    # OpenRouter's own message says little, and the upstream provider's is here.
    if upstream := text_at(metadata, "raw"):
        detail = f"{detail} {access.quote(upstream)}"
    said = f"{access.name} answered {status}: {detail}"
    codes = [dig(error, "type"), dig(error, "code"), dig(error, "details", "error_code"), metadata]
    words = f"{json.dumps(codes)[:_LOOKED_AT]} {detail}"
    wait = retry_after(headers, error)
    if status in (200, 400, 403, 451) and _FILTERED.search(words):
        return FilteredError(f"{said} (the provider's filter refused this prompt)")
    if _NO_CREDIT.search(words) or (status == 403 and dig(metadata, "limit_source")):
        return EndpointError(f"{said} (check the account's credit and limits)")
    if status == 402:
        # OpenRouter holds the most that each call could cost, until that call ends.
        source = text_at(metadata, "limit_source")
        held = _IN_FLIGHT.search(source) if source else wait is not None or _IN_FLIGHT.search(words)
        if held:
            return TransientError(f"{said} (a lower --concurrency holds less credit)", wait)
        return EndpointError(said)
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(detail)):
        problem = "check the key in" if access.key else "set the key in"
        return EndpointError(f"{said} ({problem} {access.key_variable})")
    if status in (404, 405):
        return EndpointError(f"{said} (check --model and --base-url)")
    if status == 407:
        return EndpointError(said)
    if 400 <= status < 500 and status not in (408, 409, 429):
        return RejectedError(said, f"{text_at(error, 'param')[:100]}: {detail}")
    return TransientError(said, wait)
