"""What a browser holds in place of a key.

A cookie goes to every port of its host, and lies on disk. So it holds a pass, which opens the pages
for a week and makes no call. A pass is signed with its key's stored hash: every replica can check
it, and it ends when the key is revoked.
"""

import hmac
import re

from sqlalchemy import Connection

from unseen.store import keys
from unseen.supply.context import DAY, now

DAYS = 7


class Pass(str):
    """A token that came in a cookie. No token from a header is one. An empty one is a visitor's."""


def issue(key: keys.Key) -> Pass:
    return _signed(key, now() // DAY + DAYS)


def key_of(connection: Connection, held: Pass) -> keys.Key | None:
    parts = re.fullmatch(r"(key-[0-9a-f]{12})\.([0-9]{1,9})\.[0-9a-f]{64}", held)
    if not parts or int(parts[2]) < now() // DAY:
        return None
    key = keys.by_id(connection, parts[1])
    return key if key and hmac.compare_digest(held, _signed(key, int(parts[2]))) else None


def _signed(key: keys.Key, last_day: int) -> Pass:
    claim = f"{key.id}.{last_day}"
    return Pass(f"{claim}.{hmac.digest(key.token_hash.encode(), claim.encode(), 'sha256').hex()}")
