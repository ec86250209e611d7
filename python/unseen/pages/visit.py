"""One request for a page."""

import hashlib
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from unseen.client import Client, Record
from unseen.pages.calls import Viewer
from unseen.pages.rendering import Frame, PageCache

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
    cache: PageCache
    known_stamp: str | None

    def live_frame(self, *state: object) -> Frame:
        """The frame of a page that refreshes itself, and depends on nothing but `state`.

        Raises Unchanged if the browser's copy was made from the same state.
        """
        stamp = hashlib.sha256(repr(state).encode()).hexdigest()[:24]
        if stamp == self.known_stamp:
            raise Unchanged
        return replace(self.frame, stamp=stamp)

    def frame_of(self, run: Record) -> Frame:
        """A run's pages refresh themselves until it is finalised and unsealed."""
        settled = run.finalize_time and (run.item_set.retire_time or not run.sealed)
        return self.frame if settled else self.live_frame_of(run)

    def cached(self, state: object, draw: Callable[[], str]) -> str:
        """Call `draw` only if this viewer hasn't had the same page for the same `state`."""
        return self.cache.get((self.viewer.token, draw.__qualname__, state), draw)

    def live_frame_of(self, *runs: Record) -> Frame:
        # A reply that replaces a provider's error changes no count, so only time can tell.
        unsure = any(run.error_count and not run.finalize_time for run in runs)
        moment = time.time() // _RECHECK_SECONDS if unsure else None
        return self.live_frame([run.to_dict() for run in runs], moment)
