"""Whole cases, for the dashboard and for export."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar, cast

import msgspec
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..findings import Finding, Holder
from ..report import PageReport, Region
from ..travel import Crossing, Exemption, Trip, crossings_on, seen_from
from . import tables
from .batches import in_batch
from .database import Store
from .impressions import Lessons, load_lessons, with_lessons
from .ranking import CaseState
from .readings import build_report, load_readings
from .tables.intake import REPORTED_NUMBER

T = TypeVar("T")

CASES_PER_QUERY = 50
EXEMPTION = "exemption"
"""The kind of correction that holds one."""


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

    def taught(self, lessons: Lessons) -> Self:
        """With the values that designs gave its stamps."""
        pages = [StoredPage(page.id, with_lessons(page.report, page.id, lessons)) for page in self.pages]
        return replace(self, pages=pages)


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
    exemptions: dict[int, Exemption]
    """By the ids of their corrections."""
    lessons: Lessons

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
                {**self._page_as_dict(page), "id": page.id, "booklet": booklet.id}
                for booklet in self.booklets
                for page in booklet.pages
            ],
            "trips": self.trips,
            "findings": self.findings,
            "exemptions": list(self.exemptions.values()),
        }
        return msgspec.json.decode(msgspec.json.encode(record), type=dict[str, Any])

    def _page_as_dict(self, page: StoredPage) -> dict[str, Any]:
        report = page.report.as_dict()
        for stamp, printed in zip(page.report.stamps, report["stamps"], strict=True):
            lesson = self.lessons.get(Region(page.id, stamp.box))
            printed["taught"] = lesson and {"design": lesson.design, "values": list(lesson.values)}
        return report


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


def load_exemptions(session: Session, case_ids: Sequence[int]) -> dict[int, dict[int, Exemption]]:
    """Each case's exemptions that were not withdrawn, by their ids."""
    row = tables.Correction
    query = select(row.case_id, row.id, row.value).order_by(row.id)
    query = query.where(row.case_id.in_(case_ids), row.kind == EXEMPTION, row.withdrawn_at.is_(None))
    found: dict[int, dict[int, Exemption]] = defaultdict(dict)
    for case_id, exemption_id, value in session.execute(query):
        found[case_id][exemption_id] = msgspec.convert(value, Exemption)
    return found


def load_crossings(store: Store, case_id: int, home: str | None) -> list[Crossing]:
    """A case's crossings as seen from any home, not only the one that it was assessed for."""
    with store.snapshot() as session:
        lessons = load_lessons(session, [case_id])[case_id]
        booklets = [booklet.taught(lessons) for booklet in load_booklets(session, [case_id])[case_id]]
    return crossings_on({page.id: page.report for booklet in booklets for page in booklet.pages}, home)


def _load_cases(session: Session, rows: Sequence[tables.Case]) -> list[StoredCase]:
    ids = [row.id for row in rows]
    booklets = load_booklets(session, ids)
    lessons = load_lessons(session, ids)
    trips = _load_values(session, tables.Trip, ids, Trip)
    findings = _load_values(session, tables.Finding, ids, Finding)
    exemptions = load_exemptions(session, ids)
    return [
        StoredCase(
            id=row.id,
            name=row.name,
            state=cast(CaseState, row.state),
            created_at=row.created_at,
            home=row.home,
            holder=msgspec.convert(row.holder, Holder) if row.holder else None,
            booklets=[_seen_from(booklet.taught(lessons[row.id]), row.home) for booklet in booklets[row.id]],
            trips=trips[row.id],
            findings=findings[row.id],
            exemptions=exemptions[row.id],
            lessons=lessons[row.id],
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
