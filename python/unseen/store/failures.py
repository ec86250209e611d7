"""Turns what the database drivers raise into one clear line."""

from typing import Literal

from sqlalchemy import exc

from unseen._types import UnseenError

Kind = Literal["unavailable", "full", "corrupt", "unusable"]

_LOCKED: tuple[Kind, str] = ("unavailable", "is locked by another process")
_FULL: tuple[Kind, str] = ("full", "can't grow: its disk is full")
_CORRUPT: tuple[Kind, str] = ("corrupt", "is corrupt: restore it from a backup")
_READ_ONLY: tuple[Kind, str] = ("unusable", "is not writable")
_OTHER_TABLES: tuple[Kind, str] = (
    "unusable",
    "doesn't have the tables that this release expects: use the release that last upgraded it",
)

# By SQLite's primary result code, or by the start of PostgreSQL's SQLSTATE.
_CAUSES: dict[str, tuple[Kind, str]] = {
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_LOCKED": _LOCKED,
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": ("full", "can't be read or written: its disk is full or failing"),
    "SQLITE_CORRUPT": _CORRUPT,
    "SQLITE_NOTADB": ("corrupt", "is corrupt, or is not a database"),
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": ("unusable", "can't be opened for writing"),
    "40": _LOCKED,
    "55P03": _LOCKED,
    "53100": _FULL,
    "XX00": _CORRUPT,
    "25006": _READ_ONLY,
    "42501": _READ_ONLY,
}
# SQLite has no code of its own for these, only the one for any statement that it can't run.
_NO_SUCH_TABLE_OR_COLUMN = ("SQLITE_ERROR", "42P01", "42703")


class StoreError(UnseenError):
    """The database failed. Whatever was committed before is still there."""

    def __init__(self, kind: Kind, cause: str, where: str = "", detail: str = "") -> None:
        self.kind = kind
        self.public = f"the database {cause}"
        """The message without the location and the driver's words, for remote callers."""
        super().__init__(f"the database {where} {cause}" + (f" ({detail})" if detail else ""))


class Conflict(Exception):
    """A racing writer took a unique value first, and the transaction was rolled back."""


def explain(error: exc.SQLAlchemyError, where: str) -> Exception:
    """What to raise for `error`: itself, if it points at a fault in our own code."""
    if isinstance(error, exc.IntegrityError):
        return Conflict()
    if isinstance(error, exc.TimeoutError):
        return StoreError("unavailable", "has no free connection", where)
    if not isinstance(error, exc.DBAPIError):
        return error
    code = getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None)
    for start, (kind, cause) in _CAUSES.items():
        if code and code.startswith(start):
            return StoreError(kind, cause, where)
    # Later lines can quote the values of a row.
    detail = str(error.orig).partition("\n")[0]
    if code in _NO_SUCH_TABLE_OR_COLUMN:
        return StoreError(*_OTHER_TABLES, where, detail)
    if isinstance(error, exc.OperationalError) or error.connection_invalidated:
        return StoreError("unavailable", "can't be reached", where, detail)
    return error
