"""What assessment needs to know of other cases, watchlists and portraits, and what it leaves for them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import Any

import msgspec
import numpy as np
from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from ..findings.comparisons import Comparisons
from ..geometry import Box
from ..screening.embedders import ModelFolder
from ..screening.entries import Entry, Listing, zone_keys
from ..screening.holders import Document, document_key, person_key
from . import tables
from .readings import zones_from_json, zones_to_json
from .tables import FaceMatch, FaceTemplate, SiteValue, TemplateState, Watchlist, WatchlistEntry

PORTRAITS = "portraits"
"""The site value that holds the face models while portraits are on."""
AWAITING_TEMPLATES = (
    select(tables.Document.case_id)
    .join(FaceTemplate, FaceTemplate.page_id == tables.Document.page_id)
    .where(FaceTemplate.state == TemplateState.PENDING)
)


def compare(session: Session, case_id: int, documents: Sequence[Document]) -> Comparisons:
    """Store a case's documents in place of its earlier ones, and look them up. The caller has its turn."""
    row = tables.Document
    session.connection().execute(delete(row).where(row.case_id == case_id))
    if not documents:
        return Comparisons()
    session.connection().execute(insert(row), [_to_row(case_id, document) for document in documents])
    numbers = {document_key(each.zone) for each in documents} - {None}
    same_number = load_documents(session, row.document_key.in_(numbers) & (row.case_id != case_id))
    listings = find_listings(session, {key for each in documents for key in zone_keys(each.zone)})
    portraits = {each.page: each for each in documents if each.portrait}
    if not (portraits and (models := face_models(session))):
        return Comparisons(same_number, listings)

    session.connection().execute(
        insert(FaceTemplate).on_conflict_do_nothing(), [{"page_id": page} for page in portraits]
    )
    failed = select(FaceTemplate.page_id).where(
        FaceTemplate.page_id.in_(portraits), FaceTemplate.state == TemplateState.FAILED
    )
    return Comparisons(
        same_number,
        listings,
        alike=list(_alike(session, case_id, portraits)),
        unlike=list(_unlike(session, case_id, portraits, models.embedder.differing_distance)),
        uncompared=[portraits[page] for page in session.scalars(failed) if page],
    )


def face_models(session: Session) -> ModelFolder | None:
    """None while portraits are off."""
    value = session.scalar(select(SiteValue.value).where(SiteValue.name == PORTRAITS))
    return msgspec.convert(value, ModelFolder) if value else None


def load_documents(session: Session, condition: ColumnElement[bool]) -> list[Document]:
    rows = session.execute(select(tables.Document.__table__).where(condition).order_by(tables.Document.page_id))
    return [
        Document(row.page_id, zones_from_json(row.zone)[0], row.portrait and Box(*row.portrait), row.case_id)
        for row in rows
    ]


def find_listings(session: Session, keys: Collection[int]) -> list[Listing]:
    """The entries of all lists that have any of these keys."""
    return _load_listings(session, WatchlistEntry.match_keys.overlap(list(keys)))


def _load_listings(session: Session, condition: ColumnElement[bool]) -> list[Listing]:
    query = select(WatchlistEntry.id, Watchlist.name, WatchlistEntry.value, WatchlistEntry.photo.is_not(None))
    # Sorted here: an ORDER BY tempts the planner to walk the primary key.
    rows = sorted(session.connection().execute(query.join(Watchlist).where(condition)))
    return [Listing(id, name, msgspec.convert(value, Entry), has_photo) for id, name, value, has_photo in rows]


def _alike(
    session: Session, case_id: int, portraits: dict[int, Document]
) -> Iterator[tuple[Document, Document | Listing]]:
    own, other = FaceTemplate.__table__.alias(), FaceTemplate.__table__.alias()
    matches = (
        select(own.c.page_id, other.c.page_id, other.c.entry_id)
        .join_from(own, FaceMatch, FaceMatch.template_id == own.c.id)
        .join(other, other.c.id == FaceMatch.other_id)
        .where(own.c.page_id.in_(portraits))
        .order_by(own.c.page_id, other.c.page_id, other.c.entry_id)
    )
    for page, other_page, entry_id in session.execute(matches).all():
        others: Sequence[Document | Listing]
        if entry_id:
            others = _load_listings(session, WatchlistEntry.id == entry_id)
        else:
            others = _portraits(session, case_id, portraits, tables.Document.page_id == other_page)
        yield from product([portraits[page]], others)


def _unlike(
    session: Session, case_id: int, portraits: dict[int, Document], distance: float
) -> Iterator[tuple[Document, Document]]:
    """A case has one holder, so its own portraits are compared whatever names they bear."""
    row = tables.Document
    keys = {person_key(each.zone) for each in portraits.values()} - {None}
    others = _portraits(session, case_id, portraits, row.person_key.in_(keys) | (row.case_id == case_id))
    pages = {each.page for each in others}
    query = select(FaceTemplate.page_id, FaceTemplate.vector).where(FaceTemplate.page_id.in_(pages))
    vectors = {page: np.frombuffer(vector, np.float32) for page, vector in session.execute(query) if vector}
    for own, other in product(portraits.values(), others):
        one_holder = other.case is None or person_key(own.zone) == person_key(other.zone)
        compared = one_holder and {own.page, other.page} <= vectors.keys()
        if compared and np.linalg.norm(vectors[own.page] - vectors[other.page]) > distance:
            yield own, other


def _portraits(
    session: Session, case_id: int, own: dict[int, Document], condition: ColumnElement[bool]
) -> list[Document]:
    found = load_documents(session, condition & tables.Document.portrait.is_not(None))
    return [own[each.page] if each.case == case_id else each for each in found]


def _to_row(case_id: int, document: Document) -> dict[str, Any]:
    return {
        "case_id": case_id,
        "page_id": document.page,
        "zone": zones_to_json([document.zone]),
        "portrait": document.portrait,
        "document_key": document_key(document.zone),
        "person_key": person_key(document.zone),
    }
