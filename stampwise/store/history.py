"""What auditors have added to cases: corrections and decisions, oldest first."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

import msgspec
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from ..corrections import Correction, ExemptPeriod, ProvedCrossing
from ..findings import Finding
from ..travel import Crossing, Exemption
from . import tables
from .ranking import Verdict


@dataclass(frozen=True)
class StoredCorrection:
    id: int
    change: Correction
    user: str
    created_at: datetime.datetime


@dataclass(frozen=True)
class StoredDecision:
    id: int
    verdict: Verdict
    note: str
    user: str
    created_at: datetime.datetime
    withdrawn_at: datetime.datetime | None
    fingerprints: tuple[str, ...]
    """The suspicions that the auditor saw."""


def load_corrections(session: Session, case_ids: Sequence[int]) -> dict[int, list[StoredCorrection]]:
    """Those that were not withdrawn."""
    row = tables.Correction
    query = select(row.case_id, row.id, row.value, tables.User.name, row.created_at).join(tables.User).order_by(row.id)
    found = defaultdict(list)
    for case_id, row_id, value, user, at in session.execute(
        query.where(row.case_id.in_(case_ids), row.withdrawn_at.is_(None))
    ):
        found[case_id].append(StoredCorrection(row_id, msgspec.convert(value, Correction), user, at))
    return found


def exemptions_in(corrections: Iterable[StoredCorrection]) -> list[Exemption]:
    return [each.change.as_exemption() for each in corrections if isinstance(each.change, ExemptPeriod)]


def crossings_in(corrections: Iterable[StoredCorrection], home: str | None) -> list[Crossing]:
    return [each.change.as_crossing(home) for each in corrections if isinstance(each.change, ProvedCrossing)]


def load_decisions(session: Session, case_ids: Sequence[int]) -> dict[int, list[StoredDecision]]:
    query = select(tables.Decision, tables.User.name).join(tables.User).order_by(tables.Decision.id)
    found = defaultdict(list)
    for row, user in session.execute(query.where(tables.Decision.case_id.in_(case_ids))):
        verdict, seen = cast(Verdict, row.verdict), tuple(row.fingerprints)
        decision = StoredDecision(row.id, verdict, row.note, user, row.created_at, row.withdrawn_at, seen)
        found[row.case_id].append(decision)
    return found


def standing_decision(decisions: Sequence[StoredDecision], findings: Iterable[Finding]) -> StoredDecision | None:
    """The last one, unless it was withdrawn or there is a suspicion that its auditor did not see."""
    if not decisions or (last := decisions[-1]).withdrawn_at:
        return None
    return last if all(each.fingerprint in last.fingerprints for each in findings if each.is_suspicion) else None


def withdraw_decisions(session: Session, case_id: int) -> None:
    row = tables.Decision
    session.execute(
        update(row).where(row.case_id == case_id, row.withdrawn_at.is_(None)).values(withdrawn_at=func.now())
    )
