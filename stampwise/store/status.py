"""How the work stands. There is nothing here about any holder, not even how many are flagged."""

import datetime
from dataclasses import dataclass

from sqlalchemy import DateTime, func, select
from sqlalchemy.dialects.postgresql import insert

from ..logs import type_of
from .batches import recent_rate
from .database import Store
from .links import TOLD
from .presence import count_running
from .tables import Case, Page, PageState, SiteValue

CAUSES_SHOWN = 10
TROUBLE_LASTS = datetime.timedelta(seconds=40)
"""Longer than a dispatcher waits before it tries any step again."""
_TROUBLE = "trouble"


@dataclass(frozen=True)
class Status:
    pages: dict[PageState, int]
    pages_a_second: float
    cases_to_assess: int
    dispatchers: int
    workers: int
    failures: dict[str, int]
    """The number of failed pages for each of the commonest causes."""
    trouble: str | None
    """The type of the error that a dispatcher has just met in forming or assessing cases."""

    @property
    def backlog(self) -> int:
        return self.pages[PageState.QUEUED] + self.pages[PageState.RUNNING]


def load_status(store: Store) -> Status:
    causes = select(func.coalesce(Page.error, ""), func.count()).where(Page.state == PageState.FAILED)
    causes = causes.group_by(Page.error).order_by(func.count().desc(), Page.error).limit(CAUSES_SHOWN)
    waiting = select(Case.id).where(Case.due).union(TOLD).subquery()
    noted_at = SiteValue.value["at"].as_string().cast(DateTime(timezone=True))
    trouble = select(SiteValue.value["error"].as_string(), noted_at > func.now() - TROUBLE_LASTS)
    with store.snapshot() as session:
        pages = dict(session.execute(select(Page.state, func.count()).group_by(Page.state)).all())
        error, is_recent = session.execute(trouble.where(SiteValue.name == _TROUBLE)).first() or (None, False)
        present = count_running(session)
        return Status(
            pages={state: pages.get(state, 0) for state in PageState},
            pages_a_second=recent_rate(session) or 0,
            cases_to_assess=session.scalars(select(func.count()).select_from(waiting)).one(),
            dispatchers=present.dispatchers,
            workers=present.workers,
            failures=dict(session.execute(causes).all()),
            trouble=error if is_recent else None,
        )


def note_trouble(store: Store, error: Exception) -> None:
    """For those who wait for cases, and cannot see the dispatcher's log."""
    value = func.jsonb_build_object("at", func.now(), "error", type_of(error))
    note = insert(SiteValue).values(name=_TROUBLE, value=value)
    with store.engine.begin() as connection:
        connection.execute(note.on_conflict_do_update(index_elements=["name"], set_={"value": value}))
