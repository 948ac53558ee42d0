"""Importing and removing watchlists, and screening the stored cases against a new edition.

An import starts a sweep through the cases. Its place is in the list's row, so any process can go on with it.
"""

import csv
import datetime
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

import msgspec
from sqlalchemy import ColumnElement, cast, delete, exists, func, select
from sqlalchemy.dialects.postgresql import REGCLASS, insert
from sqlalchemy.orm import Session

from ..mrz import Zone
from ..screening.entries import entry_keys, grounds, zone_keys
from ..screening.lists import MOST_PROBLEMS, ListFile
from ..screening.sheets import ListError
from . import trail
from .comparisons import face_models, find_listings, load_documents
from .database import Store, driver_connection, wake_dispatchers
from .links import TOLD, take_turn, tell
from .tables import Case, Document, FaceTemplate, Finding, TemplateState, Watchlist, WatchlistEntry

CASES_PER_STEP = 50
ROWS_PER_COPY = 10_000
LONGEST_NAME = 100

Photos = Callable[[str], bytes | None]
"""From the name that a list gives a photo, to a small JPEG of it."""

_COPY = "COPY watchlist_entries (watchlist_id, value, match_keys, photo) FROM STDIN (FORMAT csv)"
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")
_LISTED_ON = Finding.value["listing"]["watchlist"].astext
_WITH_LISTINGS = Finding.code.in_(["watchlist-match", "portrait-match", "needs-reading"])


@dataclass(frozen=True)
class StoredList:
    id: int
    name: str
    edition: int
    entry_count: int
    imported_at: datetime.datetime
    case_count: int
    """The cases that have a finding from it."""

    @property
    def entries(self) -> str:
        return _entries(self.entry_count)


@dataclass(frozen=True)
class Imported:
    name: str
    summary: str
    warnings: list[str]


def import_list(
    store: Store, file: ListFile, *, file_name: str, name: str | None, photos: Photos, user_id: int | None
) -> Imported:
    """Replace the list of that name, or else of the file's, all at once. Raises ListError, having changed nothing."""
    chosen = " ".join((name or _COPY_NUMBER.sub("", PurePath(file_name).stem)).split())
    if not (0 < len(chosen) <= LONGEST_NAME and chosen.isprintable()):
        raise ListError(f"Give the list a name of up to {LONGEST_NAME} ordinary characters.")
    missing: list[str] = []
    with store.transaction() as session:
        session.execute(insert(Watchlist).values(name=chosen).on_conflict_do_nothing())
        row = session.scalars(select(Watchlist).where(Watchlist.name == chosen).with_for_update(key_share=True)).one()
        session.connection().execute(delete(WatchlistEntry).where(WatchlistEntry.watchlist_id == row.id))
        _copy(session, _rows(row.id, file, photos, missing))
        if not name and row.datasets and file.datasets.isdisjoint(row.datasets):
            raise ListError(
                f"The list {chosen} comes from other sources than this file. "
                "Name the file's list differently to add it, or give that name to replace the list.",
                option="--name",
            )
        imported = _outcome(row, file, missing)
        row.edition, row.entry_count, row.datasets = row.edition + 1, file.entry_count, sorted(file.datasets)
        row.imported_at, row.swept_to = func.now(), 0
        _ready_index(session)
        # From here on, no assessment is under way that knows only the old edition.
        take_turn(session)
        _tell_listed(session, chosen)
        if face_models(session):
            queue_photos(session, WatchlistEntry.watchlist_id == row.id)
        trail.record(session, "imported-watchlist", user_id=user_id, watchlist=row.id, entries=file.entry_count)
    return imported


def remove_list(store: Store, watchlist_id: int, *, user_id: int | None) -> bool:
    """Returns False if there is no such list."""
    with store.transaction() as session:
        name = session.scalar(delete(Watchlist).where(Watchlist.id == watchlist_id).returning(Watchlist.name))
        if name is None:
            return False
        take_turn(session)
        _tell_listed(session, name)
        trail.record(session, "removed-watchlist", user_id=user_id, watchlist=watchlist_id)
    return True


def stored_lists(store: Store) -> list[StoredList]:
    hits = (
        select(_LISTED_ON.label("name"), func.count(Finding.case_id.distinct())).where(_WITH_LISTINGS).group_by("name")
    )
    with store.snapshot() as session:
        cases: dict[str, int] = dict(session.execute(hits).all())
        return [
            StoredList(row.id, row.name, row.edition, row.entry_count, row.imported_at, cases.get(row.name, 0))
            for row in session.scalars(select(Watchlist).order_by(Watchlist.name))
        ]


def entry_photo(store: Store, entry_id: int) -> bytes | None:
    with store.snapshot() as session:
        return session.scalar(select(WatchlistEntry.photo).where(WatchlistEntry.id == entry_id))


def is_screening(store: Store) -> bool:
    """Whether a change to the lists or the portraits has still to reach some case."""
    unfinished = (
        exists().where(Watchlist.swept_to.is_not(None))
        | exists().where(FaceTemplate.state == TemplateState.PENDING)
        | exists().where(Case.id.in_(TOLD), ~Case.due)
    )
    with store.snapshot() as session:
        return bool(session.scalar(select(unfinished)))


def sweep_watchlists(store: Store) -> bool:
    """Take one step, and return whether another may find more to do."""
    unfinished = select(Watchlist).where(Watchlist.swept_to.is_not(None)).order_by(Watchlist.id).limit(1)
    with store.transaction() as session:
        row = session.scalar(unfinished.with_for_update(skip_locked=True, key_share=True))
        if row is None:
            return False
        following = select(Case.id).where(Case.id > row.swept_to).order_by(Case.id).limit(CASES_PER_STEP)
        case_ids = session.scalars(following).all()
        row.swept_to = case_ids[-1] if len(case_ids) == CASES_PER_STEP else None
        documents = load_documents(session, Document.case_id.in_(case_ids))
        tell(session, [each.case for each in documents if each.case and _is_listed(session, each.zone, row.name)])
    return True


def queue_photos(session: Session, which: ColumnElement[bool]) -> None:
    entries = select(WatchlistEntry.id).where(which, WatchlistEntry.photo.is_not(None))
    session.execute(insert(FaceTemplate).from_select(["entry_id"], entries).on_conflict_do_nothing())


def _outcome(before: Watchlist, file: ListFile, missing_photos: list[str]) -> Imported:
    replaced = f", in place of the {before.entry_count:,} of edition {before.edition}" if before.edition else ""
    warnings = []
    if code_page := file.tables[0].sheet.code_page:
        warnings.append(f"It was read as {code_page}. If its names look wrong, they still match as they were meant.")
    if unused := dict.fromkeys(heading for table in file.tables for heading in table.unused_headings):
        warnings.append(f"Columns that are not known, and so not used: {', '.join(islice(unused, MOST_PROBLEMS))}.")
    if file.unusable_count:
        more = file.unusable_count - len(file.unusable)
        warnings.append(
            "Left out, for want of a name with a birth date or a number with its issuer: "
            f"{'; '.join(file.unusable)}{f' and {more:,} more' if more else ''}."
        )
    if missing_photos:
        warnings.append(f"Photos not found or not readable: {len(missing_photos):,}, the first in {missing_photos[0]}.")
    return Imported(before.name, f"The list {before.name} has {_entries(file.entry_count)}{replaced}.", warnings)


def _entries(count: int) -> str:
    return f"{count:,} {'entry' if count == 1 else 'entries'}"


def _is_listed(session: Session, zone: Zone, name: str) -> bool:
    return any(each.watchlist == name and grounds(zone, each.entry) for each in find_listings(session, zone_keys(zone)))


def _rows(watchlist_id: int, file: ListFile, photos: Photos, missing: list[str]) -> Iterator[tuple[object, ...]]:
    for entry, photo_name in file.entries():
        photo = photos(photo_name) if photo_name else None
        if photo_name and not photo:
            missing.append(f"row {entry.row}")
        keys = ",".join(map(str, entry_keys(entry)))
        yield watchlist_id, msgspec.json.encode(entry).decode(), f"{{{keys}}}", photo and rf"\x{photo.hex()}"


def _copy(session: Session, rows: Iterator[tuple[object, ...]]) -> None:
    with driver_connection(session.connection()).cursor() as cursor:
        while some := list(islice(rows, ROWS_PER_COPY)):
            text = io.StringIO()
            csv.writer(text).writerows(some)
            text.seek(0)
            cursor.copy_expert(_COPY, text)


def _ready_index(session: Session) -> None:
    """Otherwise each search would read all the new keys, until the next vacuum."""
    session.execute(select(func.gin_clean_pending_list(cast("watchlist_entries_match_keys_idx", REGCLASS))))
    session.connection().exec_driver_sql("ANALYZE (SKIP_LOCKED) watchlist_entries")


def _tell_listed(session: Session, name: str) -> None:
    tell(session, session.scalars(select(Finding.case_id).where(_WITH_LISTINGS, name == _LISTED_ON)))
    wake_dispatchers(session)
