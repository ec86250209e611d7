"""The items that a model may have been trained on, with the prompts that it would have seen."""

import re
from typing import NamedTuple

from unseen._core import Item
from unseen._files.items import Fields, item_in, read_each
from unseen._types import InputError


class Leaked(NamedTuple):
    item: Item
    prompt: str | None
    """The file's own prompt. It is None if that equals ours, and empty if the row has none."""


def read_leaked(path: str) -> list[Leaked]:
    """The first of each fingerprint, since an item that is listed twice is no more evidence."""
    found: dict[str, Leaked] = {}
    for leaked in read_each(path, _leaked):
        found.setdefault(leaked.item.fingerprint, leaked)
    if not found:
        raise InputError(f"{path} holds no items")
    return list(found.values())


def _leaked(fields: Fields) -> Leaked:
    if (item := item_in(fields)) is None:
        raise InputError("a leaked row needs a puzzle and an instance, as unseen generate writes")
    match fields.get("prompt") or "":
        case str(prompt) | [{"role": "user", "content": str(prompt)}]:
            # Editors and spreadsheets change line ends and padding, which is no rewording.
            prompt = re.sub(r"\r\n?", "\n", prompt)
            if prompt.strip() == item.prompt:
                return Leaked(item, None)
            return Leaked(item, prompt if prompt.strip() else "")
    raise InputError("a prompt must be text, or a list of one user message")
