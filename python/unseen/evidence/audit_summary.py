"""The audit of a bundle's summary, against the verdicts that the bundle holds."""

import json
from collections.abc import Collection
from typing import Any

from unseen import stats
from unseen.evidence import mismatches
from unseen.evidence.mismatches import AuditError, Mismatch
from unseen.stats.records import STATISTICS_VERSION, Run

ADDED_KEYS = frozenset(
    {
        "statistics_version",
        "regraded_from",
        "zero_level",
        "cut_off",
        "regraded",
        "guesses",
        "adaptive",
        "dollars",
    }
)
"""The keys, at any depth, that summaries have gained since the first release."""

_RESTS_ON = {
    **dict.fromkeys(("candidates", "thinking_tokens", "thinking_estimated"), "thinking"),
    "effort_falls": "thinking",
    "search": "search",
}


def check(
    stated: Any, run: Run, unstated_traces: Collection[tuple[str, str]], version: int
) -> list[str]:
    """Raises AuditError unless the summary follows from `run`. `version` is the format's.

    Format 1 doesn't hold what its grader found in traces, so figures that rest on those can only be
    set against today's. The ones that differ for that reason are returned.
    """
    derived = json.loads(json.dumps(stats.summarize(run)))

    def rests_on_unstated(mismatch: Mismatch) -> bool:
        match mismatch.path:
            case ("summary", "points", int(index), str(key), *_):
                return (derived["points"][index]["puzzle"], _RESTS_ON.get(key)) in unstated_traces
            case ("summary", "search", *_):
                return any(kind == "search" for _, kind in unstated_traces)
        return False

    unconfirmed = []
    # Every later format counts its guesses, so a summary without the count hides them.
    optional = ADDED_KEYS if version == 1 else ADDED_KEYS - {"guesses"}
    for mismatch in mismatches.find(stated, derived, "summary", optional=optional):
        if rests_on_unstated(mismatch):
            unconfirmed.append(str(mismatch))
        elif run.statistics_version > STATISTICS_VERSION:
            raise AuditError(
                f"the summary can't be checked, as it states statistics version "
                f"{run.statistics_version} and this release has {STATISTICS_VERSION}: upgrade "
                f"unseen ({mismatch})"
            )
        else:
            raise AuditError(str(mismatch))
    return unconfirmed
