"""A local copy of each finished sample, kept until the service has acknowledged it.

It is what survives when the runner is killed, or the service fails, between a paid reply and its
commit.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from unseen.client import Attempt


class Journal:
    def __init__(self, evaluation_id: str, tell: Callable[[str], None]) -> None:
        state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        self.path = Path(state, "unseen", f"{quote(evaluation_id, safe='')}.jsonl")
        self._tell = tell
        self._warned = False

    def read(self) -> list[Attempt]:
        """What an earlier run left behind."""
        attempts = []
        with suppress(OSError), self.path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, TypeError):  # A kill can leave half a line.
                    attempts.append(Attempt(**json.loads(line)))
        return attempts

    def append(self, attempt: Attempt) -> None:
        # The line break comes first, to part this line from any half line before it.
        line = f"\n{json.dumps(attempt._asdict())}".encode()
        try:
            if not self.path.parent.is_dir():
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(line)
        except OSError as error:
            if not self._warned:
                self._tell(
                    f"can't write {self.path} ({error.strerror}), "
                    "so a crash would lose replies on their way to the service"
                )
            self._warned = True

    def clear(self) -> None:
        with suppress(OSError):
            self.path.unlink()
