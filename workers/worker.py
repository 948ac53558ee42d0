"""Run a worker: `python -m stampwise.workers.worker`, with the settings in the environment."""

import gc
import logging
import os
import select
import socket
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from billiard.exceptions import TimeLimitExceeded, WorkerLostError
from celery import signals
from celery.exceptions import SecurityWarning
from sqlalchemy import NullPool
from sqlalchemy.exc import DBAPIError

from stampwise.cores import usable_cores
from stampwise.logs import start_logging
from stampwise.settings import Settings
from stampwise.store import Store, connect, leases
from stampwise.store.database import Lock, driver_connection
from stampwise.store.presence import announce
from stampwise.store.tables import Stage

from .app import create_app, task_name
from .limits import cause_of_death
from .page_cache import PageCache

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 10
RECONNECT_SECONDS = 1
# macOS's system libraries do not survive a fork.
START_METHOD = "spawn" if sys.platform == "darwin" else "fork"


def run_worker(settings: Settings) -> int:
    """Read pages until SIGTERM or SIGINT, and return the exit status.

    This takes over the process: its signal handlers, its logging and its environment.
    """
    os.environ.update(settings.environment())  # for the pool's processes
    # Celery warns root of pickled messages. Ours are JSON, and it accepts no others.
    warnings.simplefilter("ignore", SecurityWarning)

    # Celery prints a notice there when it stops. All that matters is logged, to standard error.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    store = connect(settings, poolclass=NullPool)  # pooled connections would be inherited by the children
    cache = PageCache(settings)
    processes = settings.workers or usable_cores()
    stages = {task_name(stage): stage for stage in Stage}
    latest: deque[leases.Ticket] = deque(maxlen=3 * processes)  # more than Celery holds at once

    def on_ready(**_: Any) -> None:
        threading.Thread(target=_stay_present, args=(store, cache, processes), daemon=True).start()

    def on_received(request: Any, **_: Any) -> None:
        latest.append(leases.Ticket(request.args[0], request.args[1], stages[request.name]))

    def on_failure(sender: Any, exception: BaseException, args: Sequence[int], **_: Any) -> None:
        if isinstance(exception, WorkerLostError | TimeLimitExceeded):
            ticket = leases.Ticket(args[0], args[1], stages[sender.name])
            logger.warning("The process that read page %d has ended: %s", args[0], exception, extra={"page": args[0]})
            with suppress(DBAPIError):
                leases.expire(store, ticket, cause_of_death(exception, settings))

    def on_logging(**_: Any) -> None:
        start_logging("worker", settings.log_format)

    signals.setup_logging.connect(on_logging)
    signals.worker_ready.connect(on_ready)
    signals.task_received.connect(on_received)
    signals.task_failure.connect(on_failure)
    logging.getLogger("celery.worker.request").setLevel(logging.CRITICAL)  # it says the same, with a traceback
    logging.getLogger("multiprocessing").disabled = True  # so does the pool, past our handlers

    app = create_app(settings)
    worker = app.Worker(
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        concurrency=processes,
        pool_start_method=START_METHOD,
        loglevel=logging.WARNING,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    gc.freeze()  # or each full collection would walk through all the libraries, and copy them in every child
    try:
        worker.start()
    finally:
        cache.sweep(everything=True)
        with suppress(DBAPIError):
            # Celery drops the tasks that it has fetched and not begun. For the others, the tickets are stale.
            for ticket in latest:
                leases.give_back(store, ticket)
    return int(worker.exitcode or 0)


def _stay_present(store: Store, cache: PageCache, processes: int) -> None:
    """Let the dispatchers count our processes, again after each loss of the database."""
    while True:
        with suppress(DBAPIError), store.own_connection() as connection:
            announce(connection, Lock.WORKER, processes)
            while True:
                cache.sweep()
                select.select([driver_connection(connection)], [], [], SWEEP_SECONDS)
                connection.exec_driver_sql("SELECT 1")
        time.sleep(RECONNECT_SECONDS)


if __name__ == "__main__":
    sys.exit(run_worker(Settings.load()))
