"""An evaluation's summary. Once it is finalised, it may gain keys, but no value changes."""

import hashlib
import json
from contextlib import suppress
from typing import Any, cast

from unseen import stats
from unseen._results import Summary
from unseen.evaluations import regrading, sealing, stats_input
from unseen.evidence.records import Graders
from unseen.stats.records import STATISTICS_VERSION
from unseen.store import Conflict, StoreError, summaries
from unseen.store.evaluations import Evaluation
from unseen.store.schema import graders_text
from unseen.supply.context import Call
from unseen.v1 import analysis_pb2

_LAYOUT = hashlib.sha256(analysis_pb2.DESCRIPTOR.serialized_pb).hexdigest()[:16]


def of(call: Call, evaluation: Evaluation, graders: Graders) -> Summary:
    """Under other graders than its own, this is a second summary, which is kept in the same way."""
    in_outline = not sealing.shows_verdicts(evaluation)

    def compute() -> Summary:
        return stats.summarize(stats_input.read(call, evaluation, graders), in_outline)

    if evaluation.finalize_time is None:
        return compute()
    key = summaries.Key(evaluation.number, graders_text(graders), in_outline)
    with call.database.read() as connection:
        kept = summaries.find(connection, key)
    if kept and kept.layout == _LAYOUT:
        return cast(Summary, json.loads(kept.summary))
    if kept:
        return cast(
            Summary,
            _with_added_keys(json.loads(kept.summary), compute(), analysis_pb2.Summary.DESCRIPTOR),
        )
    if (evaluation.statistics_version or 1) > STATISTICS_VERSION:
        raise regrading.outdated(f"evaluation {evaluation.id}")
    summary = compute()
    # It can be worked out again, so a full disk needn't keep anyone from reading.
    with suppress(StoreError, Conflict), call.database.write() as connection:
        summaries.add(connection, key, summaries.Kept(_LAYOUT, json.dumps(summary)))
    return summary


def _with_added_keys(kept: Any, today: Any, message: Any) -> Any:
    """The fields that `message` has in this release: from `kept` wherever that has them."""
    if isinstance(kept, list):
        alike = today if today and len(today) == len(kept) else [None] * len(kept)
        return [_with_added_keys(*pair, message) for pair in zip(kept, alike, strict=True)]
    if kept is None:
        return None
    merged, today = {}, today or {}
    for field in message.fields:
        name, inner = field.name.removesuffix("_json"), field.message_type
        merged[name] = kept.get(name, today.get(name))
        if name in kept and inner and not inner.GetOptions().map_entry:
            merged[name] = _with_added_keys(kept[name], today.get(name), inner)
    return merged
