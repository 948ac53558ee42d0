"""A backup is a folder: every table as of one moment, and the originals that those rows name.

The tables travel by `COPY`, so no `pg_dump` of the server's version is needed.
"""

import os
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal

import msgspec
import psycopg2
from sqlalchemy import ColumnElement, Table, exists, func, select, text
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from . import trail
from .blobs import Blobs, FolderBlobs, atomic_file, remove_old_files, sync_folder
from .database import NEWEST_REVISION, Store, cause, driver_connection
from .inventory import read_intact, take_inventory
from .tables import BacklogSample, Base, Invitation, SiteValue

_SITE, _DATABASE, _BLOBS, _DRAFTS = "site", "database.zip", "blobs", "drafts"
_MANIFEST = "manifest.json"
_FILLED_BY_STARTING = {BacklogSample.__tablename__, Invitation.__tablename__, SiteValue.__tablename__}


class BackupError(Exception):
    """The message says what is wrong, and what to do."""


@dataclass
class Tally:
    files: int = 0
    lost: list[str] = field(default_factory=list)
    """The digests of the originals that were missing or damaged."""


@dataclass(frozen=True)
class _Manifest:
    revision: str
    last_ids: dict[str, int]
    """Higher than any row's if the newest were erased. The trail still names those, so they are not given again."""


def back_up(store: Store, folder: Path) -> Tally:
    """Make a backup, or bring one up to date, while work goes on. Until the new one is whole, the old one holds."""
    _claim(store, folder)
    copies = FolderBlobs(folder / _BLOBS)
    remove_old_files(folder / _DRAFTS, 0)
    # Most are copied ahead of the snapshot: one that lasts for hours would keep Postgres from tidying the queue.
    for blob in store.blobs.list():
        if not copies.exists(blob.digest):
            _copy_blob(blob.digest, store.blobs, copies)
    with store.snapshot() as session:
        with atomic_file(folder / _DATABASE, folder / _DRAFTS) as file:
            _dump(session, file)
            file.flush()
            os.fsync(file.fileno())
            tally = _copy_originals(session, store.blobs, copies)
        sync_folder(folder)
        for item in take_inventory(session, copies):
            if item.size is None:  # erased since the last backup
                copies.delete(item.digest)
    return tally


def restore(store: Store, folder: Path) -> Tally:
    """Fill an empty database and its blobs. If this fails, the database stays empty."""
    with _opened(folder) as (archive, manifest), store.transaction() as session:
        _clear(session)
        for table in Base.metadata.sorted_tables:
            with archive.open(table.name) as rows:
                _copy_table(session, table, "FROM STDIN", rows)
            if table.name in manifest.last_ids:
                session.execute(select(func.setval(_sequence(table), manifest.last_ids[table.name])))
            session.execute(text(f'ANALYZE "{table.name}"'))
        return _copy_originals(session, FolderBlobs(folder / _BLOBS), store.blobs)


def _claim(store: Store, folder: Path) -> None:
    """A new, empty installation must not replace the backup from which it was about to be restored."""
    if (folder / _BLOBS).resolve() == store.settings.blobs.resolve():
        raise BackupError("This folder holds the originals themselves. Choose another.")
    with store.transaction() as session:
        session.execute(insert(SiteValue).values(name=_SITE, value=uuid.uuid4().hex).on_conflict_do_nothing())
        site, marker = session.get_one(SiteValue, _SITE).value, folder / _SITE
        if marker.exists():
            if marker.read_bytes() != site.encode():
                raise BackupError("This folder holds the backup of another installation. Choose another.")
        elif any(path.name != "lost+found" for path in folder.iterdir()):
            raise BackupError("This folder is not empty, and holds no backup. Choose another.")
        trail.record(session, "exported", user_id=None, format="backup")
    if not marker.exists():
        marker.write_text(site)


def _dump(session: Session, file: IO[bytes]) -> None:
    tables = Base.metadata.sorted_tables
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for table in tables:
            with archive.open(table.name, "w", force_zip64=True) as rows:
                _copy_table(session, table, "TO STDOUT", rows)
        last_ids = {
            table.name: last
            for table in tables
            if "id" in table.c and (last := session.scalar(select(func.pg_sequence_last_value(_sequence(table)))))
        }
        archive.writestr(_MANIFEST, msgspec.json.encode(_Manifest(NEWEST_REVISION, last_ids)))


@contextmanager
def _opened(folder: Path) -> Iterator[tuple[zipfile.ZipFile, _Manifest]]:
    if not (folder / _DATABASE).exists():
        raise BackupError(f"This folder holds no finished backup: it has no {_DATABASE}.")
    try:
        with zipfile.ZipFile(folder / _DATABASE) as archive:
            if archive.testzip():
                raise zipfile.BadZipFile
            manifest = msgspec.json.decode(archive.read(_MANIFEST), type=_Manifest)
            if manifest.revision != NEWEST_REVISION:
                raise BackupError("Another version of stampwise made this backup. Restore with that one, then upgrade.")
            yield archive, manifest
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, msgspec.DecodeError):
        raise BackupError(f"The backup's {_DATABASE} is damaged. Nothing was restored.") from None


def _clear(session: Session) -> None:
    for table in Base.metadata.sorted_tables:
        if table.name not in _FILLED_BY_STARTING and session.scalar(select(exists().select_from(table))):
            raise BackupError(f"The database has {table.name} already. Restore into a new home or an empty database.")
    for name in _FILLED_BY_STARTING:
        session.execute(text(f'LOCK TABLE "{name}" IN EXCLUSIVE MODE'))
        session.execute(Base.metadata.tables[name].delete())


def _copy_table(session: Session, table: Table, way: Literal["TO STDOUT", "FROM STDIN"], rows: IO[bytes]) -> None:
    columns = ", ".join(f'"{column.name}"' for column in table.columns)
    try:
        with driver_connection(session.connection()).cursor() as cursor:
            cursor.copy_expert(f"""COPY "{table.name}" ({columns}) {way} (ENCODING 'UTF8')""", rows)
    except psycopg2.Error as error:
        raise BackupError(f"The table {table.name} could not be copied: {cause(error)}") from None


def _sequence(table: Table) -> ColumnElement[str]:
    return func.pg_get_serial_sequence(table.name, "id")


def _copy_originals(session: Session, source: Blobs, target: Blobs) -> Tally:
    tally = Tally()
    for item in take_inventory(session, target):
        if item.size is None:
            continue
        if (item.blob and item.blob.size == item.size) or _copy_blob(item.digest, source, target):
            tally.files += 1
        else:
            tally.lost.append(item.digest)
    return tally


def _copy_blob(digest: str, source: Blobs, target: Blobs) -> bool:
    """Replaces what the target has. Returns False, having done nothing, if the source has no intact blob."""
    if (content := read_intact(source, digest)) is None:
        return False
    target.delete(digest)
    target.put(content)
    return True
