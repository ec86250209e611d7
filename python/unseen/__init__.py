"""Reasoning evaluation on puzzles that nobody has seen.

The names in `__all__` are public: here, in `unseen.client`, and in the modules under
`unseen.integrations`. So are the gRPC stubs in `unseen.v1`. All else is private.
"""

from typing import TYPE_CHECKING

from unseen._catalog import Puzzle
from unseen._core import (
    Candidate,
    Item,
    Solution,
    State,
    Verdict,
    Violation,
    __version__,
    analyze_trace,
    solve,
    verify,
)
from unseen._library import catalog, generate, load, pass_at_k, simulate, verify_many
from unseen._types import BudgetError, InputError, Outcome, PluginError, UnseenError

if TYPE_CHECKING:
    from unseen.client import AsyncClient, Client
    from unseen.runner.function import evaluate

__all__ = [
    "AsyncClient",
    "BudgetError",
    "Candidate",
    "Client",
    "InputError",
    "Item",
    "Outcome",
    "PluginError",
    "Puzzle",
    "Solution",
    "State",
    "UnseenError",
    "Verdict",
    "Violation",
    "__version__",
    "analyze_trace",
    "catalog",
    "evaluate",
    "generate",
    "load",
    "pass_at_k",
    "simulate",
    "solve",
    "verify",
    "verify_many",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # The clients load gRPC, which a library user shouldn't wait for.
        if name in ("AsyncClient", "Client"):
            from unseen import client

            return getattr(client, name)
        if name == "evaluate":
            from unseen.runner.function import evaluate

            return evaluate
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
