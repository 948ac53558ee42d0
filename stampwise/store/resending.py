"""Knowing a booklet that was sent before.

Only identical files count. One that adds pages to an earlier booklet supersedes it, and one that has nothing new
repeats it. Any other is a new booklet, even with the same data page: merging those is for an auditor.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from ..mrz import Zone
from ..pages import is_data_page
from .tables import Booklet, BookletPage, Bundle, Placement


@dataclass(frozen=True)
class Leaf:
    """A finished page in its place in a bundle."""

    position: int
    page_id: int
    file_name: str
    number: int
    error: str | None
    zone: Zone | None


@dataclass(frozen=True)
class Precedent:
    booklet: Booklet
    relation: Literal["repeated", "superseded", "undecided"]
    """Undecided until all of the bundle is stored."""


def key_page_id(leaves: Sequence[Leaf]) -> int:
    return min(leaves, key=lambda leaf: (not is_data_page(leaf.zone), leaf.error is not None)).page_id


def find_precedent(session: Session, bundle: Bundle, leaves: Sequence[Leaf]) -> tuple[Precedent | None, Sequence[Leaf]]:
    """With the leaves that the booklet is to have. Pages that an auditor moved out of a precedent do not return."""
    placed = select(BookletPage.page_id, BookletPage.booklet_id).where(BookletPage.moved)
    moved = dict(session.execute(placed.where(BookletPage.page_id.in_(leaf.page_id for leaf in leaves))).all())
    if not (unmoved := [leaf for leaf in leaves if leaf.page_id not in moved]):
        return Precedent(session.get_one(Booklet, moved[leaves[0].page_id]), "repeated"), leaves
    precedent = _precedent(session, bundle, unmoved)
    return precedent, unmoved if precedent else leaves


def _precedent(session: Session, bundle: Bundle, leaves: Sequence[Leaf]) -> Precedent | None:
    readable = {leaf.page_id for leaf in leaves if leaf.error is None}
    sent = [(leaf.page_id, leaf.error) for leaf in leaves]
    related = _pages_of(session, readable or {key_page_id(leaves)})
    for booklet, pages in related.items():
        if [(page.page_id, page.error) for page in pages] == sent:
            return Precedent(booklet, "repeated")
    if not readable:
        return None

    earlier = {booklet: {page.page_id for page in pages if page.error is None} for booklet, pages in related.items()}
    for booklet in sorted(earlier, key=lambda booklet: (-len(earlier[booklet] & readable), len(earlier[booklet]))):
        if _has_pages_from(session, booklet, bundle):
            continue  # a data page can come twice in a bundle, and the second run must not replace the first
        missing = earlier[booklet] - readable
        if missing and not bundle.closed:
            return Precedent(booklet, "undecided")
        # Pages that this bundle has elsewhere were given to the wrong holder, as when a data page was left out.
        if not missing or _all_in_bundle(session, missing, bundle):
            return Precedent(booklet, "superseded")

    container = _booklet_with_all(session, readable, key_page_id(leaves))
    return Precedent(container, "repeated") if container else None


def _pages_of(session: Session, key_page_ids: set[int]) -> dict[Booklet, list[BookletPage]]:
    pages = defaultdict(list)
    query = select(Booklet, BookletPage).join(BookletPage).where(Booklet.key_page_id.in_(key_page_ids))
    query = query.where(~BookletPage.moved).order_by(Booklet.id, BookletPage.position)
    for booklet, page in session.execute(query):
        pages[booklet].append(page)
    return pages


def _has_pages_from(session: Session, booklet: Booklet, bundle: Bundle) -> bool:
    return bool(
        session.scalar(select(exists().where(Placement.booklet_id == booklet.id, Placement.bundle_id == bundle.id)))
    )


def _all_in_bundle(session: Session, page_ids: set[int], bundle: Bundle) -> bool:
    query = select(Placement.page_id).where(Placement.bundle_id == bundle.id, Placement.page_id.in_(page_ids))
    return set(session.scalars(query)) == page_ids


def _booklet_with_all(session: Session, page_ids: set[int], key: int) -> Booklet | None:
    booklet_id = session.scalar(
        select(BookletPage.booklet_id)
        .where(
            BookletPage.booklet_id.in_(
                select(BookletPage.booklet_id).where(BookletPage.page_id == key).correlate(None)
            ),
            BookletPage.page_id.in_(page_ids),
            BookletPage.error.is_(None),
        )
        .group_by(BookletPage.booklet_id)
        .having(func.count(BookletPage.page_id.distinct()) == len(page_ids))
        .order_by(BookletPage.booklet_id)
        .limit(1)
    )
    return session.get_one(Booklet, booklet_id) if booklet_id else None
