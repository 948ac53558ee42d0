"""The dispatcher's second thread, which turns finished pages into assessed cases.

Comparing stamps or erasing files can take seconds, in which the workers would run out of pages.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self, TypeVar

from sqlalchemy.exc import DBAPIError

from stampwise.logs import without_message
from stampwise.store import Store
from stampwise.store.assessment import assess_due_cases
from stampwise.store.database import cause, is_outage
from stampwise.store.designs import sweep_designs
from stampwise.store.enrolment import Enroller
from stampwise.store.erasure import erase_expired_cases
from stampwise.store.grouping import group_finished_pages
from stampwise.store.overview import sample_backlog
from stampwise.store.status import note_trouble
from stampwise.store.watchlists import sweep_watchlists

T = TypeVar("T")

logger = logging.getLogger(__name__)

STEPS = (group_finished_pages, sweep_designs, assess_due_cases, sweep_watchlists, Enroller().step)
REST_SECONDS = 0.3
"""The least time between two rounds, each of which costs as much for one page as for many."""
DOZE_SECONDS = 1.7
"""The further time, unless it is woken."""
OUTAGE_SECONDS = 5
CHORES_SECONDS = 30
"""Often enough for each minute to get its sample of the backlog."""


class Sorter:
    """Runs for the length of a `with` block."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = threading.Thread(target=self._run)
        self._woken, self._stopped = threading.Event(), threading.Event()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self.wake()
        self._thread.join()

    def wake(self) -> None:
        self._woken.set()

    def _run(self) -> None:
        next_chores = 0.0
        while not self._stopped.is_set():
            self._woken.clear()
            try:
                if time.monotonic() >= next_chores:
                    attempt(sample_backlog, self._store)
                    next_chores = 0 if attempt(erase_expired_cases, self._store) else time.monotonic() + CHORES_SECONDS
                more_to_do = any([attempt(step, self._store) for step in STEPS])  # noqa: C419 - each must run
            except DBAPIError as error:
                logger.warning("Cases wait for the database: %s", cause(error))
                self._stopped.wait(OUTAGE_SECONDS)
                more_to_do = False
            if not (more_to_do or self._stopped.wait(REST_SECONDS)):
                self._woken.wait(DOZE_SECONDS)


def attempt(step: Callable[[Store], T], store: Store) -> T | None:
    """Raises only for a lost database. A deadlock or an odd row undoes one step, which comes round again."""
    try:
        return step(store)
    except Exception as error:
        if is_outage(error):
            raise
        notes = " ".join(getattr(error, "__notes__", ()))
        logger.error("A step failed, and will be tried again. %s %s", notes, without_message(error))
        with suppress(DBAPIError):
            note_trouble(store, error)
        return None
