"""Teaching and undoing designs, and having the cases that they reach assessed again.

Either change starts a sweep through the cases. Its place is in the design's row, so any process can go on with it.
"""

import datetime
from dataclasses import dataclass

from sqlalchemy import func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from ..geometry import Box
from ..readings import Direction
from ..report import Region
from . import trail
from .assessment import assess_case
from .database import Lock, Store, lock, wake_dispatchers
from .impressions import Impression, find_impression, next_cases, search
from .tables import Case, Design, User
from .tables import Impression as ImpressionRow

CASES_AT_ONCE = 20
"""So many are assessed while the auditor waits. The dispatcher takes the rest."""

_IN_FORCE = Design.undone_at.is_(None)
_SWEEPING = Design.swept_to.is_not(None)


@dataclass(frozen=True)
class TaughtDesign:
    id: int
    country: str
    direction: str | None
    example: Region | None
    """None once its page is gone."""
    model: str
    user_name: str
    created_at: datetime.datetime
    stamps_filled: int


def load_example(store: Store, case_id: int, region: Region) -> Impression | None:
    """The stamp in that region, if a design can be taught from it."""
    with store.snapshot() as session:
        return find_impression(session, case_id, region)


def design_taught_from(store: Store, example: Impression) -> int | None:
    there = Design.page_id == example.page_id, Design.box == list(example.stamp.box)
    with store.snapshot() as session:
        return session.scalar(select(Design.id).where(_IN_FORCE, *there))


def taught_designs(store: Store) -> list[TaughtDesign]:
    """The newest first."""
    filled = select(func.count()).where(ImpressionRow.design_id == Design.id).scalar_subquery()
    query = select(Design, User.name, filled).join(User).where(_IN_FORCE).order_by(Design.id.desc())
    with store.snapshot() as session:
        return [
            TaughtDesign(
                id=row.id,
                country=row.country,
                direction=row.direction,
                example=Region(row.page_id, Box(*row.box)) if row.page_id else None,
                model=row.model,
                user_name=user_name,
                created_at=row.created_at,
                stamps_filled=count,
            )
            for row, user_name, count in session.execute(query)
        ]


def is_catching_up(store: Store) -> bool:
    """Whether any case that was assessed before still waits to be assessed again."""
    waiting = select(Case.id).where(Case.due, Case.state != "processing").exists()
    with store.snapshot() as session:
        return bool(session.scalar(select(waiting | select(Design.id).where(_SWEEPING).exists())))


def teach(store: Store, example: Impression, country: str, direction: Direction | None, *, user_id: int) -> int | None:
    """Returns the design's id, or None if one has already been taught from this stamp."""
    new = insert(Design).values(
        country=country,
        direction=direction,
        page_id=example.page_id,
        box=example.stamp.box,
        signature=example.signature,
        model=example.model,
        user_id=user_id,
        swept_to=0,
    )
    with store.transaction() as session:
        design_id: int | None = session.scalar(new.on_conflict_do_nothing().returning(Design.id))
        if design_id is None:
            return None
        trail.record(session, "taught-design", user_id=user_id, case_id=example.case_id, design=design_id)
    _catch_up(store, design_id, first=[example.case_id])
    return design_id


def undo(store: Store, design_id: int, *, user_id: int) -> bool:
    """Returns False if no such design is in force."""
    undone = update(Design).where(Design.id == design_id, _IN_FORCE).values(undone_at=func.now(), swept_to=0)
    with store.transaction() as session:
        if session.scalar(undone.returning(Design.id)) is None:
            return False
        trail.record(session, "undid-design", user_id=user_id, design=design_id)
    _catch_up(store, design_id, first=[])
    return True


def sweep_designs(store: Store) -> bool:
    """Take one step, and return whether another may find more to do."""
    unfinished = select(Design).where(_SWEEPING).order_by(Design.id).limit(1)
    with store.transaction() as session:
        if design := session.scalar(unfinished.with_for_update(skip_locked=True, key_share=True)):
            _sweep(session, design)
    return design is not None


def _catch_up(store: Store, design_id: int, *, first: list[int]) -> None:
    """Do as much as an auditor would wait for, which in a small archive is all."""
    with store.transaction() as session:
        reached = _sweep(session, session.get_one(Design, design_id, with_for_update={"key_share": True}))
        wake_dispatchers(session)
    for case_id in list(dict.fromkeys(first + reached))[:CASES_AT_ONCE]:
        with store.transaction() as session:
            if case := session.get(Case, case_id, with_for_update={"key_share": True}):
                assess_case(session, case, home=store.settings.home_country)


def _sweep(session: Session, design: Design) -> list[int]:
    """Make those of the next cases due that the design can matter to, and return them."""
    cases = None if design.swept_to is None else next_cases(session, design.swept_to)
    design.swept_to = cases[-1] if cases and next_cases(session, cases[-1]) else None
    if not cases:
        return []
    # A due case may be in an assessment that began before the change, and whose stamps the search cannot see yet.
    due = session.scalars(select(Case.id).where(Case.due, Case.id >= cases.start, Case.id < cases.stop)).all()
    reached = sorted({found.case_id for _, found in search(session, cases, design.signature, design.model)})
    lock(session, Lock.GROUPING)  # which locks several cases too, in another order
    session.connection().execute(update(Case).where(Case.id.in_([*due, *reached])).values(due=True))
    return reached
