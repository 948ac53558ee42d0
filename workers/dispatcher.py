"""Run a dispatcher: `python -m stampwise.workers.dispatcher`, with the settings in the environment.

It turns queued pages into chains and finished pages into assessed cases. It keeps nothing in memory, so any number may
run, and any may be killed.
"""

import logging
import select
import signal
import sys
import time
from typing import NoReturn

import kombu.exceptions
import psycopg2
import redis
from celery import Celery
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from stampwise.settings import Settings
from stampwise.store import Store, connect, leases
from stampwise.store.assessment import assess_due_cases
from stampwise.store.database import DISPATCHER_CHANNEL, Lock, cause, driver_connection
from stampwise.store.designs import sweep_designs
from stampwise.store.grouping import group_finished_pages
from stampwise.store.intake import close_abandoned_batches
from stampwise.store.presence import announce

from .app import KEY_PREFIX, create_app, send_chain

logger = logging.getLogger(__name__)

LOG_FORMAT = "%(asctime)s %(levelname)s dispatcher: %(message)s"
PATROL_SECONDS = 1.0
"""How soon it notices what sends no notification: an ended lease, a wiped Redis, a killed command."""
SORTING_SECONDS = 0.3
"""The least time between two rounds of grouping and assessing, each of which costs as much for one page as for many."""
MARKER = KEY_PREFIX + "marker"
"""While this key is in Redis, so are the tasks."""


def run_dispatcher(settings: Settings) -> NoReturn:
    """Dispatch until the process is stopped, waiting out the loss of either server."""
    app = create_app(settings)
    problem = None
    with connect(settings) as store:
        while True:
            try:
                with store.own_connection() as listener, app.connection_for_write() as broker:
                    broker.ensure_connection(max_retries=0)
                    # Tasks may have been lost while we were away.
                    leases.recall(store, excused=problem is not None)
                    if problem:
                        logger.warning("The servers answer again.")
                    problem = None
                    _dispatch(store, app, listener, broker.default_channel.client)
            except (DBAPIError, psycopg2.Error, redis.RedisError, kombu.exceptions.OperationalError) as error:
                if problem is None:
                    logger.warning("Waiting for the servers: %s", cause(error))
                problem = error
                time.sleep(PATROL_SECONDS)


def _dispatch(store: Store, app: Celery, listener: Connection, broker: redis.Redis) -> NoReturn:
    listener.exec_driver_sql(f"LISTEN {DISPATCHER_CHANNEL}")
    announce(listener, Lock.DISPATCHER)
    next_patrol = next_sorting = 0.0
    while True:
        if time.monotonic() >= next_patrol:
            if broker.setnx(MARKER, ""):
                leases.recall(store, excused=True)
            close_abandoned_batches(store)
            next_patrol = time.monotonic() + PATROL_SECONDS
        for ticket in leases.admit(store):
            send_chain(app, ticket)
        wake_at = next_sorting
        if time.monotonic() >= next_sorting:
            more_to_do = group_finished_pages(store) | sweep_designs(store) | assess_due_cases(store)
            next_sorting = time.monotonic() + (0 if more_to_do else SORTING_SECONDS)
            wake_at = next_sorting if more_to_do else next_patrol
        _wait_for_news(listener, until=wake_at)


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
