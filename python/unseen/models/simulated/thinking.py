"""Made-up thinking with candidate solutions in it, so that trace analyses have work to do."""

from random import Random

from unseen.models.simulated.routes import Route
from unseen.models.simulated.solving import attempt

_OPENINGS = (
    "Let me restate the rules to myself and look at where things stand.",
    "First I should work out what the goal needs, and then work backwards from it.",
    "I'll write a draft, and then go through it step by step.",
)
_DOUBTS = (
    "Wait, I am not sure of the middle of that. Let me try again.",
    "Hmm. Is there another way? I should look before I commit.",
    "Let me go over it once more from the start, to be safe.",
)
_HOPELESS = 0.02
_MOST_DRAFTS = 3
_LONGEST_DRAFT = 50_000


def think(meant: Route, reply: str, slip: float, random: Random) -> str:
    """Some drafts and then the reply. It never affects the reply's chance of being right."""
    parts = [random.choice(_OPENINGS)]
    if len(meant.reply) > _LONGEST_DRAFT:
        return f"{parts[0]}\n\nThis is too long to draft, so I'll write it straight out."
    # Like the models it stands in for, it tries less hard once success is out of reach.
    if (1 - slip) ** len(meant.steps) > _HOPELESS:
        for _ in range(random.randint(0, _MOST_DRAFTS)):
            parts += [attempt(meant, slip, random), random.choice(_DOUBTS)]
    return "\n\n".join([*parts, reply, "I'll go with that."])
