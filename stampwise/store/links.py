"""Findings that span cases: which case rests on which, and the one way in which a case is told of a change elsewhere.

An assessment calls `take_turn` before it reads or writes what cases know of each other, and names each other case
among its findings' `counterparts`. The rule must be mutual. `relink` then does the rest, and takes no lock that it
could have to wait for.
"""

from collections.abc import Iterable

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from ..findings import Finding
from .database import Lock, lock
from .tables import Case, Link

TOLD = select(Link.case_id).where(Link.other_id.is_(None))
"""The cases that are to be assessed again, though nothing of their own has changed."""


def take_turn(session: Session) -> None:
    """Wait for the comparisons under way to commit, so that of two cases the later always sees the earlier.

    Lock the rows of cases first: whoever has the turn must not wait for one.
    """
    lock(session, Lock.COMPARISON)


def relink(session: Session, case_id: int, findings: Iterable[Finding], *, changed: bool) -> set[int]:
    """Record on which cases these findings rest, and tell those that this may concern. Returns the ones told.

    A case that has not `changed` has no news for those that already know it, which is what ends the telling.
    """
    others = {each.case for finding in findings for each in finding.counterparts} - {case_id}
    kept = _existing(session, others)
    before = set(session.scalars(delete(Link).where(Link.case_id == case_id).returning(Link.other_id)))
    if others:
        links = [{"case_id": case_id, "other_id": other if other in kept else None} for other in others]
        session.connection().execute(insert(Link), links)
    if changed:
        return tell(session, others.union(session.scalars(select(Link.case_id).where(Link.other_id == case_id))))
    return tell(session, others - before)


def tell(session: Session, case_ids: Iterable[int]) -> set[int]:
    """Have these cases assessed again. Returns those that exist."""
    told = _existing(session, set(case_ids))
    if told:
        session.connection().execute(insert(Link), [{"case_id": case_id} for case_id in told])
    return told


def _existing(session: Session, case_ids: set[int]) -> set[int]:
    """Without those that are being deleted. The others cannot be until the transaction ends."""
    if not case_ids:
        return set()
    query = select(Case.id).where(Case.id.in_(case_ids))
    return set(session.scalars(query.with_for_update(read=True, key_share=True, skip_locked=True)))
