"""Whole cases, for the dashboard and for export."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

import msgspec
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..findings import Finding, Holder
from ..report import PageReport
from ..travel import Trip, seen_from
from . import tables
from .batches import in_batch
from .database import Store
from .ranking import CaseState
from .readings import build_report, load_readings
from .tables.intake import REPORTED_NUMBER

T = TypeVar("T")

CASES_PER_QUERY = 50


@dataclass(frozen=True)
class StoredPage:
    id: int
    """What evidence and `page_jpeg` know it by. Identical pages have the same one."""
    report: PageReport


@dataclass(frozen=True)
class StoredBooklet:
    id: int
    shares_bundle: bool
    cut_short: bool
    pages: list[StoredPage]


@dataclass(frozen=True)
class StoredCase:
    id: int
    name: str
    state: CaseState
    created_at: datetime.datetime
    home: str | None
    """The home country that it was assessed for, or None for the Schengen area."""
    holder: Holder | None
    booklets: list[StoredBooklet]
    trips: list[Trip]
    findings: list[Finding]

    @property
    def pages(self) -> list[StoredPage]:
        return [page for booklet in self.booklets for page in booklet.pages]

    def as_dict(self) -> dict[str, Any]:
        """The case in JSON's types, as `export` prints it."""
        record = {
            "id": self.id,
            "name": self.name,
            "state": self.state,
            "created_at": self.created_at,
            "holder": self.holder,
            "pages": [
                {**page.report.as_dict(), "id": page.id, "booklet": booklet.id}
                for booklet in self.booklets
                for page in booklet.pages
            ],
            "trips": self.trips,
            "findings": self.findings,
        }
        return msgspec.json.decode(msgspec.json.encode(record), type=dict[str, Any])


def load_case(store: Store, case_id: int) -> StoredCase | None:
    with store.snapshot() as session:
        row = session.get(tables.Case, case_id)
        return _load_cases(session, [row])[0] if row else None


def export_cases(store: Store, *, case_id: int | None = None, batch_id: int | None = None) -> Iterator[dict[str, Any]]:
    """The cases in the order of their ids, a few in memory at a time, as they all were when the export began."""
    query = select(tables.Case).where(in_batch(batch_id)).order_by(tables.Case.id)
    if case_id is not None:
        query = query.where(tables.Case.id == case_id)
    with store.snapshot() as session:
        for rows in session.scalars(query.execution_options(yield_per=CASES_PER_QUERY)).partitions():
            yield from (case.as_dict() for case in _load_cases(session, rows))


def load_booklets(session: Session, case_ids: Sequence[int]) -> dict[int, list[StoredBooklet]]:
    """Each case's booklets, with their pages as the stages read them."""
    booklet, leaf = tables.Booklet, tables.BookletPage
    rows = session.execute(
        select(
            booklet.case_id,
            booklet.id,
            booklet.shares_bundle,
            booklet.cut_short,
            leaf.page_id,
            leaf.file_name,
            leaf.error,
            REPORTED_NUMBER,
        )
        .select_from(booklet)
        .join(leaf)
        .join(tables.Page, tables.Page.id == leaf.page_id)
        .where(booklet.case_id.in_(case_ids))
        .order_by(booklet.id, leaf.position)
    ).all()
    readings = load_readings(session, {row.page_id for row in rows})
    found: dict[int, list[StoredBooklet]] = defaultdict(list)
    for case_id, booklet_id, shares_bundle, cut_short, page_id, name, error, number in rows:
        booklets = found[case_id]
        if not booklets or booklets[-1].id != booklet_id:
            booklets.append(StoredBooklet(booklet_id, shares_bundle, cut_short, []))
        report = PageReport(name, number, error=error) if error else build_report(name, number, readings[page_id])
        booklets[-1].pages.append(StoredPage(page_id, report))
    return found


def _load_cases(session: Session, rows: Sequence[tables.Case]) -> list[StoredCase]:
    ids = [row.id for row in rows]
    booklets = load_booklets(session, ids)
    trips = _load_values(session, tables.Trip, ids, Trip)
    findings = _load_values(session, tables.Finding, ids, Finding)
    return [
        StoredCase(
            id=row.id,
            name=row.name,
            state=cast(CaseState, row.state),
            created_at=row.created_at,
            home=row.home,
            holder=msgspec.convert(row.holder, Holder) if row.holder else None,
            booklets=[_seen_from(booklet, row.home) for booklet in booklets[row.id]],
            trips=trips[row.id],
            findings=findings[row.id],
        )
        for row in rows
    ]


def _load_values(
    session: Session, table: type[tables.Trip | tables.Finding], case_ids: Sequence[int], kind: type[T]
) -> dict[int, list[T]]:
    found = defaultdict(list)
    query = select(table.case_id, table.value).where(table.case_id.in_(case_ids)).order_by(table.position)
    for case_id, value in session.execute(query):
        found[case_id].append(msgspec.convert(value, kind))
    return found


def _seen_from(booklet: StoredBooklet, home: str | None) -> StoredBooklet:
    pages = [
        StoredPage(page.id, replace(page.report, stamps=tuple(seen_from(stamp, home) for stamp in page.report.stamps)))
        for page in booklet.pages
    ]
    return replace(booklet, pages=pages)
