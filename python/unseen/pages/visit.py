"""One request for a page."""

import hashlib
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from unseen.client import Client, Record
from unseen.pages.calls import Viewer
from unseen.pages.rendering import Drawn, Frame

_RECHECK_SECONDS = 5


class Unchanged(Exception):
    """The browser has this page already."""


@dataclass(frozen=True)
class Visit:
    viewer: Viewer
    client: Client
    id: str
    """Of the run or the set in the page's path."""
    query: Mapping[str, str]
    frame: Frame
    drawn: Drawn
    known_stamp: str | None

    def following(self, *state: object) -> Frame:
        """The frame of a live page that depends on nothing but `state`."""
        stamp = hashlib.sha256(repr(state).encode()).hexdigest()[:24]
        if stamp == self.known_stamp:
            raise Unchanged
        return replace(self.frame, stamp=stamp)

    def following_run(self, run: Record) -> Frame:
        """Live until it is finalised and unsealed."""
        settled = run.finalize_time and (run.item_set.retire_time or not run.sealed)
        return self.frame if settled else self.following_runs(run)

    def kept(self, state: object, draw: Callable[[], str]) -> str:
        """A page with figures. It is drawn again for another viewer, or once `state` changes."""
        return self.drawn.get((self.viewer.token, draw.__qualname__, state), draw)

    def following_runs(self, *runs: Record) -> Frame:
        # A reply that replaces a provider's error changes no count, so only time can tell.
        unsure = any(run.error_count and not run.finalize_time for run in runs)
        moment = time.time() // _RECHECK_SECONDS if unsure else None
        return self.following([run.to_dict() for run in runs], moment)
