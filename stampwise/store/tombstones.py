"""The digests of erased files, which a watched folder must not bring back."""

from collections.abc import Collection

from sqlalchemy import select

from .database import Store
from .tables import Tombstone


def erased_among(store: Store, digests: Collection[str]) -> set[str]:
    """Those that had a page in an erased case. A file without content counts by its digest in `files`, too."""
    with store.snapshot() as session:
        return set(session.scalars(select(Tombstone.digest).where(Tombstone.digest.in_(digests))))
