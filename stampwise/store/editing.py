"""What every change that an auditor makes to a case has in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from .assessment import assess_case
from .database import Store
from .tables import Case


class StaleEditError(Exception):
    """The case is not as the auditor saw it. Nothing was stored."""


@contextmanager
def editing(store: Store, case_id: int, version: int) -> Iterator[tuple[Session, Case]]:
    """Holds the case for a change, and assesses it again in the same transaction."""
    with store.transaction() as session:
        case = locked_case(session, case_id, version)
        yield session, case
        assess_case(session, case, home=case.home)


def locked_case(session: Session, case_id: int, version: int | None) -> Case:
    """Raises LookupError if there is no such case, and StaleEditError if it is being read or has another version."""
    case = session.get(Case, case_id, with_for_update={"key_share": True})
    if case is None:
        raise LookupError(f"There is no case {case_id}.")
    if case.state == "processing":
        raise StaleEditError(f"Case {case_id} is being read. Try again when it is done.")
    if version not in (None, case.version):
        raise StaleEditError("The case changed while you were looking at it. Check it, and try again.")
    return case
