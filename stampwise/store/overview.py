"""The archive in figures: pages read and pages waiting over time, and what was found."""

import datetime
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Integer, delete, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, Session

from .database import Store
from .tables import BacklogSample, Case, Page, PageState

SAMPLES_KEPT = datetime.timedelta(days=31)

# Two counts, since each state has a partial index of its own.
_WAITING = (
    select(func.count()).where(Page.state == PageState.QUEUED).scalar_subquery()
    + select(func.count()).where(Page.state == PageState.RUNNING).scalar_subquery()
)


@dataclass(frozen=True)
class Period:
    """Steps of equal length, the last of which holds the present."""

    start: datetime.datetime
    step: datetime.timedelta
    steps: int


@dataclass(frozen=True)
class Overview:
    waiting: int
    """Pages, now."""
    throughput: list[int]
    """The pages that finished in each step."""
    backlog: list[int | None]
    """The most pages that waited in each step. None where no dispatcher was running to count them."""
    findings: dict[str, int]
    """For each code, the number of cases that have it, most first."""


def sample_backlog(store: Store) -> None:
    """A minute keeps its first sample, however many dispatchers take one."""
    sample = insert(BacklogSample).values(at=func.date_trunc("minute", func.now()), pages=_WAITING)
    with store.engine.begin() as connection:
        connection.execute(sample.on_conflict_do_nothing())
        connection.execute(delete(BacklogSample).where(BacklogSample.at < func.now() - SAMPLES_KEPT))


def overview(store: Store, period: Period) -> Overview:
    code = func.unnest(Case.finding_codes).label("code")
    findings = select(code, func.count()).group_by("code").order_by(func.count().desc(), "code")
    with store.snapshot() as session:
        waiting = session.scalar(select(_WAITING)) or 0
        throughput = _by_step(session, period, Page.finished_at, func.count())
        backlog = _by_step(session, period, BacklogSample.at, func.max(BacklogSample.pages))
        backlog[-1] = max(backlog[-1] or 0, waiting)
        return Overview(waiting, [pages or 0 for pages in throughput], backlog, dict(session.execute(findings).all()))


def _by_step(
    session: Session, period: Period, moment: Mapped[datetime.datetime | None], figure: ColumnElement[int]
) -> list[int | None]:
    seconds = func.date_part("epoch", moment - period.start)
    step = func.floor(seconds / period.step.total_seconds()).cast(Integer).label("step")
    found = dict(session.execute(select(step, figure).where(moment >= period.start).group_by("step")).all())
    return [found.get(index) for index in range(period.steps)]
