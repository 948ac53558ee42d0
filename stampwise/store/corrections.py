"""Making and withdrawing corrections. Trips and findings follow in the same transaction.

Each change takes the version of the case that the auditor saw, and raises as `editing.locked_case` does.
"""

from collections.abc import Iterator

import msgspec
from sqlalchemy import func, select

from ..corrections import Correction, Dismissal, PageCorrection, TypedZone, check_place
from ..readings import Stamp
from . import tables, trail
from .cases import load_booklets
from .database import Store
from .editing import editing
from .moving import bind_loose_pages


def correct(store: Store, case_id: int, correction: Correction, *, version: int, user_id: int) -> int:
    """Returns the correction's id. Raises ValueError if the case has nothing in the place that it names."""
    value = msgspec.to_builtins(correction)
    row = tables.Correction(case_id=case_id, kind=value["type"], value=value, user_id=user_id)
    with editing(store, case_id, version) as (session, _):
        if isinstance(correction, PageCorrection):
            pages = {page.id: page for each in load_booklets(session, [case_id])[case_id] for page in each.pages}
            if correction.page not in pages:
                raise ValueError("The case has no such page.")
            check_place(pages[correction.page].report, correction)
            row.page_id = correction.page
        session.add(row)
        session.flush()
        if isinstance(correction, TypedZone | Dismissal):  # What seemed a data page may now be none.
            bind_loose_pages(session, case_id)
        trail.record(session, "corrected", user_id=user_id, case_id=case_id, correction=row.id, kind=row.kind)
    return row.id


def withdraw(store: Store, case_id: int, correction_id: int, *, version: int, user_id: int) -> None:
    """Its row stays, as the record of what was once entered. Raises LookupError if the case has no such correction."""
    with editing(store, case_id, version) as (session, _):
        row = session.get(tables.Correction, correction_id)
        if row is None or row.case_id != case_id or row.withdrawn_at:
            raise LookupError("The case has no such correction.")
        row.withdrawn_at = func.now()
        trail.record(session, "withdrew-correction", user_id=user_id, case_id=case_id, correction=row.id)


def confirmed_stamps(store: Store) -> Iterator[tuple[int, tuple[Stamp, ...], list[Stamp]]]:
    """Each page on which auditors confirmed stamps as ink or as copies: its id, all its stamps, and those."""
    row = tables.Correction
    confirming = select(row.case_id).where(row.withdrawn_at.is_(None), row.value["values"].has_key("authenticity"))
    with store.snapshot() as session:
        for case_id in session.scalars(confirming.distinct().order_by(row.case_id)).all():
            pages = {page.id: page for each in load_booklets(session, [case_id])[case_id] for page in each.pages}
            for page in pages.values():
                stamps = page.report.stamps
                if confirmed := [stamp for stamp in stamps if "authenticity" in page.given.get(stamp.box, {})]:
                    yield page.id, stamps, confirmed
