"""The rows of `files` against a set of blobs, in constant memory."""

import hashlib
import heapq
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from .blobs import Blob, Blobs
from .tables import File


class Item(NamedTuple):
    digest: str
    size: int | None
    """What its row says. None if it has no row."""
    blob: Blob | None


def take_inventory(session: Session, blobs: Blobs) -> Iterator[Item]:
    query = select(File.digest, File.size).where(File.size.is_not(None)).order_by(File.digest.collate("C"))
    rows = (Item(digest, size, None) for digest, size in session.execute(query.execution_options(yield_per=10_000)))
    stored = (Item(blob.digest, None, blob) for blob in blobs.list())
    for digest, same in groupby(heapq.merge(rows, stored, key=_digest), key=_digest):
        found = list(same)  # a row comes before its blob
        yield Item(digest, found[0].size, found[-1].blob)


def read_intact(blobs: Blobs, digest: str) -> bytes | None:
    """None if the blob is missing, or is no longer what was stored."""
    try:
        content = blobs.read(digest)
    except FileNotFoundError:
        return None
    return content if hashlib.sha256(content).hexdigest() == digest else None


def _digest(item: Item) -> str:
    return item.digest
