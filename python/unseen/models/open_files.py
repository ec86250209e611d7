"""Each call in flight holds a socket, and a process may usually open only 1,024 files."""

import sys
from collections.abc import Callable

# The database, the journal, the service's sockets and Python's own files.
_SPARE = 128
# A judge keeps connections of its own open.
_FILES_A_CALL = 2


def fitting_concurrency(concurrency: int, tell: Callable[[str], None]) -> int:
    """Raise this process's limit as far as `concurrency` needs, or else lower the concurrency."""
    if sys.platform == "win32":
        return concurrency
    import resource

    needed = _SPARE + _FILES_A_CALL * concurrency
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return concurrency
    limit = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
    fitting = max(1, (limit - _SPARE) // _FILES_A_CALL)
    if fitting < concurrency:
        tell(
            f"warning: this process may open {limit:,} files, so --concurrency is lowered to "
            f"{fitting}; for {concurrency}, raise the hard limit (ulimit -Hn) to {needed:,}"
        )
    return fitting
