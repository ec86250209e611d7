"""The hash behind a commitment and a receipt."""

import hashlib
import json
from collections.abc import Mapping

from unseen.evidence import json_text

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
