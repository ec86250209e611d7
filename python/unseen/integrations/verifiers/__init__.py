"""An environment for verifiers, which finds it under the id `unseen-taskset`."""

from unseen._extras import require

require("verifiers", "verifiers")

from unseen.integrations.verifiers._taskset import UnseenConfig, UnseenTaskset  # noqa: E402

__all__ = ["UnseenConfig", "UnseenTaskset"]
