"""Ids on a command line that takes either an evaluation's or an item set's."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unseen.client import Client


def names_a_set(client: "Client", text: str) -> bool:
    """A prefix without its tag is taken for an evaluation's, if any has it."""
    from unseen.client import NotFoundError

    if text.startswith(("set-", "ev-")):
        return text.startswith("set-")
    try:
        client.get_evaluation(text)
    except NotFoundError:
        return any(each.id.startswith(f"set-{text}") for each in client.list_item_sets())
    return False
