"""Who has which case open, so that no two auditors are given the same one.

A claim that has ended still names its auditor for a while. That is how a case that was skipped goes to the back of
their queue, and of nobody else's.
"""

import datetime

from sqlalchemy import ColumnElement, func, select, update

from .database import Store
from .queue import Filters
from .tables import Case, User

CLAIM = datetime.timedelta(minutes=30)
SKIPPED_FOR = datetime.timedelta(hours=2)


def claim(store: Store, case_id: int, *, user_id: int) -> str | None:
    """Take the case, or keep it for longer. If another auditor has it, returns their name instead."""
    taken = update(Case).where(Case.id == case_id, Case.state != "decided", _is_free(user_id))
    holder = select(User.name).join(Case).where(Case.id == case_id, ~_is_free(user_id))
    with store.transaction() as session:
        session.connection().execute(taken.values(claimed_by=user_id, claimed_until=func.now() + CLAIM))
        return session.scalar(holder)


def claim_next(store: Store, filters: Filters, *, user_id: int, leaving: int | None = None) -> int | None:
    """Give up the case `leaving`, and take the worst undecided one that nobody else has. None if there is none.

    Clear cases need no auditor, and are given only where the filters ask for them.
    """
    states = ["clear"] if filters.state == "clear" else ["flagged", "incomplete"]
    skipped = (Case.claimed_by == user_id) & Case.claimed_until.between(func.now() - SKIPPED_FOR, func.now())
    free = select(Case.id).where(*filters.conditions(), _is_free(user_id), Case.id.is_distinct_from(leaving))
    fresh = [free.where(Case.state == state, skipped.is_not(True)).order_by(Case.rank, Case.id) for state in states]
    again = free.where(Case.state.in_(states), skipped).order_by(Case.claimed_until)
    with store.transaction() as session:
        left = update(Case).where(Case.id == leaving, Case.claimed_by == user_id)
        session.connection().execute(left.values(claimed_until=func.now()))
    with store.transaction() as session:
        for query in (*fresh, again):
            if case_id := session.scalar(query.limit(1).with_for_update(skip_locked=True, key_share=True)):
                taken = update(Case).where(Case.id == case_id)
                session.connection().execute(taken.values(claimed_by=user_id, claimed_until=func.now() + CLAIM))
                return case_id
    return None


def _is_free(user_id: int) -> ColumnElement[bool]:
    return Case.claimed_by.is_(None) | (Case.claimed_by == user_id) | (Case.claimed_until <= func.now())
