"""The database: SQLite by default, PostgreSQL for replicas. It holds rows and knows no rules."""

from unseen.store.database import Database
from unseen.store.failures import Conflict, StoreError

__all__ = ["Conflict", "Database", "StoreError"]
