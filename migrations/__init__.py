"""Alembic migrations. Every command that uses the database runs them first."""
