"""How far a batch has come, and what came of it."""

import datetime
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

from sqlalchemy import BigInteger, ColumnElement, Select, exists, false, func, or_, select, true
from sqlalchemy.dialects.postgresql import array
from sqlalchemy.orm import Mapped, Session

from ..ids import LARGEST_ID
from .comparisons import AWAITING_TEMPLATES
from .database import Store
from .links import TOLD
from .ranking import CaseState
from .tables import Batch, Bundle, Case, Finding, Page, PageState, Placement, User
from .tables.intake import REPORTED_NUMBER

RATE_WINDOW = datetime.timedelta(minutes=1)


@dataclass(frozen=True)
class Progress:
    id: int
    name: str
    created_at: datetime.datetime
    sender_id: int | None
    sender: str | None
    """None for a command on the server."""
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
        row = session.execute(_progress().where(Batch.id == batch_id)).first()
    return Progress(*row) if row else None


def recent_batches(
    store: Store, *, limit: int = 10, before: int | None = None, sender_id: int | None = None
) -> list[Progress]:
    """The newest first."""
    query = _progress().order_by(Batch.id.desc()).limit(limit)
    if before is not None:
        query = query.where(Batch.id < before)
    if sender_id is not None:
        query = query.where(Batch.user_id == sender_id)
    with store.snapshot() as session:
        return [Progress(*row) for row in session.execute(query)]


def pages_a_second(store: Store, batch_id: int) -> float | None:
    """How fast the batch's pages have lately been finishing. None until two have, and again if it stalls."""
    ours = select(Placement.page_id).join(Bundle).where(Bundle.batch_id == batch_id)
    with store.snapshot() as session:
        return recent_rate(session, Page.id.in_(ours))


def recent_rate(session: Session, *which: ColumnElement[bool]) -> float | None:
    elapsed = func.date_part("epoch", func.now() - func.min(Page.finished_at))
    lately = select(func.count(), elapsed).where(Page.finished_at > func.now() - RATE_WINDOW, *which)
    pages, seconds = session.execute(lately).one()
    return (pages - 1) / float(seconds) if pages > 1 and seconds > 0 else None


def batch_names(store: Store, *, including: int | None = None, limit: int = 100) -> dict[int, str]:
    """Of the latest batches and one other, by id, the newest first."""
    latest = select(Batch.id).order_by(Batch.id.desc()).limit(limit)
    query = select(Batch.id, Batch.name).where(Batch.id.in_(latest) | (Batch.id == including))
    with store.snapshot() as session:
        return dict(session.execute(query.order_by(Batch.id.desc())).all())


def batch_summary(store: Store, batch_id: int) -> Summary:
    """What is known so far. It is final once the batch's progress is `done`."""
    sizes = select(_total(Bundle.page_count), _total(Bundle.known_count)).where(Bundle.batch_id == batch_id)
    affected = func.count(Finding.case_id.distinct())
    findings = (
        select(Finding.code, affected)
        .where(Finding.case_id.in_(select(Case.id).where(in_batch(batch_id))))
        .group_by(Finding.code)
        .order_by(affected.desc(), Finding.code)
    )
    failures = (
        select(Placement.file_name, REPORTED_NUMBER, Page.error)
        .select_from(Bundle)
        .join(Placement)
        .join(Page)
        .where(Bundle.batch_id == batch_id, Page.state == PageState.FAILED)
        .order_by(Placement.bundle_id, Placement.position)
    )
    with store.snapshot() as session:
        pages, sent_before = session.execute(sizes).one()
        return Summary(
            pages=pages,
            pages_sent_before=sent_before,
            states=count_states(session, batch_id),
            findings=dict(session.execute(findings).all()),
            failures=[Failure(file, page, str(error)) for file, page, error in session.execute(failures)],
        )


def count_states(session: Session, batch_id: int | None) -> dict[CaseState, int]:
    query = select(Case.state, func.count()).where(in_batch(batch_id)).group_by(Case.state)
    return {cast(CaseState, state): count for state, count in session.execute(query.order_by(func.min(Case.rank)))}


def in_batch(batch_id: int | None) -> ColumnElement[bool]:
    """The condition for a batch's cases. Without a batch, all cases meet it."""
    if batch_id is None:
        return true()
    return Case.batch_ids.contains([batch_id]) if abs(batch_id) <= LARGEST_ID else false()


@cache
def _progress() -> Select[*tuple[Any, ...]]:
    """The fields of `Progress`, for every batch."""
    counts = _total(Bundle.page_count), _total(Bundle.read_count), _total(Bundle.grouped_count)
    totals = select(*(count.label(None) for count in counts)).where(Bundle.batch_id == Batch.id).lateral()
    pages, read, grouped = totals.c
    ours = Case.batch_ids.contains(array([Batch.id]))
    waiting = Case.due, Case.id.in_(TOLD), Case.id.in_(AWAITING_TEMPLATES)
    unassessed = or_(*(exists().where(reason, ours) for reason in waiting))
    done = Batch.closed_at.is_not(None) & (grouped == pages) & ~unassessed
    query = select(Batch.id, Batch.name, Batch.created_at, Batch.user_id, User.name, pages, read, done)
    return query.outerjoin_from(Batch, User).join(totals, true())


def _total(count: Mapped[int]) -> ColumnElement[int]:
    return func.coalesce(func.sum(count), 0).cast(BigInteger)
