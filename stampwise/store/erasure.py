"""Erasing a case, by hand or when its retention period ends.

Whatever belongs to a case or a page goes with it by a foreign key. This module sees to what no key can: which pages and
files others still use, the names that a holder gave to folders and batches, and other cases' findings.
"""

import datetime
import logging
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, CompoundSelect, delete, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, Session

from . import trail
from .assessment import assess_case
from .database import Lock, Store, lock
from .editing import StaleEditError, locked_case
from .tables import Batch, Booklet, BookletPage, Bundle, Case, Erasure, File, Link, Page, Placement, Tombstone

logger = logging.getLogger(__name__)

CASES_PER_STEP = 8


@dataclass(frozen=True)
class Extent:
    """What erasing a case reaches."""

    name: str
    pages: int
    files: int
    files_kept: int
    """Of those, how many other cases use too."""
    kept_for: list[int]
    """Those cases."""


def extent_of(store: Store, case_id: int) -> Extent | None:
    with store.snapshot() as session:
        if (case := session.get(Case, case_id)) is None:
            return None
        digests = session.scalars(select(Page.digest).where(Page.id.in_(_pages_of(case_id))).distinct()).all()
        others = select(Page.digest, Booklet.case_id).select_from(Page).join(BookletPage)
        others = others.join(Booklet, Booklet.id == BookletPage.booklet_id).distinct()
        shared = session.execute(others.where(Page.digest.in_(digests), Booklet.case_id != case_id)).all()
        kept, kept_for = {digest for digest, _ in shared}, sorted({other for _, other in shared})
        return Extent(case.holder_name or case.name, case.page_count, len(digests), len(kept), kept_for)


def erase_case(store: Store, case_id: int, *, user_id: int | None, by_retention: bool = False) -> None:
    """Raises as `editing.locked_case` does, and OSError if a file cannot be removed. The case is then still there."""
    with store.transaction() as session:
        lock(session, Lock.GROUPING)  # so that no booklet takes a page that is about to go
        locked_case(session, case_id, None)
        quoting = select(Case).where(Case.id.in_(select(Link.case_id).where(Link.other_id == case_id)))
        others = session.scalars(quoting.with_for_update(key_share=True)).all()
        pages = session.execute(select(Page.id, Page.digest).where(Page.id.in_(_pages_of(case_id)))).all()
        page_ids, digests = {page.id for page in pages}, {page.digest for page in pages}
        placed = select(Placement).where(Placement.page_id.in_(page_ids), _is_the_cases(case_id))
        placements = session.scalars(placed).all()

        session.execute(delete(Case).where(Case.id == case_id))
        connection = session.connection()
        unwanted = delete(Page).where(Page.id.in_(page_ids), ~_is_wanted())
        bereft = set(connection.scalars(unwanted.returning(Page.digest)))
        unused = delete(File).where(File.digest.in_(digests), ~exists().where(Page.digest == File.digest))
        gone = connection.scalars(unused.returning(File.digest)).all()
        renamed = _forget_names(session, placements)
        _leave_tombstones(session, Erasure(case_id=case_id, user_id=user_id), bereft)
        for other in {*others, *renamed}:
            assess_case(session, other, home=other.home)
        trail.record(
            session,
            "erased",
            user_id=user_id,
            case_id=case_id,
            by="retention" if by_retention else "hand",
            files=len(gone),
            files_kept=len(digests) - len(gone) or None,
        )
        # Before the commit: a crash then leaves a case to erase again, and never a scan that nothing knows of.
        for digest in gone:
            store.blobs.delete(digest)


def erase_expired_cases(store: Store) -> bool:
    """Take one step, and return whether another may find more to do."""
    if (days := store.settings.retention_days) is None:
        return False
    cutoff = func.now() - datetime.timedelta(days)
    # Files that come again, or a second passport, begin the period anew.
    renewed = exists().where(Batch.id == Case.batch_ids.any_(), Batch.created_at >= cutoff)
    expired = select(Case.id).where(Case.created_at < cutoff, Case.state != "processing", ~renewed)
    with store.snapshot() as session:
        case_ids = session.scalars(expired.order_by(Case.created_at).limit(CASES_PER_STEP)).all()
    erased = 0
    for case_id in case_ids:
        try:
            erase_case(store, case_id, user_id=None, by_retention=True)
            erased += 1
        except (LookupError, StaleEditError):
            continue  # another dispatcher was first, or its files have just come again
        except OSError as error:
            message = "Case %d is past its retention period, but its files stay: %s"
            logger.error(message, case_id, error.strerror, extra={"case": case_id})
    return erased > 0


def _pages_of(case_id: int) -> CompoundSelect[int]:
    """Those that it has, and those that it had before its files were sent again."""
    booklets = select(Booklet.id).where(Booklet.case_id == case_id)
    return (
        select(BookletPage.page_id)
        .where(BookletPage.booklet_id.in_(booklets))
        .union(select(Placement.page_id).where(Placement.booklet_id.in_(booklets)))
    )


def _is_the_cases(case_id: int) -> ColumnElement[bool]:
    """Whether a placement of one of the case's pages goes with it."""
    own = Placement.booklet_id.in_(select(Booklet.id).where(Booklet.case_id == case_id))
    elsewhere = select(BookletPage).join(Booklet).where(BookletPage.page_id == Placement.page_id)
    return own | ~elsewhere.where(Booklet.case_id != case_id).exists()


def _is_wanted() -> ColumnElement[bool]:
    """Whether a booklet has the page, or a bundle that is still being read."""
    waiting = exists().where(Placement.page_id == Page.id, Placement.booklet_id.is_(None))
    return exists().where(BookletPage.page_id == Page.id) | waiting


def _forget_names(session: Session, placements: Sequence[Placement]) -> list[Case]:
    """Folders and batches are often named after a holder. Such a name stays only within that of a file that stays.

    Returns the cases that were renamed, and must be assessed again for the search to forget their names.
    """
    bundles = session.scalars(select(Bundle).where(Bundle.id.in_({each.bundle_id for each in placements}))).all()
    batch_ids = {bundle.batch_id for bundle in bundles}
    forgotten = {each.file_name for each in placements}
    for bundle in bundles:
        left = select(Placement).where(Placement.bundle_id == bundle.id)
        if not session.scalar(select(left.exists())):
            bundle.origin = f"batch {bundle.batch_id}"
        if not session.scalar(select(left.where(_names_file(bundle.name)).exists())):
            forgotten.add(bundle.name)
            bundle.name = f"Batch {bundle.batch_id}"

    connection, plain = session.connection(), func.concat("Batch ", Batch.id)
    attested = select(Placement).join(Bundle).where(Bundle.batch_id == Batch.id, _names_file(Batch.name)).exists()
    connection.execute(update(Batch).where(Batch.id.in_(batch_ids), Batch.name != plain, ~attested).values(name=plain))
    # A case is named after its first file or its bundle, and keeps that name when those pages are moved away.
    own_file = select(BookletPage.file_name).join(Booklet).where(Booklet.case_id == Case.id)
    first_file = own_file.order_by(Booklet.id, BookletPage.position).limit(1).scalar_subquery()
    misnamed = update(Case).where(Case.batch_ids.overlap(list(batch_ids)), Case.name.in_(forgotten))
    renaming = misnamed.values(name=func.coalesce(first_file, func.concat("Case ", Case.id))).returning(Case)
    return [case for case in session.scalars(renaming) if case.state != "processing"]


def _names_file(name: str | Mapped[str]) -> ColumnElement[bool]:
    return func.strpos(Placement.file_name, name) > 0


def _leave_tombstones(session: Session, erasure: Erasure, digests: set[str]) -> None:
    """Only for files that lost a page: a watched folder must still take one that is all another case's too."""
    session.add(erasure)
    session.flush()
    if digests:
        stones = [{"digest": digest, "erasure_id": erasure.id} for digest in digests]
        session.connection().execute(insert(Tombstone).on_conflict_do_nothing(), stones)
