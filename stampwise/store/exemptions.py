"""Periods whose days do not count, as auditors enter them. Each change assesses its case again at once."""

import msgspec
from sqlalchemy import func, update
from sqlalchemy.orm import Session

from ..travel import Exemption
from . import tables
from .assessment import assess_case
from .cases import EXEMPTION, load_exemptions
from .database import Store


def add_exemption(store: Store, case_id: int, exemption: Exemption, *, user_id: int) -> None:
    """Adding one that the case already has changes nothing. Raises LookupError if there is no such case."""
    with store.transaction() as session:
        case = _locked(session, case_id)
        if exemption not in load_exemptions(session, [case_id])[case_id].values():
            value = msgspec.to_builtins(exemption)
            session.add(tables.Correction(case_id=case_id, kind=EXEMPTION, value=value, user_id=user_id))
            _assess_again(session, case)


def withdraw_exemption(store: Store, case_id: int, exemption_id: int) -> None:
    """Its row stays, as the record of what was once entered. Raises LookupError if there is no such case."""
    with store.transaction() as session:
        case = _locked(session, case_id)
        if exemption_id in load_exemptions(session, [case_id])[case_id]:
            row = tables.Correction
            session.execute(update(row).where(row.id == exemption_id).values(withdrawn_at=func.now()))
            _assess_again(session, case)


def _locked(session: Session, case_id: int) -> tables.Case:
    case = session.get(tables.Case, case_id, with_for_update={"key_share": True})
    if case is None:
        raise LookupError(f"There is no case {case_id}.")
    return case


def _assess_again(session: Session, case: tables.Case) -> None:
    if case.state != "processing":  # The dispatcher assesses that one when its pages are done.
        assess_case(session, case, home=case.home)
