"""One session's episodes."""

import uuid
from collections.abc import Mapping
from typing import Any

from openenv.core.env_server import Action, Environment, Observation, State
from openenv.core.env_server.types import EnvironmentMetadata
from pydantic import Field, ValidationError

from unseen import _core
from unseen._library import load
from unseen._types import InputError
from unseen.integrations._episodes.episode import Episode, check_playable
from unseen.integrations._episodes.items import Items, with_tables
from unseen.integrations._episodes.options import ItemOptions, PlayOptions


class UnseenAction(Action):
    message: str = Field(description="The policy's whole reply, with any thinking")


class UnseenObservation(Observation):
    """It never holds the seed, the instance or the fingerprint: each could give the answer away."""

    prompt: str = Field(description="The next message to the policy")
    puzzle: str
    level: int
    outcome: str | None = Field(default=None, description="How the episode ended, once it has")


class _Options(PlayOptions, ItemOptions):
    pass


class UnseenEnvironment(Environment[UnseenAction, UnseenObservation, State]):
    """`options` are the defaults of every `reset`."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self._defaults = with_tables(_parse(options)).model_dump()
        self._seed, self._index = self._defaults["seed"], 0
        self._episode: Episode | None = None
        self._episode_id: str | None = None

    def reset(
        self,
        seed: int | str | None = None,
        episode_id: str | None = None,
        *,
        index: int | None = None,
        instance: Mapping[str, Any] | str | None = None,
        **options: Any,
    ) -> UnseenObservation:
        """Start the next item, the first of `seed`, the one at `index`, or a given `instance`.

        The seed and the index carry on to the next reset. `options` are for this episode only.
        """
        # After a reset that is refused, no reply may be graded against the item before.
        self._episode = self._episode_id = None
        chosen = _parse(self._defaults | options | {"seed": self._seed if seed is None else seed})
        if instance is not None:
            item = load(options.get("puzzle", self._defaults["puzzle"]), instance)
        else:
            if index is None:
                index = self._index if seed is None else 0
            items = Items(chosen)
            for puzzle in items.puzzles:
                check_playable(puzzle, chosen)
            item = items.at(index)
            self._seed, self._index = chosen.seed, index + 1
        self._episode = Episode(item.puzzle, _core.instance_json(item), chosen)
        self._episode_id = episode_id or str(uuid.uuid4())
        return UnseenObservation(prompt=self._episode.prompt, puzzle=item.puzzle, level=item.level)

    def step(
        self, action: UnseenAction, timeout_s: float | None = None, **kwargs: Any
    ) -> UnseenObservation:
        """The reward is 0 until the step that ends the episode."""
        if (episode := self._episode) is None:
            raise InputError("no episode has started: call reset first, on the same WebSocket")
        feedback = episode.respond(action.message)
        return UnseenObservation(
            prompt=feedback,
            puzzle=episode.item.puzzle,
            level=episode.item.level,
            outcome=episode.outcome,
            reward=episode.reward,
            done=episode.outcome is not None,
        )

    @property
    def state(self) -> State:
        turns = self._episode.turns if self._episode else 0
        return State(episode_id=self._episode_id, step_count=turns)

    def get_metadata(self) -> EnvironmentMetadata:
        description = "Puzzles that nobody has seen, with verified rewards"
        return EnvironmentMetadata(
            name="unseen", description=description, version=_core.__version__
        )


def _parse(options: Mapping[str, Any]) -> _Options:
    # OpenEnv would report pydantic's own error as just "Invalid message".
    try:
        return _Options(**options)
    except ValidationError as error:
        fault = error.errors()[0]
        name = fault["loc"][0]
        if name not in _Options.model_fields:
            allowed = ", ".join(_Options.model_fields)
            raise InputError(f"no option {name!r:.40}; allowed: {allowed}") from None
        raise InputError(f"{name}: {fault['msg']}, not {options[str(name)]!r:.40}") from None
