"""Ids that may be either an evaluation's or an item set's."""

from unseen._types import InputError
from unseen.client._client import Client
from unseen.client._errors import NotFoundError


def names_a_set(client: Client, text: str) -> bool:
    """Whether an id, or its start, is a set's. InputError if it fits an evaluation too."""
    if text.startswith(("set-", "ev-")):
        return text.startswith("set-")
    # An empty text, as from an unset shell variable, would be a prefix of every set's id.
    if not text or not any(each.id.startswith(f"set-{text}") for each in client.list_item_sets()):
        return False
    try:
        client.get_evaluation(text)
    except NotFoundError:
        return True
    raise InputError(f"{text!r} starts both an evaluation's id and an item set's")
