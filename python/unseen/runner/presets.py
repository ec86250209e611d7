"""Named settings for `unseen eval`, and the levels that the demo plays."""

from dataclasses import dataclass

DEFAULT_ITEMS = 10
GAP_SAMPLES = 10


@dataclass(frozen=True)
class Preset:
    levels: dict[str, str]
    """The puzzles to run, each with its levels."""
    flags: dict[str, str | float]
    """Defaults for other flags, by their Python names."""


PRESETS = {
    "drawn": Preset(
        {"rulebook": "4,6,8,10,12,16,20,24,30,36,42,48", "operators": "3-13"},
        {"items": 10, "samples": 1},
    ),
    "quick": Preset(
        {"hanoi": "3-6", "checkers": "2-5", "river": "2-5", "blocks": "4,6,8,10", "game24": "3-5"},
        {"items": 5, "samples": 1},
    ),
    "illusion": Preset(
        {"hanoi": "1-12", "checkers": "1-15", "river": "2-5", "blocks": "2-40"},
        {
            "variant": "classic",
            "items": 1,
            "samples": 25,
            "temperature": 1.0,
            "max_tokens": 64_000,
            "timeout": 7200.0,
        },
    ),
    "tot": Preset(
        {"game24": "4", "crossword": "5", "writing": "4"},
        {"strategy": "tot", "temperature": 0.7, "max_nodes": 100, "chains": 100, "refinements": 10},
    ),
}

DEMO_LEVELS = {
    "rulebook": "4,8,16,32",
    "operators": "3,5,7,9",
    "hanoi": "3-8",
    "checkers": "2-7",
    "river": "2,4,6,8,10",
    "blocks": "4,8,12,16,20",
    "writing": "2,4,8,12",
}
"""In the order of play. A puzzle that isn't here comes after them, at its lowest levels."""
