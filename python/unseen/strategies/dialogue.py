"""A dialogue: the model sends some steps and is shown the state that they lead to."""

from collections import deque

from unseen import _core
from unseen.models.base import Message
from unseen.models.intents import Continue
from unseen.strategies import prompts, reading
from unseen.strategies.base import Answer, Strategy
from unseen.strategies.meter import OUT_OF_BUDGET, Meter

_TURNS = 200
_IDLE_TURNS = 3
# Each turn shows the whole state, and keeping every turn would make the cost quadratic.
_REMEMBERED_TURNS = 4


class Dialogue(Strategy):
    track = "stepwise"
    assisted = True
    answers_in_one_reply = False
    needs_steps = True

    def calls(self, item: _core.Item) -> int:
        return self.options.max_calls or min(_TURNS, _core.move_limit(item) or 2 * item.level)

    async def answer(self, item: _core.Item, model: Meter) -> Answer:
        state = _core.start(item)
        rules = [
            self.statement(item),
            f"{prompts.TURNS} {self.reword(item, _core.step_format(item))}",
        ]
        rules += [prompts.IMPOSSIBLE] * _core.may_be_impossible(item)
        opening = Message("user", "\n\n".join([*rules, self.reword(item, prompts.position(state))]))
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
            feedback = prompts.next_turn(prompts.progress(before, state, steps), state)
            recent.append(Message("user", self.reword(item, feedback)))
        else:
            return Answer.at(state, OUT_OF_BUDGET)
        return Answer.at(state, model.limit_hit)


def _answers_outright(item: _core.Item, text: str) -> bool:
    end = _core.replay(item, text)
    return end is not None and end.violation is None and _core.is_final(end)
