"""The id `unseen-taskset`. verifiers looks only in the `__all__` of a top-level module."""

# A taskset that exports no harness gets `bash`, and with it a shell, under another `--env.id`.
from verifiers.v1.harnesses.null import NullHarness

from unseen.integrations.verifiers import UnseenTaskset
from unseen.integrations.verifiers._env import UnseenEnv

__all__ = ["NullHarness", "UnseenEnv", "UnseenTaskset"]
