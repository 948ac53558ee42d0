"""An auditor's verdict on a case. It stands until a suspicion comes up that the auditor did not see.

Each change takes the version of the case that the auditor saw, and raises as `editing.locked_case` does.
"""

from sqlalchemy import select

from ..findings import SUSPICIONS
from . import trail
from .database import Store
from .editing import editing
from .history import withdraw_decisions
from .ranking import Verdict
from .tables import Decision, Finding

LONGEST_NOTE = 2000


def decide(store: Store, case_id: int, verdict: Verdict, note: str = "", *, version: int, user_id: int) -> int:
    """Returns the decision's id. Raises ValueError for a note that is too long or has invisible characters."""
    if len(note) > LONGEST_NOTE or not "".join(note.split()).isprintable():
        raise ValueError(f"A note has up to {LONGEST_NOTE:,} visible characters.")
    seen = select(Finding.fingerprint).where(Finding.case_id == case_id, Finding.code.in_(SUSPICIONS))
    with editing(store, case_id, version) as (session, case):
        row = Decision(case_id=case_id, verdict=verdict, note=note.strip(), user_id=user_id)
        row.fingerprints = session.scalars(seen).all()
        session.add(row)
        case.claimed_by = case.claimed_until = None
        trail.record(session, "decided", user_id=user_id, case_id=case_id, verdict=verdict)
    return row.id


def reopen(store: Store, case_id: int, *, version: int, user_id: int) -> None:
    """Takes the decision back. It stays in the case's history."""
    with editing(store, case_id, version) as (session, _):
        withdraw_decisions(session, case_id)
        trail.record(session, "reopened", user_id=user_id, case_id=case_id)
