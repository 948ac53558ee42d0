"""The review queue: cases, worst first."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast, get_args

from sqlalchemy import ColumnElement, and_, func, select, tuple_
from sqlalchemy.orm import Session

from .batches import in_batch
from .database import Store
from .ranking import CaseState, Verdict
from .search import find_cases
from .tables import Booklet, Case, User


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A case must meet all that are given. Each is a column of the case's own row, so that none needs a join."""

    state: CaseState | None = None
    verdict: Verdict | None = None
    finding: str | None = None
    batch_id: int | None = None
    nationality: str | None = None
    visited: str | None = None
    """A country that a trip went to, or whose border it crossed."""
    added_from: datetime.date | None = None
    added_to: datetime.date | None = None
    """Both days count, in the server's time zone."""

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        yield in_batch(self.batch_id)
        if self.state:
            yield Case.state == self.state
        if self.verdict:
            yield Case.verdict == self.verdict
        if self.finding:
            yield Case.finding_codes.contains([self.finding])
        if self.nationality:
            yield Case.nationality == self.nationality
        if self.visited:
            yield Case.countries.contains([self.visited])
        if self.added_from:
            yield Case.created_at >= datetime.datetime.combine(self.added_from, datetime.time.min).astimezone()
        if self.added_to:
            yield Case.created_at <= datetime.datetime.combine(self.added_to, datetime.time.max).astimezone()


ALL_CASES = Filters()


@dataclass(frozen=True)
class QueuedCase:
    id: int
    name: str
    state: CaseState
    verdict: Verdict | None
    holder_name: str | None
    nationality: str | None
    document_numbers: tuple[str, ...]
    page_count: int
    finding_codes: tuple[str, ...]
    """Each once, in the order of the findings."""
    created_at: datetime.datetime
    reviewer: str | None
    """The auditor who has it open."""


@dataclass(frozen=True)
class QueuePage:
    cases: list[QueuedCase]
    next_cursor: str | None
    """The `after` of the page that follows, if there is one."""


def case_queue(store: Store, filters: Filters = ALL_CASES, *, after: str | None = None, limit: int = 50) -> QueuePage:
    """One page of the queue. Raises ValueError if `after` is no cursor."""
    query = select(Case).where(*filters.conditions()).order_by(Case.rank, Case.id).limit(limit + 1)
    if after:
        query = query.where(tuple_(Case.rank, Case.id) > _parse_cursor(after))
    with store.snapshot() as session:
        found = session.scalars(query).all()
        cases = found[:limit]
        return QueuePage(_queued(session, cases), f"{cases[-1].rank}_{cases[-1].id}" if len(found) > limit else None)


def search_cases(
    store: Store, text: str, filters: Filters = ALL_CASES, *, outside: bool = False, limit: int = 50
) -> list[QueuedCase]:
    """By a holder's name, a document number, or the case's name or number. The closest matches come first.

    With `outside`, it gives the cases that do not meet the filters.
    """
    meeting = and_(*filters.conditions())
    among = meeting.is_not(True) if outside else None if filters == ALL_CASES else meeting
    with store.snapshot() as session:
        return _queued(session, find_cases(session, text, limit, among))


def count_cases(store: Store, filters: Filters = ALL_CASES) -> dict[CaseState, int]:
    """How many cases meet the other filters in each state that has any, worst first."""
    query = select(Case.state, func.count()).where(*replace(filters, state=None).conditions()).group_by(Case.state)
    with store.snapshot() as session:
        counts = dict(session.execute(query).all())
    return {state: counts[state] for state in get_args(CaseState) if state in counts}


def _queued(session: Session, cases: Sequence[Case]) -> list[QueuedCase]:
    ids = [case.id for case in cases]
    numbers: dict[int, list[str]] = defaultdict(list)
    booklets = select(Booklet.case_id, Booklet.document_number).where(Booklet.case_id.in_(ids)).order_by(Booklet.id)
    for case_id, number in session.execute(booklets):
        if number and number not in numbers[case_id]:
            numbers[case_id].append(number)
    claims = select(Case.id, User.name).join(User).where(Case.id.in_(ids), Case.claimed_until > func.now())
    reviewers = dict(session.execute(claims).all())
    return [
        QueuedCase(
            id=case.id,
            name=case.name,
            state=cast(CaseState, case.state),
            verdict=cast(Verdict | None, case.verdict),
            holder_name=case.holder_name,
            nationality=case.nationality,
            document_numbers=tuple(numbers[case.id]),
            page_count=case.page_count,
            finding_codes=tuple(case.finding_codes),
            created_at=case.created_at,
            reviewer=reviewers.get(case.id),
        )
        for case in cases
    ]


def _parse_cursor(cursor: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(-?[0-9]{1,18})_([0-9]{1,18})", cursor)):
        raise ValueError("This is no cursor of the queue.")
    return int(match[1]), int(match[2])
