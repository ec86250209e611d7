"""The errors and the outcomes, which the extension raises and returns."""

from enum import StrEnum


class UnseenError(Exception):
    """The base of every error that `unseen` raises on purpose."""


class InputError(UnseenError, ValueError):
    """A bad puzzle name, level, parameter, instance or file. The message names the field."""


class BudgetError(UnseenError):
    """A search ran out of its node budget, so nothing is proved either way."""


class Outcome(StrEnum):
    """How an attempt ended. `MISSING` and `ERROR` appear in summaries only."""

    SOLVED = "solved"
    ILLEGAL = "illegal"
    WRONG = "wrong"
    ABBREVIATED = "abbreviated"
    TRUNCATED = "truncated"
    MALFORMED = "malformed"
    NO_ANSWER = "no_answer"
    MISSING = "missing"
    ERROR = "error"
    REFUSED = "refused"
