"""Ids that may be either an evaluation's or an item set's."""

from unseen._types import InputError
from unseen.client._client import Client
from unseen.client._errors import NotFoundError


def names_a_set(client: Client, text: str) -> bool:
    """Raises InputError for a prefix without its tag that fits one of each."""
    if text.startswith(("set-", "ev-")):
        return text.startswith("set-")
    # An unset shell variable starts every id, and as a filter it would choose every evaluation.
    if not text or not any(each.id.startswith(f"set-{text}") for each in client.list_item_sets()):
        return False
    try:
        client.get_evaluation(text)
    except NotFoundError:
        return True
    raise InputError(f"{text!r} starts both an evaluation's id and an item set's")
