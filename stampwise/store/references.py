"""Registering and removing references, and checking a case's stamps against them."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import msgspec
import numpy as np
from sqlalchemy import ColumnElement, delete, func, insert, select
from sqlalchemy.orm import Session

from ..authenticity.fingerprints import distance
from ..authenticity.outcomes import Check, Comparison
from ..authenticity.references import Reference, fit
from ..findings import Booklet
from ..geometry import Box
from ..readings import Stamp
from ..report import Region
from . import tables, trail
from .clones import Indexed
from .database import Store, wake_dispatchers
from .links import take_turn, tell
from .scans import Scans
from .tables import Fingerprint, ReferenceCheck, User

REFERENCES_TRIED = 3
"""Of those that apply to a stamp, the nearest by their fingerprints."""


@dataclass(frozen=True)
class RegisteredReference:
    id: int
    country: str | None
    direction: str | None
    mode: str | None
    has_scale: bool
    user_name: str
    created_at: datetime.datetime
    verdicts: Counter[str]


def check_stamps(session: Session, scans: Scans, stamps: Sequence[Indexed], booklets: Sequence[Booklet]) -> None:
    """Compare a case's stamps with those of their references that they have not met yet. The caller has its turn."""
    row = tables.Reference
    known = session.execute(select(row.id, row.country, row.direction, row.mode, row.spots)).all() if stamps else []
    if not known:
        return
    ids = ReferenceCheck.fingerprint_id.in_([each.id for each in stamps])
    done = set(session.execute(select(ReferenceCheck.fingerprint_id, ReferenceCheck.reference_id).where(ids)))
    for each in sorted(stamps, key=lambda each: each.page_id):
        stamp = each.stamp
        applying = [
            (distance(reference.spots, each.fingerprint), reference.id)
            for reference in known
            if (reference.country, reference.direction) == (stamp.country, stamp.direction)
            and len({reference.mode, stamp.mode} - {None}) < 2
        ]
        for _, reference_id in sorted(applying)[:REFERENCES_TRIED]:
            if (each.id, reference_id) not in done and (page := scans.image(each.page_id)) is not None:
                reference = reference_of(session.get_one(row, reference_id))
                comparison = fit(reference, page, stamp, scans.dpi(each.page_id, booklets)).comparison
                values = {"verdict": comparison.verdict, "comparison": msgspec.to_builtins(comparison)}
                session.execute(
                    insert(ReferenceCheck).values(fingerprint_id=each.id, reference_id=reference_id, **values)
                )


def load_checks(session: Session, case_id: int) -> list[Check]:
    query = select(Fingerprint.page_id, Fingerprint.box, ReferenceCheck.reference_id, ReferenceCheck.comparison)
    query = query.join(ReferenceCheck).where(Fingerprint.case_id == case_id)
    return [
        Check(Region(page, Box(*box)), reference_id, msgspec.convert(comparison, Comparison))
        for page, box, reference_id, comparison in session.execute(query.order_by(Fingerprint.page_id, Fingerprint.id))
    ]


def reference_of(row: tables.Reference) -> Reference:
    picture = cv2.imdecode(np.frombuffer(row.picture, np.uint8), cv2.IMREAD_COLOR)
    return Reference(np.asarray(picture, np.uint8), row.dpi)


def load_reference(store: Store, reference_id: int) -> Reference | None:
    with store.snapshot() as session:
        row = session.get(tables.Reference, reference_id)
        return reference_of(row) if row else None


def registered_references(store: Store) -> list[RegisteredReference]:
    """The newest first."""
    row, check = tables.Reference, ReferenceCheck
    counted = select(check.reference_id, check.verdict, func.count()).group_by(check.reference_id, check.verdict)
    query = select(row.id, row.country, row.direction, row.mode, row.dpi.is_not(None), User.name, row.created_at)
    with store.snapshot() as session:
        verdicts: dict[int, Counter[str]] = defaultdict(Counter)
        for reference_id, verdict, count in session.execute(counted):
            verdicts[reference_id][verdict] = count
        rows = session.execute(query.join(User).order_by(row.id.desc()))
        return [RegisteredReference(*values, verdicts[values[0]]) for values in rows]


def read_like(stamp: Stamp) -> ColumnElement[bool]:
    """The stamps that a reference made from this one may apply to."""
    return (Fingerprint.country == stamp.country) & (Fingerprint.direction == stamp.direction)


def register(store: Store, reference: Reference, stamp: Stamp, *, user_id: int) -> int:
    """Returns its id. The dispatcher then assesses again the cases that it may apply to."""
    row = tables.Reference(
        country=stamp.country,
        direction=stamp.direction,
        mode=stamp.mode,
        picture=cv2.imencode(".png", reference.picture)[1].tobytes(),
        dpi=reference.dpi,
        spots=stamp.fingerprint,
        user_id=user_id,
    )
    with store.transaction() as session:
        take_turn(session)
        same = select(tables.Reference.id).where(tables.Reference.picture == row.picture)
        if sent_twice := session.scalar(same):
            return sent_twice
        session.add(row)
        session.flush()
        trail.record(session, "added-reference", user_id=user_id, reference=row.id)
        tell(session, session.scalars(select(Fingerprint.case_id).where(read_like(stamp)).distinct()))
        wake_dispatchers(session)
    return row.id


def remove(store: Store, reference_id: int, *, user_id: int) -> bool:
    """Returns False if there is no such reference."""
    reached = select(Fingerprint.case_id).join(ReferenceCheck).where(ReferenceCheck.reference_id == reference_id)
    removal = delete(tables.Reference).where(tables.Reference.id == reference_id).returning(tables.Reference.id)
    with store.transaction() as session:
        take_turn(session)
        tell(session, session.scalars(reached.distinct()))
        if session.scalar(removal) is None:
            return False
        trail.record(session, "removed-reference", user_id=user_id, reference=reference_id)
        wake_dispatchers(session)
    return True
