"""Whole cases with their corrected readings. Assessment, the dashboard, the API and exports all load them here."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar, cast

import msgspec
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ..corrections import PageCorrection, StampValues, corrected, with_values
from ..findings import Booklet, Finding, Holder
from ..geometry import Box
from ..report import PageReport, Region
from ..travel import Crossing, Exemption, Trip, crossings_on, seen_from
from . import tables
from .database import Store
from .history import StoredCorrection, StoredDecision, crossings_in, exemptions_in, load_corrections, load_decisions
from .impressions import Lessons, load_lessons, with_lessons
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
    """With its corrections."""
    as_read: PageReport
    given: Mapping[Box, StampValues]
    """The values that auditors gave its stamps."""

    def taught(self, lessons: Lessons) -> Self:
        """With the values that designs gave its stamps, except where an auditor said otherwise."""
        stamps = with_lessons(self.report, self.id, lessons).stamps
        stamps = tuple(with_values(each, self.given[each.box]) if each.box in self.given else each for each in stamps)
        return replace(self, report=replace(self.report, stamps=stamps))


@dataclass(frozen=True)
class StoredBooklet:
    id: int
    shares_bundle: bool
    cut_short: bool
    pages: list[StoredPage]

    def taught(self, lessons: Lessons) -> Self:
        return replace(self, pages=[page.taught(lessons) for page in self.pages])

    def for_rules(self) -> Booklet:
        return Booklet({page.id: page.report for page in self.pages}, self.shares_bundle, self.cut_short)


@dataclass(frozen=True)
class StoredCase:
    id: int
    name: str
    state: CaseState
    version: int
    """A correction or a decision must name it, and is refused if the case has changed since."""
    created_at: datetime.datetime
    home: str | None
    """The home country that it was assessed for, or None for the Schengen area."""
    holder: Holder | None
    booklets: list[StoredBooklet]
    trips: list[Trip]
    findings: list[Finding]
    corrections: list[StoredCorrection]
    decisions: list[StoredDecision]
    lessons: Lessons

    @property
    def pages(self) -> list[StoredPage]:
        return [page for booklet in self.booklets for page in booklet.pages]

    @property
    def decision(self) -> StoredDecision | None:
        """The one that stands."""
        return self.decisions[-1] if self.state == "decided" else None

    @property
    def exemptions(self) -> list[Exemption]:
        return exemptions_in(self.corrections)

    def as_dict(self) -> dict[str, Any]:
        """The case in JSON's types, as `export` prints it."""
        record = {
            "id": self.id,
            "name": self.name,
            "state": self.state,
            "version": self.version,
            "created_at": self.created_at,
            "holder": self.holder,
            "pages": [
                {**self._page_as_dict(page), "id": page.id, "booklet": booklet.id}
                for booklet in self.booklets
                for page in booklet.pages
            ],
            "trips": self.trips,
            "findings": self.findings,
            "exemptions": self.exemptions,
            "corrections": self.corrections,
            "decision": self.decision,
        }
        return msgspec.json.decode(msgspec.json.encode(record), type=dict[str, Any])

    def _page_as_dict(self, page: StoredPage) -> dict[str, Any]:
        report = page.report.as_dict()
        for stamp, printed in zip(page.report.stamps, report["stamps"], strict=True):
            lesson = self.lessons.get(Region(page.id, stamp.box))
            printed["taught"] = lesson and {"design": lesson.design, "values": list(lesson.values)}
            printed["corrected"] = list(page.given.get(stamp.box, ()))
        return report


def load_case(store: Store, case_id: int) -> StoredCase | None:
    with store.snapshot() as session:
        row = session.get(tables.Case, case_id)
        return _load_cases(session, [row])[0] if row else None


def stream_cases(session: Session, *conditions: ColumnElement[bool]) -> Iterator[StoredCase]:
    """In the order of their ids, a few in memory at a time."""
    query = select(tables.Case).where(*conditions).order_by(tables.Case.id)
    for rows in session.scalars(query.execution_options(yield_per=CASES_PER_QUERY)).partitions():
        yield from _load_cases(session, rows)


def load_booklets(session: Session, case_ids: Sequence[int]) -> dict[int, list[StoredBooklet]]:
    """Each case's booklets, with their pages as the stages read them and auditors corrected them."""
    return _load_booklets(session, case_ids, load_corrections(session, case_ids))


def _load_booklets(
    session: Session, case_ids: Sequence[int], corrections: Mapping[int, Sequence[StoredCorrection]]
) -> dict[int, list[StoredBooklet]]:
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
        changes = (each.change for each in corrections[case_id])
        shown, given = corrected(
            report, (each for each in changes if isinstance(each, PageCorrection) and each.page == page_id)
        )
        booklets[-1].pages.append(StoredPage(page_id, shown, report, given))
    return found


def load_crossings(store: Store, case_id: int, home: str | None) -> list[Crossing]:
    """A case's crossings as seen from any home, not only the one that it was assessed for."""
    with store.snapshot() as session:
        lessons = load_lessons(session, [case_id])[case_id]
        booklets = [booklet.taught(lessons) for booklet in load_booklets(session, [case_id])[case_id]]
        proved = crossings_in(load_corrections(session, [case_id])[case_id], home)
    return crossings_on({page.id: page.report for booklet in booklets for page in booklet.pages}, home) + proved


def _load_cases(session: Session, rows: Sequence[tables.Case]) -> list[StoredCase]:
    ids = [row.id for row in rows]
    corrections = load_corrections(session, ids)
    booklets = _load_booklets(session, ids, corrections)
    lessons = load_lessons(session, ids)
    trips = _load_values(session, tables.Trip, ids, Trip)
    findings = _load_values(session, tables.Finding, ids, Finding)
    decisions = load_decisions(session, ids)
    return [
        StoredCase(
            id=row.id,
            name=row.name,
            state=cast(CaseState, row.state),
            version=row.version,
            created_at=row.created_at,
            home=row.home,
            holder=msgspec.convert(row.holder, Holder) if row.holder else None,
            booklets=[_seen_from(booklet.taught(lessons[row.id]), row.home) for booklet in booklets[row.id]],
            trips=trips[row.id],
            findings=findings[row.id],
            corrections=corrections[row.id],
            decisions=decisions[row.id],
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
        replace(page, report=replace(page.report, stamps=tuple(seen_from(each, home) for each in page.report.stamps)))
        for page in booklet.pages
    ]
    return replace(booklet, pages=pages)
