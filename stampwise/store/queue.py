"""The review queue: cases, worst first."""

import datetime
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, cast

from sqlalchemy import Select, select, tuple_
from sqlalchemy.orm import Session

from .batches import count_states, in_batch
from .database import Store
from .ranking import CaseState
from .tables import Booklet, Case, Finding


@dataclass(frozen=True)
class QueuedCase:
    id: int
    name: str
    state: CaseState
    holder_name: str | None
    nationality: str | None
    document_numbers: tuple[str, ...]
    page_count: int
    finding_codes: tuple[str, ...]
    """Each once, in the order of the findings."""
    created_at: datetime.datetime


@dataclass(frozen=True)
class QueuePage:
    cases: list[QueuedCase]
    next_cursor: str | None
    """The `after` of the page that follows, if there is one."""


def case_queue(
    store: Store,
    *,
    state: CaseState | None = None,
    batch_id: int | None = None,
    after: str | None = None,
    limit: int = 50,
) -> QueuePage:
    """One page of the queue. Raises ValueError if `after` is no cursor."""
    query = select(Case).where(in_batch(batch_id)).order_by(Case.rank, Case.id).limit(limit + 1)
    if state:
        query = query.where(Case.state == state)
    if after:
        query = query.where(tuple_(Case.rank, Case.id) > _parse_cursor(after))
    with store.snapshot() as session:
        found = session.scalars(query).all()
        cases = found[:limit]
        ids = [case.id for case in cases]
        numbers = _by_case(
            session,
            select(Booklet.case_id, Booklet.document_number).where(Booklet.case_id.in_(ids)).order_by(Booklet.id),
        )
        codes = _by_case(
            session, select(Finding.case_id, Finding.code).where(Finding.case_id.in_(ids)).order_by(Finding.position)
        )
        return QueuePage(
            [
                QueuedCase(
                    case.id,
                    case.name,
                    cast(CaseState, case.state),
                    case.holder_name,
                    case.nationality,
                    tuple(numbers[case.id]),
                    case.page_count,
                    tuple(codes[case.id]),
                    case.created_at,
                )
                for case in cases
            ],
            f"{cases[-1].rank}_{cases[-1].id}" if len(found) > limit else None,
        )


def count_cases(store: Store, *, batch_id: int | None = None) -> dict[CaseState, int]:
    """How many cases are in each state that has any, worst first."""
    with store.snapshot() as session:
        return count_states(session, batch_id)


def _parse_cursor(cursor: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(-?[0-9]{1,18})_([0-9]{1,18})", cursor)):
        raise ValueError("This is no cursor of the queue.")
    return int(match[1]), int(match[2])


def _by_case(session: Session, query: Select[int, Any]) -> dict[int, list[str]]:
    """Each case's values, without nulls and repeats."""
    values: dict[int, list[str]] = defaultdict(list)
    for case_id, value in session.execute(query):
        if value and value not in values[case_id]:
            values[case_id].append(value)
    return values
