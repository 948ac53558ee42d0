"""Run a dispatcher: `python -m stampwise.workers.dispatcher`, with the settings in the environment.

It turns queued pages into chains and finished pages into assessed cases. It keeps nothing in memory, so any number may
run, and any may be killed.
"""

import gc
import logging
import select
import signal
import sys
import time
from functools import partial
from typing import NoReturn

import kombu.exceptions
import redis
from celery import Celery
from sqlalchemy import Connection

from stampwise.logs import start_logging
from stampwise.pages.noise import decoders_silenced
from stampwise.settings import Settings
from stampwise.store import Store, connect, leases
from stampwise.store.database import DISPATCHER_CHANNEL, Lock, cause, driver_connection, is_outage
from stampwise.store.intake import close_abandoned_batches
from stampwise.store.presence import announce, running

from .app import KEY_PREFIX, create_app, send_chain
from .limits import use_one_thread
from .sorter import Sorter, attempt

logger = logging.getLogger(__name__)

PATROL_SECONDS = 1.0
"""How soon it notices what sends no notification: an ended lease, a wiped Redis, a killed command."""
STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
MARKER = KEY_PREFIX + "marker"
"""While this key is in Redis, so are the tasks."""


def run_dispatcher(settings: Settings) -> NoReturn:
    """Dispatch until the process is stopped, waiting out the loss of either server."""
    app = create_app(settings)
    use_one_thread()
    gc.freeze()  # or each full collection, and the exit, would walk through all the libraries
    waiting = False
    # One that is frozen within a transaction must not keep its locks from the others.
    # And while a table is new, Postgres would rather read all of it for each key than ask its index.
    parameters = {"idle_in_transaction_session_timeout": "2min", "enable_seqscan": "off"}
    with connect(settings, parameters, pool_pre_ping=False) as store, Sorter(store) as sorter:
        while True:
            try:
                with store.own_connection() as listener, app.connection_for_write() as broker:
                    broker.ensure_connection(max_retries=0)
                    # Tasks may have been lost, unless another dispatcher has been watching.
                    if waiting or not running(store).dispatchers:
                        attempt(partial(leases.recall, excused=waiting), store)
                    if waiting:
                        logger.warning("The servers answer again.")
                    waiting = False
                    _dispatch(store, app, sorter, listener, broker.default_channel.client)
            except Exception as error:
                if not (is_outage(error) or isinstance(error, redis.RedisError | kombu.exceptions.OperationalError)):
                    raise
                if not waiting:
                    logger.warning("Waiting for the servers: %s", cause(error))
                waiting = True
                store.engine.dispose()
                time.sleep(PATROL_SECONDS)


def _dispatch(store: Store, app: Celery, sorter: Sorter, listener: Connection, broker: redis.Redis) -> NoReturn:
    listener.exec_driver_sql(f"LISTEN {DISPATCHER_CHANNEL}")
    announce(listener, Lock.DISPATCHER)
    next_patrol, had_news = 0.0, False
    while True:
        if time.monotonic() >= next_patrol:
            if broker.setnx(MARKER, ""):
                attempt(partial(leases.recall, excused=True), store)
            attempt(close_abandoned_batches, store)
            next_patrol = time.monotonic() + PATROL_SECONDS
        tickets = attempt(leases.admit, store) or []
        for ticket in tickets:
            send_chain(app, ticket)
        # While pages keep being admitted, the sorter may as well wait for more of them.
        if had_news and not tickets:
            sorter.wake()
        had_news = _wait_for_news(listener, until=next_patrol)


def _wait_for_news(listener: Connection, *, until: float) -> bool:
    connection = driver_connection(listener)
    select.select([connection], [], [], max(0, until - time.monotonic()))
    connection.poll()
    had_news = bool(connection.notifies)
    connection.notifies.clear()
    return had_news


def _stop(*_: object) -> NoReturn:
    for each in STOP_SIGNALS:  # a second one would cut short the wait for the sorter
        signal.signal(each, signal.SIG_IGN)
    # If the exit comes while a connection is being returned, the pool logs it as an error before passing it on.
    logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)
    sys.exit()


if __name__ == "__main__":
    for _signal in STOP_SIGNALS:
        signal.signal(_signal, _stop)
    with decoders_silenced():
        _settings = Settings.load()
        start_logging("dispatcher", _settings.log_format)
        run_dispatcher(_settings)
