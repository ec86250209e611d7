"""The tasks, and their rewards."""

import asyncio
import itertools
from collections.abc import Iterator

import verifiers.v1 as vf

from unseen import _core
from unseen._types import BudgetError, Outcome
from unseen.integrations._episodes.episode import Episode, check_playable
from unseen.integrations._episodes.items import Items, with_tables
from unseen.integrations._episodes.options import ItemOptions, PlayOptions


class UnseenConfig(vf.TasksetConfig, PlayOptions, ItemOptions):
    """The options under `--env.taskset`."""

    id: str = "unseen-taskset"


class UnseenData(vf.TaskData):
    """All that a worker needs to play and score a task. The policy gets only `prompt`."""

    puzzle: str
    level: int
    split: str
    instance: str
    play: PlayOptions


class UnseenTask(vf.Task[UnseenData]):
    def start(self) -> Episode:
        return Episode(self.data.puzzle, self.data.instance, self.data.play)

    @vf.reward
    async def reward(self, trace: vf.Trace) -> float:
        """Plays the trace's replies again, so that the task is scored under any `--env.id`."""
        episode = await asyncio.to_thread(self._replay, trace.assistant_messages)
        solved = episode.outcome is Outcome.SOLVED
        trace.record_metrics({"solved": solved, "illegal_steps": episode.illegal_steps})
        trace.info["outcome"] = str(episode.outcome)
        return episode.reward

    async def validate(self, runtime: vf.Runtime) -> bool | None:
        """Whether the solver's answer earns 1. None where the item is past the solver."""
        # The solver's answer has no thinking to close.
        play = self.data.play.model_copy(update={"starts_in_thinking": False})
        episode = Episode(self.data.puzzle, self.data.instance, play)
        try:
            solution = await asyncio.to_thread(_core.solve, episode.item)
        except BudgetError:
            return None
        episode.respond(solution.text if solution else _core.IMPOSSIBLE_REPLY)
        return episode.reward == 1

    def _replay(self, replies: list[vf.AssistantMessage]) -> Episode:
        episode = self.start()
        for reply in replies:
            if episode.outcome is None:
                episode.respond([reply.model_dump()])
        episode.stop()
        return episode


class UnseenTaskset(vf.Taskset[UnseenTask, UnseenConfig]):
    """The endless items of one split."""

    INFINITE = True

    def __init__(self, config: UnseenConfig) -> None:
        super().__init__(config)
        self._play = PlayOptions(**config.model_dump(include=set(PlayOptions.model_fields)))
        self._items = Items(with_tables(config))
        for puzzle in self._items.puzzles:
            check_playable(puzzle, self._play)

    def load(self) -> Iterator[UnseenTask]:
        for item in map(self._items.at, itertools.count()):
            instance = _core.instance_json(item)
            data = UnseenData(
                name=f"{item.puzzle}:{item.level}",
                prompt=Episode(item.puzzle, instance, self._play).prompt,
                puzzle=item.puzzle,
                level=item.level,
                split=self.config.split,
                instance=instance,
                play=self._play,
            )
            yield UnseenTask(data, self.config.task)
