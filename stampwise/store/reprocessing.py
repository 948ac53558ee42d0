"""Reading stored pages again. Only readings are replaced, so corrections and decisions stay."""

import datetime
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, exists, func, select, true, update

from . import trail
from .batches import Failure, in_batch
from .database import Store, wake_dispatchers
from .tables import Booklet, BookletPage, Case, Page, PageState, Reading, Stage

PRIORITY = -1
"""New pages go first."""
PAGES_PER_COMMIT = 2_000

_UNFINISHED = (Page.state == PageState.QUEUED) | (Page.state == PageState.RUNNING)
_READ_INTO_BOOKLET = (BookletPage.page_id == Page.id) & BookletPage.error.is_(None)
_CASES_OF_PAGES = select(Booklet.case_id).join(BookletPage).join(Page, _READ_INTO_BOOKLET)
_REASSESS = (
    update(Case)
    .where(
        Case.id.in_(_CASES_OF_PAGES.where(Page.id.in_(bindparam("pages"))).correlate(None)),
        ~_CASES_OF_PAGES.where(Booklet.case_id == Case.id, _UNFINISHED).correlate(Case).exists(),
    )
    .values(due=True)
)


@dataclass(frozen=True)
class Remaining:
    pages: int
    done: bool
    """The cases are assessed too."""


def queue_again(
    store: Store, *, unless_read_by: Mapping[str, str] | None, case_id: int | None = None, batch_id: int | None = None
) -> datetime.datetime:
    """Queue the cases' pages that other model versions have read, or with None all of them. Returns when that began."""
    in_scope = select(BookletPage).join(Booklet).join(Case).where(_READ_INTO_BOOKLET, in_batch(batch_id))
    if case_id is not None:
        in_scope = in_scope.where(Case.id == case_id)
    outdated = exists().where(Reading.page_id == Page.id, Reading.models != unless_read_by)
    chosen = select(Page.id).where(~_UNFINISHED, in_scope.exists(), true() if unless_read_by is None else outdated)
    chosen = chosen.order_by(Page.id).limit(PAGES_PER_COMMIT).with_for_update(of=Page, key_share=True)
    queueing = update(Page).values(state=PageState.QUEUED, stage=int(min(Stage)), priority=PRIORITY).returning(Page.id)
    with store.transaction() as session:
        trail.record(session, "reprocessed", user_id=None, case_id=case_id, batch=batch_id)
    with store.engine.connect() as connection:
        began = connection.execute(select(func.now())).scalar_one()
        last = 0
        while ids := connection.scalars(queueing.where(Page.id.in_(chosen.where(Page.id > last)))).all():
            wake_dispatchers(connection)
            connection.commit()
            last = max(ids)
    return began


def remaining(store: Store) -> Remaining:
    """Of all that was queued again, by anyone."""
    ours = Page.priority == PRIORITY
    with store.snapshot() as session:
        pages = session.execute(select(func.count()).where(ours, _UNFINISHED)).scalar_one()
        unassessed = select(exists().where(ours, Page.fresh) | exists().where(Case.due))
        return Remaining(pages, not pages and not session.scalar(unassessed))


def failures_since(store: Store, began: datetime.datetime) -> list[Failure]:
    failed = Page.priority == PRIORITY, Page.state == PageState.FAILED, Page.finished_at >= began
    query = select(BookletPage.file_name, Page.number, Page.error).where(_READ_INTO_BOOKLET, *failed).order_by(Page.id)
    with store.snapshot() as session:
        return [Failure(file, number, str(error)) for file, number, error in session.execute(query)]


def reassess_reread_cases(connection: Connection, page_ids: Collection[int]) -> None:
    """A case waits for its last page: a mix of old and new readings could raise a suspicion that neither does."""
    connection.execute(_REASSESS, {"pages": list(page_ids)})
