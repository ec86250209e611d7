"""The task, and its `-T` arguments."""

from typing import Any

import click
from inspect_ai import Task, task
from inspect_ai.dataset import Sample

from unseen import _core
from unseen._catalog import overall_grader_version
from unseen._types import InputError
from unseen.integrations import _selection
from unseen.integrations.inspect_ai import _scoring


class _ArgumentError(click.ClickException, InputError):
    """Inspect's command line prints this kind as one line, and any other with a traceback."""


@task
def puzzles(
    puzzle: _selection.Names = None,
    levels: _selection.Levels = None,
    items: int | None = None,
    variant: str | None = None,
    parameters: dict[str, Any] | None = None,
    seed: int | str | None = None,
    epochs: int = 1,
    starts_in_thinking: bool = False,
    server: str | None = None,
    item_set: str | None = None,
    label: str | None = None,
    sealed: bool = False,
    tls: bool | None = None,
    ca_file: str | None = None,
) -> Task:
    """Freshly generated reasoning puzzles, verified exactly. See docs/integrations/inspect.md."""
    selection = _selection.Selection(puzzle, levels, items, variant, parameters, seed)
    common: dict[str, Any] = {"epochs": epochs, "version": overall_grader_version()}
    try:
        if server is None:
            if item_set or label or sealed or tls or ca_file:
                raise InputError("item_set, label, sealed, tls and ca_file need -T server")
            samples = [_sample(item) for item in selection.generate()]
            return Task(samples, scorer=_scoring.verified(starts_in_thinking), **common)
        request = _source(selection, item_set) | {"sealed": sealed, "label": str(label or "")}
    except InputError as error:
        raise _ArgumentError(str(error)) from None

    # Inspect loads this module at every start, and most runs need no gRPC.
    from unseen.integrations.inspect_ai._served import Served, submitted

    endpoint = {"address": server, "tls": tls, "ca_file": ca_file}
    return Task(Served(endpoint, request), scorer=submitted(endpoint, starts_in_thinking), **common)


def _sample(item: _core.Item) -> Sample:
    # With the fingerprint as the id, a retry never takes one item's result for another's.
    return _scoring.sample(f"{item.puzzle}:{item.fingerprint}", item, _core.instance_json(item))


def _source(selection: _selection.Selection, item_set: str | None) -> dict[str, Any]:
    if item_set is None:
        return {"spec": selection.cells(), "seed": selection.seed}
    if selection != _selection.Selection():
        raise InputError("item_set fixes the items, so it takes no puzzle, levels or the like")
    return {"item_set": item_set}
