"""One item played to its reward, in one turn or step by step."""

from unseen import _core
from unseen._catalog import by_name, find_puzzle
from unseen._types import InputError, Outcome
from unseen.integrations._episodes.options import PlayOptions
from unseen.integrations._grading import Completion, credit_for_steps, grade, last_words
from unseen.strategies import prompts, reading

_UNREADABLE_IN_A_ROW = 3


def check_playable(puzzle: str, options: PlayOptions) -> None:
    entry = find_puzzle(puzzle)
    if not entry.rankable:
        raise InputError(f"{puzzle} can't be trained on here, as filler can pass it")
    if options.stepwise and not entry.stepwise:
        able = ", ".join(name for name, it in by_name().items() if it.stepwise)
        raise InputError(f"{puzzle} can't be played stepwise; these can: {able}")
    _core.split_thinking("", markers=options.markers)  # Refuses a bad marker before any reply.


class Episode:
    """The reward comes once, at the end, and is what the hooks pay for the same plan in one reply.

    It starts from an instance, so it holds no planted plan that the reward could lean on.
    """

    def __init__(self, puzzle: str, instance: str, options: PlayOptions) -> None:
        check_playable(puzzle, options)
        self.item = _core.load(puzzle, instance)
        self.turns = self.illegal_steps = 0
        self.outcome: Outcome | None = None
        """None until the episode is over."""
        self.reward = 0.0
        self._options, self._unreadable = options, 0
        self._state = _core.start(self.item) if options.stepwise else None
        self.prompt = self._opening(self._state) if self._state else self.item.prompt

    def respond(self, completion: Completion) -> str:
        """Take the policy's reply, and return what it is told next."""
        if self.outcome is not None:
            raise InputError("this episode is over: start another")
        reply = last_words(completion, self._options.starts_in_thinking, self._options.markers)
        self.turns += 1
        return self._play(self._state, reply) if self._state else self._finish(reply)

    def stop(self) -> None:
        """End it where it stands, if it isn't over, as when a trainer's own limit cuts in."""
        if self.outcome is None:
            self.outcome = Outcome.NO_ANSWER
            if self._state and _core.steps_taken(self._state):
                self._fail(self._state, Outcome.WRONG)

    def _opening(self, start: _core.State) -> str:
        forgiven = self._options.max_illegal_steps
        # Neither limit depends on the item, or it would hint at the solution's length.
        limits = f"You have at most {self._options.max_turns} turns. " + (
            f"An illegal step is not played, and more than {forgiven} of them end the game."
            if forgiven
            else "An illegal step ends the game."
        )
        parts = [_core.statement(self.item), f"{prompts.TURNS} {_core.step_format(self.item)}"]
        parts += [prompts.IMPOSSIBLE] * _core.may_be_impossible(self.item)
        return "\n\n".join([*parts, limits, prompts.position(start)])

    def _play(self, before: _core.State, reply: str) -> str:
        if _core.may_be_impossible(self.item) and (
            _core.canonical_answer(self.item, reply) == _core.IMPOSSIBLE_REPLY
        ):
            return self._finish(reply)
        steps, announced = reading.turn(self.item, reply)
        state = _core.advance(before, steps)
        # Later, a new plan from the start would take steps back.
        if not _core.steps_taken(before) and self._is_whole_answer(announced, steps, state):
            return self._finish(announced)
        self._state = state
        self._unreadable = 0 if steps else self._unreadable + 1
        news = prompts.progress(before, state, steps)
        if state.violation:
            self.illegal_steps += 1
            if self.illegal_steps > self._options.max_illegal_steps:
                self._fail(state, Outcome.ILLEGAL)
                return f"Not solved: {state.violation.message}."
        if steps and _core.is_final(state):
            return self._finish(_core.answer_so_far(state))
        if self._unreadable == _UNREADABLE_IN_A_ROW or self.turns == self._options.max_turns:
            self.stop()
            return f"{news} Not solved: no turns are left."
        if not steps:
            news += f" {_core.step_format(self.item)}"
        return prompts.next_turn(news, state)

    def _is_whole_answer(self, text: str, steps: list[str], played: _core.State) -> bool:
        """Whether to grade the text as in one turn, rather than play its steps.

        Being right plays no part, or a reply could try one plan as an answer and another as steps.
        """
        end = _core.replay(self.item, text)
        if end is None or not (end.violation or _core.steps_taken(end)):
            return False  # Such as "Answer: 24", under the steps that make it.
        if _core.verify(self.item, text).found_by != "marker":
            return not steps and _core.is_final(end)
        # A marked list of moves is just the turn's steps, and may stop short of the goal.
        return not steps or (end.key, end.violation) != (played.key, played.violation)

    def _finish(self, answer: str) -> str:
        verdict, self.reward = grade(self.item, answer, self._options.partial_credit)
        self.outcome = verdict.outcome
        return f"{'Solved' if verdict.solved else 'Not solved'}: {verdict.message}."

    def _fail(self, state: _core.State, outcome: Outcome) -> None:
        self.outcome = outcome
        if self._options.partial_credit:
            self.reward = credit_for_steps(self.item, state)
