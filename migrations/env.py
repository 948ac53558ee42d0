"""Alembic runs this file, on the connection and in the transaction that `stampwise.store.migrate` gives it."""

from alembic import context

from stampwise.store.tables import Base

context.configure(connection=context.config.attributes["connection"], target_metadata=Base.metadata)
context.run_migrations()
