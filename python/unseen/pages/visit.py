"""One request for a page."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace

from unseen.client import Client, Evaluation
from unseen.pages.calls import Viewer
from unseen.pages.rendering import Drawn, Frame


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

    def following_runs(self, *runs: Evaluation) -> Frame:
        """Live until the runs are finalised and unsealed."""
        if all(run.finalize_time and (run.item_set.retire_time or not run.sealed) for run in runs):
            return self.frame
        return self.following([run.to_dict() for run in runs])
