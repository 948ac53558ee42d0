"""Cases, stamps, trips and findings as files, with a few cases in memory at a time."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import msgspec
from sqlalchemy import ColumnElement, Select, select, true
from sqlalchemy.orm import Session

from .. import findings, spreadsheets, travel
from ..report import Region
from ..spreadsheets import Cell, Format, Table
from . import trail
from .cases import stream_cases
from .database import Store
from .queue import ALL_CASES, Filters
from .tables import Case, Decision, Finding, Trip, User

TableName = Literal["cases", "stamps", "trips", "findings"]
TABLES: tuple[TableName, ...] = get_args(TableName)
ROWS_PER_QUERY = 2000

Conditions = Sequence[ColumnElement[bool]]
Rows = Iterator[Sequence[Cell]]

_WHOSE = ("case", "holder")
_HOLDER = ("surname", "given_names", "birth_date", "sex", "nationality", "document_number", "issuer", "expiry_date")
_STAMP = ("kind", "category", "country", "direction", "date", "mode", "place", "code", "authenticity", "sticker")
_TRIP = ("area", "entered", "left", "days", "entry_country", "exit_country", "entered_after", "left_by")
_DECISION = ("verdict", "decided_by", "decided_at", "note")


@dataclass(frozen=True, kw_only=True)
class Export:
    format: Format
    table: TableName | None = None
    """Without one, xlsx has a sheet for each, and the other formats have the cases."""
    filters: Filters = ALL_CASES
    case_id: int | None = None

    @property
    def tables(self) -> tuple[TableName, ...]:
        return (self.table,) if self.table else TABLES if self.format == "xlsx" else ("cases",)


def start_export(store: Store, export: Export, *, user_id: int | None) -> Iterator[bytes]:
    """Record it in the trail, and return the file's pieces. They show all cases as they were at one moment."""
    with store.transaction() as session:
        what = {"format": export.format, "table": export.table, "batch": export.filters.batch_id}
        trail.record(session, "exported", user_id=user_id, case_id=export.case_id, **what)
    return _pieces(store, export)


def _pieces(store: Store, export: Export) -> Iterator[bytes]:
    which = [*export.filters.conditions(), true() if export.case_id is None else Case.id == export.case_id]
    with store.snapshot() as session:
        tables = [Table(name.title(), _TABLES[name][0], _TABLES[name][1](session, which)) for name in export.tables]
        if export.format == "xlsx":
            yield from spreadsheets.workbook(tables)
        elif export.format == "jsonl" and export.tables == ("cases",):
            yield from spreadsheets.json_lines(case.as_dict() for case in stream_cases(session, *which))
        else:
            yield from spreadsheets.encoded(tables[0], export.format)


def _case_rows(session: Session, which: Conditions) -> Rows:
    standing = (
        select(Decision.verdict, User.name, Decision.created_at, Decision.note)
        .join(User)
        .where(Decision.case_id == Case.id, Case.verdict.is_not(None))
        .order_by(Decision.id.desc())
        .limit(1)
        .lateral()
    )
    own = Case.id, Case.name, Case.state, Case.created_at, Case.page_count
    query = select(Case.holder, Case.finding_codes, *own, standing).outerjoin_from(Case, standing, true())
    for holder, codes, *values in _streamed(session, query.where(*which).order_by(Case.id)):
        suspicions = [code for code in codes if code in findings.SUSPICIONS]
        gaps = [code for code in codes if code not in suspicions]
        facts = _holder_cells(holder or {})
        yield [*values[: len(own)], *facts, _listed(suspicions), _listed(gaps), *values[len(own) :]]


def _holder_cells(holder: dict[str, Any]) -> Iterator[Cell]:
    for name in (*_HOLDER, "certain"):
        value = holder.get(name)
        is_whole_date = name.endswith("_date") and len(value or "") == len("2019-03-14")
        yield datetime.date.fromisoformat(holder[name]) if is_whole_date else value


def _stamp_rows(session: Session, which: Conditions) -> Rows:
    for case in stream_cases(session, *which):
        holder = case.holder.name if case.holder else None
        for page in {page.id: page for page in case.pages}.values():  # A page scanned twice has its stamps once.
            for stamp in page.report.stamps:
                lesson = case.lessons.get(Region(page.id, stamp.box))
                yield [
                    *(case.id, holder, page.report.file, page.report.page),
                    *(getattr(stamp, name) for name in _STAMP),
                    _listed(lesson.values if lesson else ()),
                    _listed(page.given.get(stamp.box, ())),
                    *(page.id, *stamp.box),
                ]


def _trip_rows(session: Session, which: Conditions) -> Rows:
    for case_id, holder, value in _streamed(session, _values_of(Trip, which)):
        trip = msgspec.convert(value, travel.Trip)
        yield [case_id, holder, *(getattr(trip, name) for name in _TRIP)]


def _finding_rows(session: Session, which: Conditions) -> Rows:
    for case_id, holder, value in _streamed(session, _values_of(Finding, which)):
        yield [case_id, holder, value["kind"], value["code"], value["message"]]


def _values_of(table: type[Trip | Finding], which: Conditions) -> Select[int, str | None, Any]:
    query = select(Case.id, Case.holder_name, table.value).join_from(Case, table).where(*which)
    return query.order_by(table.case_id, table.position)


def _streamed(session: Session, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[Any]]:
    return iter(session.connection().execute(query.execution_options(yield_per=ROWS_PER_QUERY)))


def _listed(words: Iterable[str]) -> str | None:
    return " ".join(words) or None


_TABLES: dict[TableName, tuple[Sequence[str], Callable[[Session, Conditions], Rows]]] = {
    "cases": (
        ("id", "name", "state", "created_at", "pages", *_HOLDER, "mrz_certain", "suspicions", "gaps", *_DECISION),
        _case_rows,
    ),
    "stamps": (
        (*_WHOSE, "file", "page", *_STAMP, "taught", "corrected", "page_id", "left", "top", "right", "bottom"),
        _stamp_rows,
    ),
    "trips": ((*_WHOSE, *_TRIP), _trip_rows),
    "findings": ((*_WHOSE, "kind", "code", "message"), _finding_rows),
}
