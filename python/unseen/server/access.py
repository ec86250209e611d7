"""API keys: who is calling, and the calls that manage keys."""

import hashlib
import secrets
from dataclasses import dataclass, field

from unseen._types import InputError
from unseen.evaluations import pagination
from unseen.evidence import limits
from unseen.evidence.refusals import Refusal, not_found
from unseen.server import passes
from unseen.store import Database, keys
from unseen.supply import rates
from unseen.supply.context import Call, Caller, new_id, now, timestamp, whole_id
from unseen.v1 import key_pb2 as pb

_OPERATOR = Caller("operator", operator=True)
# Sees what is shared, and owns nothing: no entrant's name can hold a control character.
_VISITOR = Caller("\tvisitor", operator=False)
_DAILY_ITEMS = 10_000


@dataclass(frozen=True)
class Access:
    """Who gets in without a stored key, as the operator. By default, nobody."""

    open_until_first_key: bool = False
    anonymous: bool = False
    """Whoever sends no token, even once there are keys."""
    token: str | None = field(default=None, repr=False)

    def identify(self, database: Database, token: str | None) -> Caller:
        if token and self.token and secrets.compare_digest(_hash(token), _hash(self.token)):
            return _OPERATOR
        if self.anonymous and not token:
            return _OPERATOR
        with database.read() as connection:
            if isinstance(token, passes.Pass):
                key = passes.key_of(connection, token)
            else:
                key = keys.by_hash(connection, _hash(token)) if token else None
            if key and key.revoke_time is None:
                return Caller(key.entrant, key.operator, key)
            # Revoked keys count, or revoking the last one would open the door.
            if self.open_until_first_key and not keys.ever_made(connection):
                return _OPERATOR
        if token:
            raise Refusal("KEY_REQUIRED", "the API key is unknown or revoked")
        if isinstance(token, passes.Pass):
            return _VISITOR
        how = 'set UNSEEN_TOKEN for a command, or send "authorization: Bearer TOKEN"'
        raise Refusal("KEY_REQUIRED", f"this server needs an API key: {how}")


def create_key(call: Call, request: pb.CreateKeyRequest) -> pb.CreateKeyResponse:
    if request.role not in pb.Role.values():
        raise InputError("role must be ROLE_ENTRANT, ROLE_OPERATOR or ROLE_READER")
    if request.daily_items < 0:
        raise InputError("daily_items can't be negative")
    for name in ("calls_per_minute", "daily_bytes"):
        if request.HasField(name) and getattr(request, name) < 1:
            raise InputError(f"{name} must be at least 1")
    operator = request.role == pb.ROLE_OPERATOR
    default_quota = {pb.ROLE_OPERATOR: None, pb.ROLE_READER: 0}.get(request.role, _DAILY_ITEMS)
    token = f"unseen_{secrets.token_urlsafe(32)}"
    key = keys.Key(
        number=0,
        id=new_id("key"),
        token_hash=_hash(token),
        entrant=limits.name("entrant", request.entrant, required=True),
        operator=operator,
        daily_items=request.daily_items if request.HasField("daily_items") else default_quota,
        create_time=now(),
        revoke_time=None,
        calls_per_minute=request.calls_per_minute or None,
        daily_bytes=request.daily_bytes or None,
        reader=request.role == pb.ROLE_READER,
    )
    with call.database.write() as connection:
        keys.add(connection, key)
    return pb.CreateKeyResponse(key=_message(key), token=token)


def list_keys(call: Call, request: pb.ListKeysRequest) -> pb.ListKeysResponse:
    (after,) = pagination.cursor(request, 0)
    with call.database.read() as connection:
        found = keys.page(connection, after, pagination.size(request) + 1)
    page, token = pagination.fill(request, ((key.number, _message(key)) for key in found))
    return pb.ListKeysResponse(keys=page, next_page_token=token)


def revoke_key(call: Call, request: pb.RevokeKeyRequest) -> pb.Key:
    # Somebody may paste a token here, and it must not come back in a message.
    if request.key_id.startswith("unseen_"):
        raise InputError("that is a token: give the key's id, which the list of keys shows")
    whole = whole_id(call, "key", request.key_id)
    with call.database.write() as connection:
        key = keys.revoke(connection, whole, now())
    if key is None:
        raise not_found("key", request.key_id)
    return _message(key)


def _hash(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _message(key: keys.Key) -> pb.Key:
    return pb.Key(
        id=key.id,
        entrant=key.entrant,
        role=pb.ROLE_OPERATOR
        if key.operator
        else pb.ROLE_READER
        if key.reader
        else pb.ROLE_ENTRANT,
        daily_items=key.daily_items,
        calls_per_minute=rates.calls_per_minute(key),
        daily_bytes=rates.daily_bytes(key),
        create_time=timestamp(key.create_time),
        revoke_time=timestamp(key.revoke_time),
    )
