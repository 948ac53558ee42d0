"""Forming booklets and cases from pages as they finish.

One process groups at a time, so that two copies of a booklet, or two booklets of one holder, always see each other.
"""

import hashlib
from collections.abc import Sequence
from itertools import takewhile

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update
from sqlalchemy.orm import Session

from ..pages import data_zone, holder_key, split_booklets
from .database import Lock, Store, try_lock
from .ranking import new_case, set_state
from .readings import WITH_ZONES, zones_from_json
from .reprocessing import reassess_reread_cases
from .resending import Leaf, find_precedent, key_page_id
from .tables import Booklet, BookletPage, Bundle, Case, Page, PageState, Placement, Reading

# A step is kept short, because the dispatcher admits no pages while it groups.
BUNDLES_PER_STEP = 8
PAGES_PER_STEP = 200

# These run for every finished page, and building one costs more than running it.
_TAKE_FINISHED = update(Page).where(Page.fresh).values(fresh=False).returning(Page.id)
_WAITING = select(Placement.bundle_id).where(Placement.page_id.in_(bindparam("pages")), Placement.booklet_id.is_(None))
_TELL = update(Bundle).where(Bundle.id.in_(_WAITING)).values(due=True)
_AHEAD = (
    select(Page.state, (func.jsonb_array_length(Reading.value) > 0).label("has_zone"))
    .select_from(Placement)
    .join(Page)
    .outerjoin(Reading, WITH_ZONES)
    .where(Placement.bundle_id == bindparam("bundle"))
    .where(Placement.position >= bindparam("start"), Placement.position < bindparam("stop"))
    .order_by(Placement.position)
)


def group_finished_pages(store: Store) -> bool:
    """Take one step, and return whether another may find more to do."""
    with store.transaction() as session:
        if not try_lock(session, Lock.GROUPING):
            return False
        _tell_bundles(session)
        due = select(Bundle).where(Bundle.due, store.setbacks.leaving_out(Bundle))
        due = due.order_by(Bundle.priority.desc(), Bundle.id).limit(BUNDLES_PER_STEP)
        bundles = session.scalars(due.with_for_update(key_share=True)).all()
        for bundle in bundles:
            with store.setbacks.blaming(session, bundle):
                _advance(session, bundle)
        return len(bundles) == BUNDLES_PER_STEP or any(bundle.due for bundle in bundles)


def _tell_bundles(session: Session) -> None:
    connection = session.connection()
    if finished := connection.scalars(_TAKE_FINISHED).all():
        connection.execute(_TELL, {"pages": finished})
        reassess_reread_cases(connection, finished)


def _advance(session: Session, bundle: Bundle) -> None:
    """Move on to the bundle's first unfinished page, and form the booklets that end before it."""
    span = {"bundle": bundle.id, "start": bundle.read_count, "stop": bundle.read_count + PAGES_PER_STEP}
    ahead = session.connection().execute(_AHEAD, span)
    finished = list(takewhile(lambda page: page.state in (PageState.DONE, PageState.FAILED), ahead.all()))
    bundle.read_count += len(finished)
    bundle.due = len(finished) == PAGES_PER_STEP
    complete = bundle.closed and bundle.read_count == bundle.page_count
    if not (complete or any(page.has_zone for page in finished)):
        return

    leaves = _ungrouped_leaves(session, bundle)
    for run in split_booklets([leaf.zone for leaf in leaves], complete=complete):
        next_zone = leaves[run.stop].zone if run.stop < len(leaves) else None
        cut_short = next_zone is not None and not next_zone.lines
        if not _form_booklet(session, bundle, leaves[run.start : run.stop], cut_short=cut_short):
            # Come back to this point when the bundle is closed.
            bundle.read_count, bundle.due = leaves[run.stop - 1].position + 1, False
            return
    if complete and bundle.pending_case_id is not None:
        session.execute(delete(Case).where(Case.id == bundle.pending_case_id))


def _ungrouped_leaves(session: Session, bundle: Bundle) -> list[Leaf]:
    rows = session.execute(
        select(Placement.position, Page.id, Placement.file_name, Page.number, Page.error, Reading.value)
        .select_from(Placement)
        .join(Page)
        .outerjoin(Reading, WITH_ZONES)
        .where(_between(bundle, bundle.grouped_count, bundle.read_count))
        .order_by(Placement.position)
    )
    return [
        Leaf(position, page_id, file_name, number, error, next(iter(zones_from_json(zone)), None))
        for position, page_id, file_name, number, error, zone in rows
    ]


def _form_booklet(session: Session, bundle: Bundle, leaves: Sequence[Leaf], *, cut_short: bool) -> bool:
    """Returns False, having done nothing, if that must wait for the rest of the bundle."""
    precedent, kept = find_precedent(session, bundle, leaves)
    if precedent is None:
        booklet = Booklet(case_id=_case_for(session, bundle, leaves).id, cut_short=cut_short)
        _fill(session, booklet, bundle, leaves)
    elif precedent.relation == "undecided":
        return False
    else:
        booklet = precedent.booklet
        if precedent.relation == "superseded":
            session.execute(delete(BookletPage).where(BookletPage.booklet_id == booklet.id, ~BookletPage.moved))
            booklet.cut_short = cut_short
            _fill(session, booklet, bundle, kept)

    end = leaves[-1].position + 1
    placed = update(Placement).where(_between(bundle, bundle.grouped_count, end)).values(booklet_id=booklet.id)
    session.connection().execute(placed)
    bundle.grouped_count = end
    unlisted = update(Case).where(Case.id == booklet.case_id, ~Case.batch_ids.contains([bundle.batch_id]))
    session.execute(unlisted.values(batch_ids=Case.batch_ids.concat([bundle.batch_id])))
    return True


def _case_for(session: Session, bundle: Bundle, leaves: Sequence[Leaf]) -> Case:
    """The case of the holder's other booklet from the same origin, or else a new one."""
    merge_key = _merge_key(bundle, leaves)
    if merge_key and (shared := session.scalar(select(Case).where(Case.merge_key == merge_key).limit(1))):
        return shared
    pending_id = bundle.pending_case_id
    case = session.get_one(Case, pending_id) if pending_id else new_case(bundle.name, [bundle.batch_id])
    case.name = _case_name(bundle, leaves)
    session.add(case)
    bundle.pending_case_id = None
    if pending_id and not _ends_bundle(bundle, leaves):
        session.add(pending := new_case(bundle.name, [bundle.batch_id]))
        session.flush()
        bundle.pending_case_id = pending.id
    session.flush()
    return case


def _fill(session: Session, booklet: Booklet, bundle: Bundle, leaves: Sequence[Leaf]) -> None:
    """Give a booklet its pages, and have its case assessed."""
    zone = data_zone(leaf.zone for leaf in leaves)
    booklet.shares_bundle = not _is_whole_bundle(bundle, leaves)
    booklet.key_page_id = key_page_id(leaves)
    booklet.document_number = zone.document_number if zone else None
    booklet.issuer = zone.issuer if zone else None
    session.add(booklet)
    case = session.get_one(Case, booklet.case_id, with_for_update={"key_share": True}, populate_existing=True)
    case.merge_key = case.merge_key or _merge_key(bundle, leaves)
    case.due = True
    set_state(case, "processing")
    session.flush()
    session.connection().execute(
        insert(BookletPage),
        [
            {
                "booklet_id": booklet.id,
                "position": at,
                "page_id": leaf.page_id,
                "file_name": leaf.file_name,
                "error": leaf.error,
            }
            for at, leaf in enumerate(leaves)
        ],
    )


def _merge_key(bundle: Bundle, leaves: Sequence[Leaf]) -> str | None:
    holder = holder_key(leaf.zone for leaf in leaves)
    return holder and hashlib.sha256(f"{holder} {bundle.origin}".encode()).hexdigest()


def _case_name(bundle: Bundle, leaves: Sequence[Leaf]) -> str:
    first = leaves[0]
    if _is_whole_bundle(bundle, leaves):
        return bundle.name
    return f"{bundle.name}, page {first.number}" if first.file_name.endswith(bundle.name) else first.file_name


def _ends_bundle(bundle: Bundle, leaves: Sequence[Leaf]) -> bool:
    return bundle.closed and leaves[-1].position == bundle.page_count - 1


def _is_whole_bundle(bundle: Bundle, leaves: Sequence[Leaf]) -> bool:
    return leaves[0].position == 0 and _ends_bundle(bundle, leaves)


def _between(bundle: Bundle, start: int, stop: int) -> ColumnElement[bool]:
    return (Placement.bundle_id == bundle.id) & (Placement.position >= start) & (Placement.position < stop)
