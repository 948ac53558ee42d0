"""Moving pages between cases, which is also how cases are merged and split. Corrections go with their pages.

Each change takes the version of the case that the auditor saw, and raises as `editing.locked_case` does.
"""

from collections.abc import Collection

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from ..pages import is_data_page
from . import trail
from .assessment import assess_case
from .cases import StoredBooklet, StoredPage, load_booklets
from .database import Lock, Store, lock
from .editing import locked_case
from .history import withdraw_decisions
from .ranking import new_case
from .tables import Booklet, BookletPage, Case, Correction, Decision, Placement

FIRST_MOVED_POSITION = 10**9
"""Moved pages come after any that a booklet can be given when its files are sent again."""


def move_pages(
    store: Store, case_id: int, page_ids: Collection[int], to_case_id: int | None, *, version: int, user_id: int
) -> int:
    """Returns the id of the case that gets them: a new one, without `to_case_id`. Moving all pages merges the cases.

    Raises ValueError if the case lacks one of the pages, or if nothing would change.
    """
    if to_case_id == case_id:
        raise ValueError("The pages are in this case already.")
    moved = set(page_ids)
    with store.transaction() as session:
        lock(session, Lock.GROUPING)  # which changes booklets too, and locks cases in any order
        source = locked_case(session, case_id, version)
        booklets = load_booklets(session, [case_id])[case_id]
        pages = {page.id: page for booklet in booklets for page in booklet.pages}
        if not moved or not moved <= pages.keys():
            raise ValueError("Choose one or more of this case's pages.")
        if to_case_id is not None:
            target = locked_case(session, to_case_id, None)
        elif moved == pages.keys():
            raise ValueError("Leave at least one page in this case.")
        else:
            target = _new_case(session, source, next(page for page in pages.values() if page.id in moved))

        for booklet in booklets:
            _hand_over(session, booklet, moved, target)
        of_pages = Correction.case_id == case_id, Correction.page_id.in_(moved)
        session.execute(update(Correction).where(*of_pages).values(case_id=target.id))
        target.batch_ids = sorted({*target.batch_ids, *source.batch_ids})
        action: trail.Action = "moved-pages" if to_case_id else "split"
        if moved == pages.keys():
            action = "merged"
            _merge(session, source, target)
        for case in [target] if action == "merged" else [source, target]:
            bind_loose_pages(session, case.id)
            assess_case(session, case, home=case.home)
        for each in (case_id, target.id):
            details = {"source": case_id, "target": target.id, "pages": len(moved)}
            trail.record(session, action, user_id=user_id, case_id=each, **details)
        return target.id


def bind_loose_pages(session: Session, case_id: int) -> None:
    """Pages that have no data page join a passport of their case: the one whose validity their stamps fit best."""
    booklets = load_booklets(session, [case_id])[case_id]
    passports = [booklet for booklet in booklets if booklet.for_rules().zone]
    for loose in [booklet for booklet in booklets if passports and not booklet.for_rules().zone]:
        passport = max(reversed(passports), key=lambda booklet: _stamps_that_fit(loose, booklet))
        _rebind(session, loose.id, {page.id for page in loose.pages}, passport.id)
        session.execute(update(Placement).where(Placement.booklet_id == loose.id).values(booklet_id=passport.id))
        session.execute(delete(Booklet).where(Booklet.id == loose.id))


def _new_case(session: Session, source: Case, first_page: StoredPage) -> Case:
    case = new_case(first_page.report.file, source.batch_ids)
    case.home, case.created_at = source.home, source.created_at  # so that the retention period does not start anew
    session.add(case)
    session.flush()
    return case


def _hand_over(session: Session, booklet: StoredBooklet, moved: set[int], target: Case) -> None:
    leaving = [page for page in booklet.pages if page.id in moved]
    staying = [page for page in booklet.pages if page.id not in moved]
    row = session.get_one(Booklet, booklet.id)
    if not staying:
        row.case_id = target.id
    elif leaving:
        row.key_page_id = _key_page_id(staying)
        part = Booklet(
            case_id=target.id, shares_bundle=True, cut_short=row.cut_short, key_page_id=_key_page_id(leaving)
        )
        session.add(part)
        session.flush()
        _rebind(session, row.id, moved, part.id)


def _rebind(session: Session, booklet_id: int, page_ids: set[int], to_booklet_id: int) -> None:
    last = session.scalar(select(func.max(BookletPage.position)).where(BookletPage.booklet_id == to_booklet_id))
    start = max(FIRST_MOVED_POSITION, (last or 0) + 1)
    leaves = select(BookletPage).where(BookletPage.booklet_id == booklet_id, BookletPage.page_id.in_(page_ids))
    for position, leaf in enumerate(session.scalars(leaves.order_by(BookletPage.position)).all(), start):
        leaf.booklet_id, leaf.position, leaf.moved = to_booklet_id, position, True
    placed = Placement.booklet_id == booklet_id, Placement.page_id.in_(page_ids)
    session.execute(update(Placement).where(*placed).values(booklet_id=to_booklet_id))


def _merge(session: Session, source: Case, target: Case) -> None:
    for table in (Correction, Decision):
        session.execute(update(table).where(table.case_id == source.id).values(case_id=target.id))
    withdraw_decisions(session, target.id)  # None was made on the whole.
    # An auditor has now said where the pages after an unreadable MRZ belong.
    session.execute(update(Booklet).where(Booklet.case_id == target.id).values(cut_short=False))
    target.merge_key = target.merge_key or source.merge_key
    session.execute(delete(Case).where(Case.id == source.id))


def _key_page_id(pages: list[StoredPage]) -> int:
    return min(pages, key=lambda page: (not is_data_page(page.report.mrz), page.report.error is not None)).id


def _stamps_that_fit(loose: StoredBooklet, passport: StoredBooklet) -> int:
    if not (validity := passport.for_rules().validity):
        return -1
    days = [stamp.date for page in loose.pages for stamp in page.report.stamps if stamp.date]
    return sum(validity[0] <= day <= validity[1] for day in days)
