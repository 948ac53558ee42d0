"""Run a dispatcher: `python -m stampwise.workers.dispatcher`, with the settings in the environment.

It turns queued pages into chains and finished pages into assessed cases. It keeps nothing in memory, so any number may
run, and any may be killed.
"""

import logging
import select
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import NoReturn, TypeVar

import kombu.exceptions
import redis
from celery import Celery
from sqlalchemy import Connection

from stampwise.settings import Settings
from stampwise.store import Store, connect, leases
from stampwise.store.assessment import assess_due_cases
from stampwise.store.database import DISPATCHER_CHANNEL, Lock, cause, driver_connection, is_outage, without_message
from stampwise.store.designs import sweep_designs
from stampwise.store.enrolment import Enroller
from stampwise.store.erasure import erase_expired_cases
from stampwise.store.grouping import group_finished_pages
from stampwise.store.intake import close_abandoned_batches
from stampwise.store.overview import sample_backlog
from stampwise.store.presence import announce, running
from stampwise.store.watchlists import sweep_watchlists

from .app import KEY_PREFIX, create_app, send_chain

T = TypeVar("T")

logger = logging.getLogger(__name__)

LOG_FORMAT = "%(asctime)s %(levelname)s dispatcher: %(message)s"
PATROL_SECONDS = 1.0
"""How soon it notices what sends no notification: an ended lease, a wiped Redis, a killed command."""
SORTING_SECONDS = 0.3
"""The least time between two rounds of grouping and assessing, each of which costs as much for one page as for many."""
BUSY_DELAY_SECONDS = 0.7
CHORES_SECONDS = 30
"""Often enough for each minute to get its sample of the backlog."""
SORTING_STEPS = (group_finished_pages, sweep_designs, assess_due_cases, sweep_watchlists, Enroller().step)
MARKER = KEY_PREFIX + "marker"
"""While this key is in Redis, so are the tasks."""


def run_dispatcher(settings: Settings) -> NoReturn:
    """Dispatch until the process is stopped, waiting out the loss of either server."""
    app = create_app(settings)
    waiting = False
    # One that is frozen within a transaction must not keep its locks from the others.
    with connect(settings, {"idle_in_transaction_session_timeout": "2min"}, pool_pre_ping=False) as store:
        while True:
            try:
                with store.own_connection() as listener, app.connection_for_write() as broker:
                    broker.ensure_connection(max_retries=0)
                    # Tasks may have been lost, unless another dispatcher has been watching.
                    if waiting or not running(store).dispatchers:
                        _attempt(partial(leases.recall, excused=waiting), store)
                    if waiting:
                        logger.warning("The servers answer again.")
                    waiting = False
                    _dispatch(store, app, listener, broker.default_channel.client)
            except Exception as error:
                if not (is_outage(error) or isinstance(error, redis.RedisError | kombu.exceptions.OperationalError)):
                    raise
                if not waiting:
                    logger.warning("Waiting for the servers: %s", cause(error))
                waiting = True
                store.engine.dispose()
                time.sleep(PATROL_SECONDS)


def _dispatch(store: Store, app: Celery, listener: Connection, broker: redis.Redis) -> NoReturn:
    listener.exec_driver_sql(f"LISTEN {DISPATCHER_CHANNEL}")
    announce(listener, Lock.DISPATCHER)
    next_patrol = next_sorting = next_chores = 0.0
    while True:
        if time.monotonic() >= next_patrol:
            if broker.setnx(MARKER, ""):
                _attempt(partial(leases.recall, excused=True), store)
            _attempt(close_abandoned_batches, store)
            if time.monotonic() >= next_chores:
                _attempt(sample_backlog, store)
                next_chores = 0 if _attempt(erase_expired_cases, store) else time.monotonic() + CHORES_SECONDS
            next_patrol = time.monotonic() + PATROL_SECONDS
        tickets = _attempt(leases.admit, store) or []
        for ticket in tickets:
            send_chain(app, ticket)
        # While pages keep being admitted, each round may as well wait for more of them.
        wake_at = next_sorting + (BUSY_DELAY_SECONDS if tickets else 0)
        if time.monotonic() >= wake_at:
            more_to_do = any([_attempt(step, store) for step in SORTING_STEPS])  # noqa: C419 - each must run
            next_sorting = 0 if more_to_do else time.monotonic() + SORTING_SECONDS
            wake_at = 0 if more_to_do else next_patrol
        _wait_for_news(listener, until=wake_at)


def _attempt(step: Callable[[Store], T], store: Store) -> T | None:
    """A deadlock or an odd row undoes one step, which comes round again. The pages in flight are left alone."""
    try:
        return step(store)
    except Exception as error:
        if is_outage(error):
            raise
        notes = " ".join(getattr(error, "__notes__", ()))
        logger.error("A step failed, and will be tried again. %s %s", notes, without_message(error))
        return None


def _wait_for_news(listener: Connection, *, until: float) -> None:
    connection = driver_connection(listener)
    select.select([connection], [], [], max(0, until - time.monotonic()))
    connection.poll()
    connection.notifies.clear()


if __name__ == "__main__":
    logging.basicConfig(format=LOG_FORMAT)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal.signal(signal.SIGINT, lambda *_: sys.exit())
    run_dispatcher(Settings.load())
