"""Storing what a command or an upload sends, and queueing its pages."""

import hashlib
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path, PurePath
from typing import Any

from sqlalchemy import Connection, delete, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from ..pages import ScanFile
from ..pages.names import storable
from . import trail
from .blobs import Blobs
from .database import Lock, Store, try_lock, wake_dispatchers
from .originals import note_sources
from .ranking import new_case
from .tables import Batch, Bundle, File, Page, PageState, Placement

UPLOAD_PRIORITY = 1
"""Somebody is waiting for an upload, so it overtakes the commands' backlog."""
FILES_PER_COMMIT = 100
SECONDS_PER_COMMIT = 1.0
INTERRUPTED = "sending was interrupted before the last file; send the same files again"


@dataclass(frozen=True)
class _StoredFile:
    name: str
    digest: str
    size: int | None
    pages: int
    error: str | None
    mark: str | None = None


def ingest(
    store: Store, files: Iterable[ScanFile], *, name: str, upload: bool = False, user_id: int | None = None
) -> int:
    """Store the files that `walk` or `walk_uploads` yields as one batch, and return its id.

    Pages are queued as they come, and only one file is in memory at a time.
    """
    # Writing on the connection that holds the batch's lock means that no write can come after the lock is lost.
    with store.own_connection("READ COMMITTED") as connection:
        with Session(connection) as session, session.begin():
            batch = Batch(name=storable(name), user_id=user_id)
            session.add(batch)
            session.flush()
            batch_id = batch.id
            trail.record(session, "uploaded", user_id=user_id, batch=batch_id)
            session.execute(select(func.pg_advisory_lock(int(Lock.BATCH), batch_id)))

        try:
            _store_bundles(store.blobs, connection, files, batch_id, upload=upload)
        except OSError:  # Whoever keeps trying on a full disk must not leave a batch each time.
            with connection.begin():
                has_bundles = exists().where(Bundle.batch_id == batch_id)
                connection.execute(delete(Batch).where(Batch.id == batch_id, ~has_bundles))
            raise

        with connection.begin():
            connection.execute(update(Batch).where(Batch.id == batch_id).values(closed_at=func.now()))
    return batch_id


def close_abandoned_batches(store: Store) -> None:
    """Close the batches whose sender is gone. A bundle that was cut short ends in an unreadable page that says so."""
    with store.transaction() as session:
        open_batches = session.scalars(select(Batch.id).where(Batch.closed_at.is_(None))).all()
    for batch_id in open_batches:
        with store.transaction() as session:
            if not try_lock(session, Lock.BATCH, batch_id):
                continue
            for bundle in session.scalars(select(Bundle).where(Bundle.batch_id == batch_id, ~Bundle.closed)).all():
                _append(session, bundle.id, [_without_content(bundle.name, INTERRUPTED)], priority=0, close=True)
            session.execute(
                update(Batch).where(Batch.id == batch_id, Batch.closed_at.is_(None)).values(closed_at=func.now())
            )


def digest_of(file: ScanFile) -> str:
    """The one that it is stored under."""
    if file.copy:
        return file.copy.digest
    return (
        hashlib.sha256(file.content).hexdigest()
        if file.content
        else _without_content(file.name, str(file.error)).digest
    )


def _store_bundles(
    blobs: Blobs, connection: Connection, files: Iterable[ScanFile], batch_id: int, *, upload: bool
) -> None:
    priority = UPLOAD_PRIORITY if upload else 0
    for folder, contents in groupby(files, key=lambda file: file.folder):
        origin = f"batch {batch_id}" if upload or not folder.name else storable(str(Path(folder.name).resolve()))
        single_pages = _BundleWriter(connection, batch_id, folder.name, origin, priority)
        for file in contents:
            if file.is_own_bundle:
                own = _BundleWriter(connection, batch_id, file.name, origin, priority)
                own.add(_keep(blobs, file))
                own.close()
            else:
                single_pages.add(_keep(blobs, file))
        single_pages.close()


class _BundleWriter:
    """Commits a bundle's files a few at a time, so that a huge folder is read while it is still being stored."""

    def __init__(self, connection: Connection, batch_id: int, name: str, origin: str, priority: int) -> None:
        self._connection = connection
        self._bundle = Bundle(batch_id=batch_id, name=storable(name), origin=origin, priority=priority)
        self._waiting: list[_StoredFile] = []
        self._committed_at = time.monotonic()

    def add(self, file: _StoredFile) -> None:
        overdue = time.monotonic() - self._committed_at > SECONDS_PER_COMMIT
        if self._waiting and (overdue or len(self._waiting) >= FILES_PER_COMMIT):
            self._commit(close=False)
        self._waiting.append(file)

    def close(self) -> None:
        if self._waiting:
            self._commit(close=True)

    def _commit(self, *, close: bool) -> None:
        with Session(self._connection, expire_on_commit=False) as session, session.begin():
            if self._bundle.id is None:
                self._bundle.name = self._bundle.name or self._waiting[0].name  # loose files have no folder's name
                session.add(self._bundle)
                session.flush()
            _append(session, self._bundle.id, self._waiting, priority=self._bundle.priority, close=close)
        self._waiting.clear()
        self._committed_at = time.monotonic()


def _keep(blobs: Blobs, file: ScanFile) -> _StoredFile:
    if file.error and not file.content:
        return replace(_without_content(file.name, file.error), mark=file.mark)
    digest, size = file.copy[:2] if file.copy else (blobs.put(file.content), len(file.content))
    return _StoredFile(storable(file.name), digest, size, file.pages or 1, file.error, file.mark)


def _without_content(name: str, error: str) -> _StoredFile:
    name = storable(name)
    return _StoredFile(name, hashlib.sha256(f"{PurePath(name).name}\0{error}".encode()).hexdigest(), None, 1, error)


def _append(session: Session, bundle_id: int, files: Sequence[_StoredFile], *, priority: int, close: bool) -> None:
    page_ids, new_count = _queue_pages(session.connection(), files, priority)
    # Locked last, and the pages never waited for after it, or this could deadlock with grouping.
    bundle = session.get_one(Bundle, bundle_id, with_for_update={"key_share": True}, populate_existing=True)
    pages = [(file, number) for file in files for number in range(1, file.pages + 1)]
    session.connection().execute(
        insert(Placement),
        [
            {
                "bundle_id": bundle_id,
                "position": position,
                "page_id": page_ids[file.digest, number],
                "file_name": file.name,
            }
            for position, (file, number) in enumerate(pages, bundle.page_count)
        ],
    )
    note_sources(session.connection(), _sources(files, bundle))
    if new_count and bundle.pending_case_id is None:
        session.add(pending := new_case(bundle.name, [bundle.batch_id]))
        session.flush()
        bundle.pending_case_id = pending.id
    bundle.page_count += len(pages)
    bundle.known_count += len(pages) - new_count
    bundle.closed = close
    bundle.due = True
    wake_dispatchers(session)


def _sources(files: Sequence[_StoredFile], bundle: Bundle) -> Iterator[dict[str, Any]]:
    at = bundle.page_count
    for file in files:
        yield {"mark": file.mark, "pages": 0 if file.error else file.pages, "bundle_id": bundle.id, "position": at}
        at += file.pages


def _queue_pages(
    connection: Connection, files: Sequence[_StoredFile], priority: int
) -> tuple[dict[tuple[str, int], int], int]:
    """Returns each page's id by its digest and number, and how many pages are new."""
    # Sorted, so that two senders of the same files lock them in the same order.
    sizes = sorted({file.digest: file.size for file in files}.items())
    connection.execute(
        insert(File).on_conflict_do_nothing(), [{"digest": digest, "size": size} for digest, size in sizes]
    )
    inserted = connection.execute(
        insert(Page).on_conflict_do_nothing().returning(Page.id),
        [
            {
                "digest": file.digest,
                "number": number,
                "state": PageState.FAILED if file.error else PageState.QUEUED,
                "error": file.error,
                "priority": priority,
            }
            for file in files
            for number in range(1, file.pages + 1)
        ],
    ).all()

    # Sending a file again is how its failed pages get another try, and how its queued ones get a higher priority.
    again = select(Page.id).where(
        Page.digest.in_({file.digest for file in files if not file.error}),
        (Page.state == PageState.FAILED) | ((Page.state == PageState.QUEUED) & (Page.priority < priority)),
    )
    connection.execute(
        update(Page)
        .where(Page.id.in_(again.with_for_update(skip_locked=True, key_share=True)))
        .values(state=PageState.QUEUED, priority=priority)
    )
    rows = connection.execute(
        select(Page.digest, Page.number, Page.id).where(Page.digest.in_({file.digest for file in files}))
    )
    return {(digest, number): page_id for digest, number, page_id in rows}, len(inserted)
