"""Optional dependencies."""

from importlib.util import find_spec

from unseen._types import UnseenError


def require(extra: str, *modules: str) -> None:
    """Raise an error that gives the install command, unless all of `modules` are installed."""
    for module in modules:
        if find_spec(module) is None:
            raise UnseenError(
                f"this needs {module}, from the {extra} extra: "
                f'run pip install ".[{extra}]" in a clone of unseen'
            )
