"""The queue of pages: who may work on which, and until when.

Every write by a worker is fenced by the page's attempt number and stage, so a stale or repeated task changes nothing.
"""

import datetime
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Interval,
    Select,
    bindparam,
    cast,
    func,
    literal,
    select,
    text,
    true,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from ..authenticity import InkCheck
from .calibration import STORED_CHECK, check_from_json
from .database import DISPATCHER_CHANNEL, Lock, Store, to_json, wake_dispatchers
from .prepared import Prepared
from .presence import WORKER_PROCESSES
from .tables import Page, PageState, Reading, Stage

MAX_STARTS = 3
KILLS_WORKERS = f"the worker that read this page was lost, {MAX_STARTS} times over"
GRACE = datetime.timedelta(seconds=2)
"""A stage's lease outlasts its time limit by this much, so that the worker can say what happened."""


class Ticket(NamedTuple):
    """The right to run one stage of one page."""

    page_id: int
    attempt: int
    stage: Stage


@dataclass(frozen=True)
class Work:
    digest: str
    number: int
    readings: dict[Stage, Any]
    """What the earlier stages stored, as JSON values. The checked stamps are left out: no stage needs them."""
    ink_check: InkCheck


_QUEUED = Page.state == PageState.QUEUED
_RUNNING = Page.state == PageState.RUNNING
_RELEASED = {"started": False, "lease_until": None}
_FINISHED = {**_RELEASED, "starts": 0, "fresh": True, "finished_at": func.now()}

# The statements that run for every page are built once: building one costs more than running it.
_HELD = (
    _RUNNING
    & (Page.id == bindparam("held_page"))
    & (Page.attempt == bindparam("held_attempt"))
    & (Page.stage == bindparam("held_stage"))
)
_RENEWED = func.now() + cast(bindparam("lease"), Interval)
_START = Prepared(
    "start_stage",
    update(Page)
    .where(_HELD, ~Page.started)
    .values(started=True, starts=Page.starts + 1, lease_until=_RENEWED)
    .returning(
        Page.digest,
        Page.number,
        select(func.jsonb_object_agg(Reading.stage, Reading.value))
        .where(Reading.page_id == bindparam("held_page"), Reading.stage != int(Stage.VERIFY_AUTHENTICITY))
        .scalar_subquery(),
        STORED_CHECK.scalar_subquery(),
    ),
)


def _storing(**changes: Any) -> Any:
    """One statement, and so one transaction, that advances the page and stores the stage's reading."""
    advanced = update(Page).where(_HELD).values(stage=Page.stage + 1, **changes).returning(Page.id).cte()
    reading: Select[int, int, Any, Any] = select(
        advanced.c.id,
        bindparam("held_stage"),
        bindparam("reading", type_=Reading.value.type),
        bindparam("versions", type_=Reading.models.type),
    )
    stored = insert(Reading).from_select(["page_id", "stage", "value", "models"], reading)
    # A page that is read again keeps each old reading until the new one is there.
    newer = {"value": stored.excluded.value, "models": stored.excluded.models}
    return stored.on_conflict_do_update(index_elements=["page_id", "stage"], set_=newer).returning(Reading.page_id)


_ADVANCE = Prepared("end_stage", _storing(started=False, starts=0, lease_until=_RENEWED))
_COMPLETE = Prepared(
    "end_page",
    _storing(state=PageState.DONE, error=None, **_FINISHED).returning(func.pg_notify(literal(DISPATCHER_CHANNEL), "")),
)

_ENDED = Page.lease_until <= func.now()
_TAKE_TURN = f"SELECT pg_advisory_xact_lock({Lock.ADMISSION:d}, 0)"
# The states are spelt out, since a plan that is made once can use a partial index only for a constant.
_ADMIT = Prepared(
    "admit_pages",
    text(f"""
        WITH in_flight AS (
            SELECT count(*) AS pages, coalesce(bool_or(lease_until <= now()), false) AS any_ended
            FROM pages WHERE state = '{PageState.RUNNING}'
        ), leased AS (
            UPDATE pages SET state = '{PageState.RUNNING}', attempt = attempt + 1, lease_until = now() + :lease
            WHERE id = ANY(ARRAY(
                SELECT id FROM pages WHERE state = '{PageState.QUEUED}' ORDER BY priority DESC, id
                LIMIT (SELECT greatest(0, :window * {WORKER_PROCESSES} - pages) * (NOT any_ended)::int FROM in_flight)
                FOR NO KEY UPDATE SKIP LOCKED
            ))
            RETURNING id, attempt, stage
        )
        SELECT any_ended, ARRAY(SELECT ARRAY[id, attempt, stage] FROM leased ORDER BY id) FROM in_flight
    """).bindparams(lease=None, window=None),
    # The plan must still do when a million pages have come.
    after=f"SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_generic_plan; {_TAKE_TURN}",
)


def start(store: Store, ticket: Ticket) -> Work | None:
    """Count a start and renew the lease. Returns None if the ticket is stale or already in use."""
    row = _START.run(store.engine, {**_fence(ticket), "lease": _lease(store) + GRACE})
    if row is None:
        return None
    digest, number, readings, check = row
    earlier = {Stage(int(stage)): value for stage, value in (readings or {}).items()}
    return Work(digest, number, earlier, check_from_json(check))


def finish(store: Store, ticket: Ticket, reading: Any, versions: dict[str, str]) -> bool:
    """Store a stage's reading and advance the page. Returns False, having written nothing, if the ticket is stale."""
    statement = _COMPLETE if ticket.stage == max(Stage) else _ADVANCE
    values = {"lease": _lease(store), "reading": to_json(reading), "versions": to_json(versions)}
    return statement.run(store.engine, _fence(ticket) | values) is not None


def fail(store: Store, ticket: Ticket, cause: str) -> None:
    _change(store, ticket, state=PageState.FAILED, error=cause, **_FINISHED)


def expire(store: Store, ticket: Ticket, cause: str = KILLS_WORKERS) -> None:
    """End the lease now, because its process is known to be dead. If that was the last start, the page fails."""
    _change(store, ticket, Page.starts >= MAX_STARTS, state=PageState.FAILED, error=cause, **_FINISHED)
    _change(store, ticket, lease_until=func.now())


def give_back(store: Store, ticket: Ticket) -> None:
    """Queue the page again for any worker, through no fault of its own: no start counts against it."""
    _change(store, ticket, state=PageState.QUEUED, starts=0, **_RELEASED)


def admit(store: Store) -> list[Ticket]:
    """Put back the pages whose leases have ended, and lease the most urgent ones until the window is full."""
    while True:
        any_ended, leased = _ADMIT.run(store.engine, {"window": store.settings.window, "lease": _lease(store)})
        if not any_ended:
            return [Ticket(page_id, attempt, Stage(stage)) for page_id, attempt, stage in leased]
        with store.engine.begin() as connection:
            connection.exec_driver_sql(_TAKE_TURN)
            _put_back(connection, _ENDED)


def recall(store: Store, *, excused: bool) -> None:
    """Put back every page in flight, whose tasks may be lost. If `excused`, no start counts against a page."""
    with store.engine.begin() as connection:
        connection.exec_driver_sql(_TAKE_TURN)
        if excused:
            connection.execute(update(Page).where(_RUNNING).values(starts=0))
        _put_back(connection, true())


def _put_back(connection: Connection, lapsed: ColumnElement[bool]) -> None:
    released = update(Page).where(_RUNNING, lapsed).values(state=PageState.QUEUED, **_RELEASED)
    pages = connection.execute(released.returning(Page.id, Page.starts)).all()
    if killers := [page_id for page_id, starts in pages if starts >= MAX_STARTS]:
        connection.execute(
            update(Page).where(Page.id.in_(killers)).values(state=PageState.FAILED, error=KILLS_WORKERS, **_FINISHED)
        )


def _change(store: Store, ticket: Ticket, *conditions: ColumnElement[bool], **changes: Any) -> None:
    with store.engine.begin() as connection:
        connection.execute(update(Page).where(_HELD, *conditions).values(changes), _fence(ticket))
        wake_dispatchers(connection)


def _fence(ticket: Ticket) -> dict[str, Any]:
    return {"held_page": ticket.page_id, "held_attempt": ticket.attempt, "held_stage": int(ticket.stage)}


def _lease(store: Store) -> datetime.timedelta:
    return datetime.timedelta(seconds=store.settings.lease_seconds)
