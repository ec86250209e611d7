"""The styles in which an item can be put to a model."""

from typing import Literal, get_args

from unseen import _core

Style = Literal["standard", "algorithm", "disguised"]
STYLES: tuple[str, ...] = get_args(Style)
CUSTOM = "custom"
"""What a run records when its caller words the prompts. The service serves it standard ones."""


def prompt_of(item: _core.Item, style: str) -> str:
    """Raises InputError for a style that the item's puzzle lacks."""
    if style == "algorithm":
        return _core.algorithm_prompt(item)
    return _core.disguised_prompt(item) if style == "disguised" else item.prompt
