"""The five tasks of a page's chain. They carry ids only, and find the rest in the store."""

import functools
import logging
from collections.abc import Callable
from typing import Any

import cv2
import msgspec
from celery import shared_task, signals
from celery.exceptions import Ignore
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError
from threadpoolctl import threadpool_limits

from stampwise import stages
from stampwise.geometry import Image
from stampwise.pages import UnreadableError
from stampwise.settings import Settings
from stampwise.store import Store, connect, leases, readings
from stampwise.store.database import cause, without_message
from stampwise.store.readings import Readings
from stampwise.store.tables import Stage

from .app import task_name
from .page_cache import PageCache

logger = logging.getLogger(__name__)


def _preprocess(image: Image, _: Readings) -> Any:
    return readings.size_to_json(width=image.shape[1], height=image.shape[0])


def _segment(image: Image, _: Readings) -> Any:
    return stages.segment(image)


def _classify_stamps(image: Image, earlier: Readings) -> Any:
    return stages.classify_stamps(image, readings.layout_from_json(earlier[Stage.SEGMENT]))


def _verify_authenticity(image: Image, earlier: Readings) -> Any:
    return stages.verify_stamps(image, readings.stamps_from_json(earlier[Stage.CLASSIFY_STAMPS]))


def _read_mrz(image: Image, earlier: Readings) -> Any:
    return readings.zones_to_json(stages.read_mrz(image, readings.layout_from_json(earlier[Stage.SEGMENT])))


READERS: dict[Stage, Callable[[Image, Readings], Any]] = {
    Stage.PREPROCESS: _preprocess,
    Stage.SEGMENT: _segment,
    Stage.CLASSIFY_STAMPS: _classify_stamps,
    Stage.VERIFY_AUTHENTICITY: _verify_authenticity,
    Stage.READ_MRZ: _read_mrz,
}


def run_stage(store: Store, ticket: leases.Ticket) -> bool:
    """Run one stage of one page, and return whether the chain goes on."""
    work = leases.start(store, ticket)
    if work is None:
        return False
    cache, key = PageCache(store.settings), f"{work.digest}-{work.number}"
    try:
        image = cache.get(key)
        if image is None:
            image = _decode(store, work)
            cache.put(key, image)
        reading = msgspec.to_builtins(READERS[ticket.stage](image, work.readings))
        versions = stages.model_versions()
    except OSError as error:
        logger.warning("Page %d waits, because of this machine: %s", ticket.page_id, error)
        leases.excuse(store, ticket)
        return False
    except Exception as error:
        cache.discard(key)
        leases.fail(store, ticket, _explain(ticket, error))
        return False
    if ticket.stage == max(Stage):
        cache.discard(key)
    return leases.finish(store, ticket, reading, versions)


def _decode(store: Store, work: leases.Work) -> Image:
    try:
        return store.blobs.decode(work.digest, work.number)
    except FileNotFoundError:
        raise UnreadableError("the stored copy is not in the worker's blob folder; send the file again") from None


def _explain(ticket: leases.Ticket, error: Exception) -> str:
    if isinstance(error, UnreadableError):
        return str(error)
    logger.error("Page %d failed: %s", ticket.page_id, without_message(error))
    return f"the stage '{ticket.stage.name.lower().replace('_', ' ')}' failed with {type(error).__name__}"


@functools.cache
def _process_store() -> Store:
    """Opened by the first task, and so in the pool's process and not in its parent."""
    # A stage's writes are single statements that retry, so a ping, BEGIN and COMMIT would be three needless trips.
    store = connect(Settings.load(), isolation_level="AUTOCOMMIT", pool_pre_ping=False)

    @event.listens_for(store.engine, "connect")
    def commit_without_waiting_for_the_disk(connection: Any, _: object) -> None:
        # If Postgres crashes and loses the last few stages, they run again.
        with connection, connection.cursor() as cursor:
            cursor.execute("SET synchronous_commit = off")

    return store


def _register(stage: Stage) -> None:
    def task(page_id: int, attempt: int) -> None:
        try:
            goes_on = run_stage(_process_store(), leases.Ticket(page_id, attempt, stage))
        except DBAPIError as error:
            logger.warning("Page %d waits for the database: %s", page_id, cause(error))
            goes_on = False
        if not goes_on:
            raise Ignore  # ends the chain

    shared_task(name=task_name(stage))(task)


def _use_one_thread(**_: object) -> None:
    """There are as many processes as cores."""
    cv2.setNumThreads(1)
    threadpool_limits(1)


signals.worker_process_init.connect(_use_one_thread)
for _stage in Stage:
    _register(_stage)
