"""Tasks for lm-evaluation-harness: the YAML files of this folder, and the hooks that they name."""

from pathlib import Path

__all__ = ["include_path"]


def include_path() -> Path:
    """The folder to give lm-eval as `--include_path`."""
    return Path(__file__).parent
