"""Postgres and the blob folder. Each module's functions take the `Store` that `connect` returns."""

from .database import Store, connect, migrate

__all__ = ["Store", "connect", "migrate"]
