"""The append-only record of who did what. It names things by id, and never holds a holder's values."""

import datetime
import operator
import re
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from .database import Store
from .tables import Erasure, TrailEvent

Action = Literal[
    "viewed", "corrected", "withdrew-correction", "moved-pages", "merged", "split", "decided", "reopened", "exported",
    "printed", "erased", "uploaded", "retried", "reprocessed", "taught-design", "undid-design", "added-reference",
    "removed-reference", "imported-watchlist", "removed-watchlist", "signed-in", "failed-to-sign-in", "signed-out",
    "invited", "chose-password", "changed-role", "disabled-account",
    "changed-password", "reset-password", "created-token", "revoked-token",
    "turned-on-portraits", "turned-off-portraits", "calibrated",
]  # fmt: skip

Detail = int | str | None
"""An id, a count, or a lowercase word of the product's own, such as a verdict, a format or a field's name."""

_WORD = re.compile(r"[a-z][a-z_-]*")


@dataclass(frozen=True)
class Event:
    id: int
    at: datetime.datetime
    user_id: int | None
    action: str
    case_id: int | None
    details: dict[str, Detail] | None
    case_erased: bool


@dataclass(frozen=True)
class Selection:
    user_id: int | None = None
    action: str | None = None
    case_id: int | None = None
    since: datetime.datetime | None = None
    until: datetime.datetime | None = None


def record(
    session: Session, action: Action, *, user_id: int | None, case_id: int | None = None, **details: Detail
) -> None:
    """Call it in the transaction that makes the change. A command on the server has no user."""
    for name, value in details.items():
        if isinstance(value, str) and not _WORD.fullmatch(value):
            raise ValueError(f"The trail cannot be erased, so {name} must be a number or a fixed word.")
    given = {name: value for name, value in details.items() if value is not None}
    session.execute(insert(TrailEvent).values(action=action, user_id=user_id, case_id=case_id, details=given or None))


def events(store: Store, wanted: Selection, *, before: int | None = None, limit: int) -> list[Event]:
    """The newest first, from the one before the id `before`."""
    row = TrailEvent
    query = select(row.id, row.at, row.user_id, row.action, row.case_id, row.details, Erasure.id.is_not(None))
    query = query.outerjoin(Erasure, Erasure.case_id == row.case_id).order_by(row.id.desc()).limit(limit)
    for column, compare, value in [
        (row.user_id, operator.eq, wanted.user_id),
        (row.action, operator.eq, wanted.action),
        (row.case_id, operator.eq, wanted.case_id),
        (row.at, operator.ge, wanted.since),
        (row.at, operator.le, wanted.until),
        (row.id, operator.lt, before),
    ]:
        if value is not None:
            query = query.where(compare(column, value))
    with store.snapshot() as session:
        return [Event(*values) for values in session.execute(query)]
