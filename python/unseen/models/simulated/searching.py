"""The simulated player's part in a search or a dialogue: proposing, judging and voting."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from unseen import _core
from unseen._core import State
from unseen.models.simulated.routes import Route
from unseen.models.simulated.solving import attempt, is_right

DRAWS = 8
_STEPS_A_TURN = 50
# Other good steps cost a solver call each, so they are sought only near the goal.
_NEAR_THE_GOAL = 6
_MOST_ALTERNATIVES = 40


def propose(route: Route, state: State, slip: float, random: Random) -> str:
    """Independent draws: each a step towards the goal, or a random one if it slips."""
    if route.is_out_of_reach:
        return route.reply
    good = _good_steps(route, state)
    draws = (
        random.choice(good) if good and random.random() >= slip else _stray(state, random)
        for _ in range(DRAWS)
    )
    return "\n".join(f"{step} (medium)" for step in draws if step) or "I see no step."


def judge(route: Route, state: State, part: str | None, slip: float, random: Random) -> str:
    """Says truly whether the state can be solved, unless it slips."""
    truth = route.solvable(state)
    if truth == "unknown":
        return "Verdict: likely"
    alive = truth == "yes" or (part is not None and part in _sound_parts(route, state))
    return "Verdict: sure" if alive != (random.random() < slip) else "Verdict: impossible"


def vote(route: Route, choices: Sequence[str], slip: float, random: Random) -> str:
    """Votes for the first right choice, or at random if it slips or none is right."""
    right = next((at for at, choice in enumerate(choices) if is_right(route, choice)), None)
    if right is None or random.random() < slip:
        right = random.randrange(len(choices))
    return f"Best: {right + 1}"


def review(route: Route, reply: str, slip: float, random: Random) -> str:
    if is_right(route, reply) != (random.random() < slip):
        return "Verdict: correct"
    return attempt(route, slip, random)


def next_steps(route: Route, state: State, slip: float, random: Random) -> str:
    """The next steps of the plan, up to the first slip."""
    if not (plan := route.plan(state)):
        return "I see no way on." if _core.steps_taken(state) else attempt(route, slip, random)
    steps: list[str] = []
    for step in plan[:_STEPS_A_TURN]:
        if random.random() < slip:
            steps.append(_stray(_core.advance(state, steps), random) or step)
            break
        steps.append(step)
    return "\n".join(["Steps:", *steps])


def _stray(state: State, random: Random) -> str | None:
    return _core.stray_step(state, random.getrandbits(63))


@lru_cache(maxsize=256)
def _good_steps(route: Route, state: State) -> list[str]:
    """Steps that shorten the plan. To stay solvable is not enough, as every state may be."""
    if not (plan := route.plan(state)):
        return []
    if len(plan) > _NEAR_THE_GOAL:
        return plan[:1]

    def shortens(step: str) -> bool:
        after = _core.advance(state, [step])
        rest = None if after.violation else route.plan(after)
        return rest is not None and len(rest) < len(plan)

    others = [step for step in _core.legal_steps(state) or plan if step != plan[0]]
    return [plan[0], *filter(shortens, others[:_MOST_ALTERNATIVES])]


@lru_cache(maxsize=256)
def _sound_parts(route: Route, state: State) -> list[str]:
    """The parts as they would be without the steps that did the harm."""
    sound = _core.start(route.item)
    for step in _core.steps_taken(state):
        after = _core.advance(sound, [step])
        if route.solvable(after) == "yes":
            sound = after
    return _core.parts(sound)
