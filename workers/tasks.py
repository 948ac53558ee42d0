"""The five tasks of a page's chain. They carry ids only, and find the rest in the store."""

import functools
import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from celery import shared_task, signals
from celery.exceptions import Ignore
from sqlalchemy.exc import DataError, DBAPIError

from stampwise import stages
from stampwise.geometry import Image
from stampwise.logs import without_message
from stampwise.pages import UnreadableError, decode_page
from stampwise.pages.noise import decoders_silenced
from stampwise.settings import Settings
from stampwise.store import Store, connect, leases, readings
from stampwise.store.database import cause
from stampwise.store.leases import Work
from stampwise.store.originals import check_blobs_are_there
from stampwise.store.tables import Stage

from .app import task_name
from .limits import cause_of_death, confine_process, is_out_of_memory
from .page_cache import PageCache

logger = logging.getLogger(__name__)

MACHINE_FAULTS = (OSError, ImportError, DBAPIError)
PAUSE_SECONDS = 5
"""After a fault of its machine, a process leaves the pages to others for this long."""


def _preprocess(image: Image, _: Work) -> Any:
    return readings.size_to_json(width=image.shape[1], height=image.shape[0])


def _segment(image: Image, _: Work) -> Any:
    return stages.segment(image)


def _classify_stamps(image: Image, work: Work) -> Any:
    return stages.classify_stamps(image, readings.layout_from_json(work.readings[Stage.SEGMENT]))


def _verify_authenticity(image: Image, work: Work) -> Any:
    stamps = stages.verify_stamps(
        image, readings.stamps_from_json(work.readings[Stage.CLASSIFY_STAMPS]), work.ink_check
    )
    return stages.fingerprint_stamps(image, stamps)


def _read_mrz(image: Image, work: Work) -> Any:
    return readings.zones_to_json(stages.read_mrz(image, readings.layout_from_json(work.readings[Stage.SEGMENT])))


READERS: dict[Stage, Callable[[Image, Work], Any]] = {
    Stage.PREPROCESS: _preprocess,
    Stage.SEGMENT: _segment,
    Stage.CLASSIFY_STAMPS: _classify_stamps,
    Stage.VERIFY_AUTHENTICITY: _verify_authenticity,
    Stage.READ_MRZ: _read_mrz,
}


def run_stage(store: Store, ticket: leases.Ticket) -> bool:
    """Run one stage of one page, and return whether the chain goes on. What is not the page's fault is raised."""
    work = leases.start(store, ticket)
    if work is None:
        return False
    # With the attempt in the key, a stale task cannot discard the pixels that another is looking at.
    cache, key = PageCache(store.settings), f"{work.digest}-{work.number}-{ticket.attempt}"
    try:
        image = cache.get(key)
        if image is None:
            image = _fetch(store, ticket, work)
            cache.put(key, image)
        reading = READERS[ticket.stage](image, work)
        if ticket.stage == max(Stage):
            cache.discard(key)
        return leases.finish(store, ticket, reading, stages.model_versions(work.ink_check))
    except Exception as error:
        if isinstance(error, MACHINE_FAULTS) and not isinstance(error, DataError):
            raise
        cache.discard(key)
        if is_out_of_memory(error):
            # Earlier pages may have left the process bloated, so the next start gets a new one.
            leases.expire(store, ticket, cause_of_death(MemoryError(), store.settings))
            os._exit(1)
        leases.fail(store, ticket, _explain(ticket, error))
        return False


def _fetch(store: Store, ticket: leases.Ticket, work: Work) -> Image:
    # A share whose server is gone blocks until the time limit, which must not count against the page.
    stalled = threading.Timer(store.settings.lease_seconds / 2, _give_back, (store, ticket, "the blobs do not answer"))
    stalled.start()
    try:
        with store.blobs.open(work.digest) as stream:
            stream.read(1)
            stalled.cancel()
            stream.seek(0)
            with decoders_silenced():
                return decode_page(stream, work.number)
    except FileNotFoundError:
        with store.transaction() as session:
            check_blobs_are_there(session, work.digest)
        raise UnreadableError("the stored copy is missing from the blobs; send the file again") from None
    finally:
        stalled.cancel()


def _give_back(store: Store, ticket: leases.Ticket, problem: str) -> None:
    logger.warning("Page %d waits: %s", ticket.page_id, problem, extra={"page": ticket.page_id})
    with suppress(DBAPIError):  # its lease will end
        leases.give_back(store, ticket)


def _explain(ticket: leases.Ticket, error: Exception) -> str:
    if isinstance(error, UnreadableError):
        return str(error)
    logger.error("Page %d failed: %s", ticket.page_id, without_message(error), extra={"page": ticket.page_id})
    return f"the stage '{ticket.stage.name.lower().replace('_', ' ')}' failed with {type(error).__name__}"


@functools.cache
def _process_store() -> Store:
    """Opened by the first task, and so in the pool's process and not in its parent."""
    # A stage's writes are single statements that retry, so a ping would be a needless trip.
    # Nor do they wait for the disk: if Postgres crashes and loses the last few stages, those run again.
    # And a plan that is prepared while the tables are small must still do when a million pages have come.
    parameters = {"synchronous_commit": "off", "enable_seqscan": "off"}
    return connect(Settings.load(), parameters, pool_pre_ping=False)


def _register(stage: Stage) -> None:
    def task(page_id: int, attempt: int) -> None:
        store, ticket = _process_store(), leases.Ticket(page_id, attempt, stage)
        try:
            if run_stage(store, ticket):
                return
        except MACHINE_FAULTS as error:
            _give_back(store, ticket, cause(error))
            time.sleep(min(PAUSE_SECONDS, store.settings.lease_seconds / 4))
        raise Ignore  # ends the chain

    shared_task(name=task_name(stage), trail=False, typing=False)(task)


def _prepare_process(**_: object) -> None:
    confine_process(Settings.load())


signals.worker_process_init.connect(_prepare_process)
for _stage in Stage:
    _register(_stage)
