"""A private puzzle: follow a row of letters through a list of swaps."""

import random
import string
from typing import Any


class Swaps:
    name = "swaps"
    description = "Follow a row of letters through swaps. The level is the number of swaps."
    version = 1
    levels = range(1, 41)

    def generate(self, level: int, rng: random.Random) -> dict[str, Any]:
        row = rng.sample(string.ascii_uppercase, 8)
        start, swaps = "".join(row), [rng.sample(range(1, 9), 2) for _ in range(level)]
        for a, b in swaps:
            row[a - 1], row[b - 1] = row[b - 1], row[a - 1]
        return {"start": start, "swaps": swaps, "end": "".join(row)}

    def prompt(self, instance: dict[str, Any]) -> str:
        swaps = "\n".join(f"Swap the letters in places {a} and {b}." for a, b in instance["swaps"])
        return (
            f"Start with the row {instance['start']}. Its places count from 1.\n{swaps}\n"
            'What is the row now? End with a line "Answer: <the row>".'
        )

    def solve(self, instance: dict[str, Any]) -> str:
        return instance["end"]

    def check(self, instance: dict[str, Any], answer: str) -> bool:
        return "".join(filter(str.isalnum, answer)).upper() == instance["end"]


puzzle = Swaps()
