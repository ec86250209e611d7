"""The errors and the outcomes, which the extension raises and returns."""

from enum import StrEnum
from typing import Any


class UnseenError(Exception):
    """The base of every error that `unseen` raises on purpose."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Python would call the class with `args`, which is not what every subclass takes.
        return type(self).__new__, (type(self), *self.args), self.__dict__


class InputError(UnseenError, ValueError):
    """A bad puzzle name, level, parameter, instance or file. The message names the field."""


class BudgetError(UnseenError):
    """A search gave up after its fixed number of steps. A solution may still exist."""


class PluginError(UnseenError):
    """A plug-in can't be loaded, or failed. The reply being graded, if any, gets no verdict."""

    def __init__(self, public: str, private_detail: str = "") -> None:
        super().__init__(f"{public}: {private_detail}" if private_detail else public)
        # What the service may pass on. A plug-in's own words could quote an instance.
        self.public = public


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
