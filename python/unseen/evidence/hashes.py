"""The hash behind a commitment, a receipt and the closing of a set."""

import hashlib
import json
from collections.abc import Iterable, Mapping

from unseen.evidence import json_text
from unseen.evidence.records import Closing, EvaluationRecord, Void

_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"))


class Digest:
    """SHA-256 over lines of canonical JSON: sorted keys, no spaces, ASCII only."""

    def __init__(self, purpose: str, subject: Mapping[str, object]) -> None:
        self._hash = hashlib.sha256(f"unseen {purpose} 1\n".encode())
        self.add(subject)

    def add(self, record: Mapping[str, object]) -> None:
        for piece in json_text.pieces(record, _CANONICAL):
            self._hash.update(piece.encode())
        self._hash.update(b"\n")

    def __str__(self) -> str:
        return f"sha256:{self._hash.hexdigest()}"


def closing(subject: Closing, entries: Iterable[tuple[EvaluationRecord, str, Void | None]]) -> str:
    """Over each entry of a retired set, with its receipt and any void from before retirement.

    An evaluation goes in beside its receipt, which can't be checked once its replies are deleted.
    """
    digest = Digest("closing", subject)
    for evaluation, receipt, void in entries:
        digest.add({"evaluation": evaluation, "receipt": receipt, "void": void})
    return str(digest)


def amended(previous: str, void: Void) -> str:
    """A void after retirement extends the closing hash, so that the published one stays true."""
    return str(Digest("amendment", {"previous": previous, "void": void}))
