"""The planted plan of a stored item, from its set's seed. `sealing` says when it may be served."""

from unseen import _planted
from unseen._catalog import by_name, facts
from unseen.evidence.items import Item
from unseen.store.item_sets import ItemSet


def is_derivable(item_set: ItemSet, stored: Item) -> bool:
    """An imported item has no draw, and another generator would draw another item."""
    puzzle = item_set.cells[stored.cell]["puzzle"]
    return (
        facts(puzzle).planted
        and stored.draw is not None
        and item_set.versions[f"{puzzle}.generator"] == by_name()[puzzle].generator_version
    )


def derive(item_set: ItemSet, stored: Item) -> str | None:
    """It costs as much as making the item did."""
    if stored.draw is None or not is_derivable(item_set, stored):
        return None
    found = _planted.derive(item_set.cells[stored.cell], item_set.seed, [stored.draw])
    return dict(found).get(stored.instance)
