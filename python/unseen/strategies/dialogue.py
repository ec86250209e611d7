"""A dialogue: the model sends some steps and is shown the state that they lead to."""

from collections import deque

from unseen import _core
from unseen.models.base import Message
from unseen.models.intents import Continue
from unseen.strategies import reading
from unseen.strategies.base import Answer, Strategy
from unseen.strategies.meter import OUT_OF_BUDGET, Meter
from unseen.strategies.prompts import IMPOSSIBLE, position

_TURNS = 200
_IDLE_TURNS = 3
# Each turn shows the whole state, and keeping every turn would make the cost quadratic.
_REMEMBERED_TURNS = 4
_HOW = (
    "We will do this in turns. In each, send as many of the next steps as you like, and I will "
    'show you where they lead. Steps can\'t be taken back. End each reply with the line "Steps:" '
    "and then the steps to play now, in order, one a line."
)


class Dialogue(Strategy):
    track = "stepwise"
    assisted = True
    answers_in_one_reply = False
    needs_steps = True

    def calls(self, item: _core.Item) -> int:
        return self.options.max_calls or min(_TURNS, _core.move_limit(item) or 2 * item.level)

    async def answer(self, item: _core.Item, model: Meter) -> Answer:
        state = _core.start(item)
        rules = [self.statement(item), f"{_HOW} {self.reword(item, _core.step_format(item))}"]
        rules += [IMPOSSIBLE] * _core.may_be_impossible(item)
        opening = Message("user", "\n\n".join([*rules, self.reword(item, position(state))]))
        recent: deque[Message] = deque(maxlen=2 * _REMEMBERED_TURNS)
        seen, idle = {state.key}, 0
        for _ in range(self.options.max_calls or _TURNS):
            if (reply := await model.ask([opening, *recent], Continue(item, state))) is None:
                break
            if _core.may_be_impossible(item) and reading.claims_impossible(item, reply):
                return Answer.of(reply)
            steps = [step for step, _ in reading.steps(item, reply)]
            before, state = state, _core.advance(state, steps)
            if (not steps or state.violation) and _answers_outright(item, reply.text):
                return Answer.of(reply)
            idle = idle + 1 if state.key in seen else 0
            seen.add(state.key)
            if _core.is_final(state) or idle == _IDLE_TURNS:
                break
            recent.append(Message("assistant", reading.visible(reply.text) or "(nothing)"))
            recent.append(Message("user", self.reword(item, _feedback(before, state, steps))))
        else:
            return Answer.at(state, OUT_OF_BUDGET)
        return Answer.at(state, model.limit_hit)


def _answers_outright(item: _core.Item, text: str) -> bool:
    end = _core.replay(item, text)
    return end is not None and end.violation is None and _core.is_final(end)


def _feedback(before: _core.State, state: _core.State, steps: list[str]) -> str:
    played = len(_core.steps_taken(state)) - len(_core.steps_taken(before))
    if not steps:
        news = "I could read no step in that."
    elif state.violation:
        news = (
            f"I played {played} of your {len(steps)} steps and stopped at {steps[played]}. "
            f"Counting from the very start, {state.violation.message}."
        )
    else:
        news = "I played your steps."
    return f'{news}\n\n{position(state)}\n\nSend the next steps, after the line "Steps:".'
