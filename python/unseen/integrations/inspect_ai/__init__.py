"""The Inspect AI task `unseen/puzzles`. Inspect finds it through our entry point."""

from unseen._extras import require

require("inspect", "inspect_ai")

from unseen.integrations.inspect_ai._task import puzzles  # noqa: E402

__all__ = ["puzzles"]
