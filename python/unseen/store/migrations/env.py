"""Alembic runs this, on the connection that `upgrade` gave it."""

from alembic import context

from unseen.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
