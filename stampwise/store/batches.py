"""How far a batch has come, and what came of it."""

import datetime
from dataclasses import dataclass

from sqlalchemy import CompoundSelect, exists, func, select
from sqlalchemy.orm import Session

from .database import Store
from .ranking import CaseState
from .tables import Batch, Booklet, Bundle, Case, Finding, Page, PageState, Placement
from .tables.intake import REPORTED_NUMBER


@dataclass(frozen=True)
class Progress:
    id: int
    name: str
    created_at: datetime.datetime
    pages: int
    """Stored so far. An unreadable file counts as one."""
    pages_finished: int
    done: bool
    """Every file is stored, every page has finished and every case is assessed."""


@dataclass(frozen=True)
class Failure:
    file: str
    page: int | None
    """None when the whole file is meant."""
    error: str


@dataclass(frozen=True)
class Summary:
    """The cases count whether this batch made them or only sent their files again."""

    pages: int
    pages_sent_before: int
    states: dict[CaseState, int]
    findings: dict[str, int]
    """For each code, the number of cases that have it."""
    failures: list[Failure]


def batch_progress(store: Store, batch_id: int) -> Progress | None:
    with store.snapshot() as session:
        batch = session.get(Batch, batch_id)
        return _progress(session, batch) if batch else None


def recent_batches(store: Store, *, limit: int = 10) -> list[Progress]:
    with store.snapshot() as session:
        return [
            _progress(session, batch) for batch in session.scalars(select(Batch).order_by(Batch.id.desc()).limit(limit))
        ]


def batch_summary(store: Store, batch_id: int) -> Summary:
    """What is known so far. It is final once the batch's progress is `done`."""
    cases = cases_of_batch(batch_id)
    with store.snapshot() as session:
        pages, sent_before = session.execute(
            select(func.coalesce(func.sum(Bundle.page_count), 0), func.coalesce(func.sum(Bundle.known_count), 0)).where(
                Bundle.batch_id == batch_id
            )
        ).one()
        states = session.execute(
            select(Case.state, func.count())
            .where(Case.id.in_(cases))
            .group_by(Case.state)
            .order_by(func.min(Case.rank))
        )
        affected = func.count(Finding.case_id.distinct())
        findings = session.execute(
            select(Finding.code, affected)
            .where(Finding.case_id.in_(cases))
            .group_by(Finding.code)
            .order_by(affected.desc(), Finding.code)
        )
        failures = session.execute(
            select(Placement.file_name, REPORTED_NUMBER, Page.error)
            .select_from(Bundle)
            .join(Placement)
            .join(Page)
            .where(Bundle.batch_id == batch_id, Page.state == PageState.FAILED)
            .order_by(Placement.bundle_id, Placement.position)
        )
        return Summary(
            int(pages), int(sent_before), dict(states.all()), dict(findings.all()), [Failure(*row) for row in failures]
        )


def cases_of_batch(batch_id: int) -> CompoundSelect[int]:
    """A query for the ids of a batch's cases."""
    formed = (
        select(Booklet.case_id).select_from(Bundle).join(Placement).join(Booklet).where(Bundle.batch_id == batch_id)
    )
    pending = select(Bundle.pending_case_id).where(Bundle.batch_id == batch_id)
    return formed.union_all(pending)


def _progress(session: Session, batch: Batch) -> Progress:
    totals = select(
        *(func.coalesce(func.sum(count), 0) for count in (Bundle.page_count, Bundle.read_count, Bundle.grouped_count))
    )
    pages, read, grouped = session.execute(totals.where(Bundle.batch_id == batch.id)).one()
    unassessed = select(exists().where(Case.due, Case.id.in_(cases_of_batch(batch.id))))
    done = batch.closed_at is not None and grouped == pages and not session.scalar(unassessed)
    return Progress(batch.id, batch.name, batch.created_at, int(pages), int(read), done)
