"""What tokens cost."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

PRICE_NAMES = ("input_price", "output_price")
HIGHEST_PRICE = 1_000_000


@dataclass(frozen=True)
class Prices:
    """Dollars for a million tokens. The fields have the names that a run's settings give them."""

    input_price: float
    output_price: float

    @classmethod
    def among(cls, settings: Mapping[str, object]) -> Self | None:
        """None unless both are there. A caller's own settings may hold anything by these names."""
        found = [
            float(price)
            for price in map(settings.get, PRICE_NAMES)
            if isinstance(price, int | float) and 0 <= price <= HIGHEST_PRICE
        ]
        return cls(*found) if len(found) == len(PRICE_NAMES) else None

    def dollars(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6


def in_dollars(amount: float) -> str:
    """To the cent, but a small sum keeps two digits, so that it never looks free."""
    if amount == 0 or amount >= 0.1:
        return f"${amount:,.2f}"
    return f"${amount:.{1 - int(f'{amount:.1e}'.partition('e')[2])}f}"
