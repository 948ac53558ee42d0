"""Giving a batch's failed pages another try, without their files being sent again.

A page that is read at last may prove to be a data page, so its bundle must be cut into booklets anew. A retry is
therefore a batch of its own, which has the same bundles and is treated like any that comes a second time.
"""

from sqlalchemy import ColumnElement, Select, func, insert, literal, select, update
from sqlalchemy.orm import Session

from . import trail
from .database import Store, wake_dispatchers
from .tables import Batch, Bundle, Page, PageState, Placement

# A file that was refused at intake was never admitted, and would only be refused again.
_WORTH_A_TRY = (Page.state == PageState.FAILED) & (Page.attempt > 0)


def count_retriable(store: Store, batch_id: int) -> int:
    with store.snapshot() as session:
        return session.scalar(select(func.count()).where(_is_retriable(batch_id))) or 0


def retry_failures(store: Store, batch_id: int, *, user_id: int | None) -> int | None:
    """Returns the id of the new batch, or None if no page can be tried again."""
    with store.transaction() as session:
        requeued = update(Page).where(_is_retriable(batch_id)).values(state=PageState.QUEUED)
        page_ids = session.connection().scalars(requeued.returning(Page.id)).all()
        if not page_ids:
            return None
        first = session.get_one(Batch, batch_id)
        # It stays its sender's, who may see no other's batches.
        session.add(batch := Batch(name=first.name, user_id=first.user_id, closed_at=func.now()))
        session.flush()
        affected = select(Placement.bundle_id).where(Placement.page_id.in_(page_ids))
        bundles = select(Bundle).where(_is_finished(batch_id), Bundle.id.in_(affected)).order_by(Bundle.id)
        for bundle in session.scalars(bundles).all():
            _send_again(session, bundle, batch.id)
        trail.record(session, "retried", user_id=user_id, batch=batch_id, pages=len(page_ids))
        wake_dispatchers(session)
        return batch.id


def _is_finished(batch_id: int) -> ColumnElement[bool]:
    return (Bundle.batch_id == batch_id) & Bundle.closed & (Bundle.grouped_count == Bundle.page_count)


def _is_retriable(batch_id: int) -> ColumnElement[bool]:
    return _WORTH_A_TRY & Page.id.in_(select(Placement.page_id).join(Bundle).where(_is_finished(batch_id)))


def _send_again(session: Session, bundle: Bundle, batch_id: int) -> None:
    """The pages are numbered anew, since an erasure may have left a gap."""
    placed = Placement.bundle_id == bundle.id
    copy = Bundle(batch_id=batch_id, name=bundle.name, origin=bundle.origin, priority=bundle.priority)
    copy.closed = copy.due = True
    copy.page_count = copy.known_count = session.scalar(select(func.count()).where(placed)) or 0
    session.add(copy)
    session.flush()
    position = func.row_number().over(order_by=Placement.position) - 1
    rows: Select[int, int, int, str] = select(literal(copy.id), position, Placement.page_id, Placement.file_name)
    columns = ["bundle_id", "position", "page_id", "file_name"]
    session.connection().execute(insert(Placement).from_select(columns, rows.where(placed)))
