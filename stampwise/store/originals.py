"""Which files are stored already, so that a sender need not read them again, and whether the blobs are there."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from ..pages import StoredCopy
from .database import Store
from .tables import File, Page, Placement, Source

WITNESSES = 5

_PLACED = (Placement.bundle_id == Source.bundle_id) & (Placement.position == Source.position)
_COPY = (
    select(File.digest, File.size, Source.pages)
    .select_from(Source)
    .join(Placement, _PLACED)
    .join(Page)
    .join(File)
    .where(Source.mark == bindparam("mark"), Source.pages > 0)
)
_NOTE = insert(Source).on_conflict_do_update(
    index_elements=["mark"], set_={name: insert(Source).excluded[name] for name in ("pages", "bundle_id", "position")}
)


class Taken(NamedTuple):
    """What became of a file that was sent."""

    is_single: bool
    """It is one page, or unreadable, and so belongs to its folder's bundle."""
    page_id: int | None
    """Its first page, unless that was erased."""
    unopened: bool
    """Its content could not be had, which may pass."""


def find_copy(store: Store, mark: str) -> StoredCopy | None:
    """None too if the blob is lost, since sending the file again is how it is restored."""
    with store.engine.connect() as connection:
        row = connection.execute(_COPY, {"mark": mark}).first()
    return StoredCopy._make(row) if row and store.blobs.exists(row.digest) else None


def find_taken(store: Store, marks: Collection[str]) -> dict[str, Taken]:
    query = select(Source.mark, Source.pages, Page.id, File.size).select_from(Source)
    query = query.outerjoin(Placement, _PLACED).outerjoin(Page).outerjoin(File).where(Source.mark.in_(marks))
    with store.transaction() as session:
        return {
            mark: Taken(pages in (0, 1), page_id, page_id is not None and size is None)
            for mark, pages, page_id, size in session.execute(query)
        }


def pass_over(store: Store, pages_by_mark: Mapping[str, int | None]) -> None:
    """Count files as taken that have no place in a bundle: ZIPs and erased files."""
    with store.engine.begin() as connection:
        nowhere = {"bundle_id": None, "position": None}
        note_sources(connection, ({"mark": mark, "pages": pages, **nowhere} for mark, pages in pages_by_mark.items()))


def note_sources(connection: Connection, rows: Iterable[dict[str, Any]]) -> None:
    # Sorted, so that two senders of the same files lock them in the same order.
    if by_mark := {row["mark"]: row for row in rows if row["mark"]}:
        connection.execute(_NOTE, [by_mark[mark] for mark in sorted(by_mark)])


def check_blobs_are_there(session: Session, missing: str) -> None:
    """Raises OSError if not one blob is lost but all: a share is not mounted, or the settings are wrong."""
    others = select(File.digest).where(File.digest != missing, File.size.is_not(None))
    witnesses = session.scalars(others.order_by(File.digest).limit(WITNESSES))
    exists = session.info["blobs"].exists
    if not any(map(exists, witnesses)) or exists(missing):  # the share may have come back just now
        raise OSError("none of the stored files is among the blobs; check the settings and the mounts") from None
