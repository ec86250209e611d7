"""What the service asks of a plug-in's items, and who may bring their own."""

from unseen import _core
from unseen._catalog import is_plugin
from unseen.evidence.refusals import Refusal
from unseen.supply.context import Call


def require_solution(item: _core.Item) -> None:
    """No item goes out without a known solution. The core sees to that for built-in puzzles."""
    if is_plugin(item.puzzle):
        from unseen._plugins import conformance

        conformance.require_solution(item)


def load_callers(call: Call, puzzle: str, instance: str) -> _core.Item:
    """An instance that the caller brings.

    An entrant could rebuild a sealed item from its prompt, and try answers on the private check.
    """
    if is_plugin(puzzle) and not call.caller.operator:
        from unseen._plugins import loading

        if loading.is_installed(puzzle):
            raise Refusal(
                "OPERATOR_ONLY",
                f"{puzzle} is private, so only an operator may bring an instance of it: submit "
                "replies to an evaluation instead",
            )
    return _core.load(puzzle, instance)
