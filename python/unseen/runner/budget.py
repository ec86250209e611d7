"""The tokens and dollars that one command has spent over all its runs, and its limits."""

from dataclasses import dataclass

from unseen._prices import Prices, in_dollars


@dataclass
class Spent:
    tokens: int = 0
    dollars: float = 0


@dataclass(frozen=True)
class Budget:
    """One model's view of `spent`, which it shares with the others."""

    spent: Spent
    prices: Prices | None
    max_tokens: int | None
    max_dollars: float | None

    @property
    def used_up(self) -> str | None:
        """The limit that has been reached, in words."""
        if self.max_tokens is not None and self.spent.tokens >= self.max_tokens:
            return "--max-total-tokens"
        if self.max_dollars is not None and self.spent.dollars >= self.max_dollars:
            return f"--budget, with {in_dollars(self.spent.dollars)} spent"
        return None

    def charge(self, input_tokens: int, output_tokens: int) -> None:
        self.spent.tokens += input_tokens + output_tokens
        if self.prices:
            self.spent.dollars += self.prices.dollars(input_tokens, output_tokens)

    def charge_for_judge(self, tokens: int) -> None:
        """Counts tokens but no dollars, since the judge's prices aren't known."""
        self.spent.tokens += tokens
