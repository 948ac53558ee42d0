"""Taking what is new in hot folders. They are polled, since a share reports no changes, and they are only ever read."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, takewhile

from ..pages import Folder, ScanFile, list_paths, read_listings, split_booklets
from ..pages.settling import Arrivals
from ..pages.sources import Entry, Listing
from .database import Store
from .intake import digest_of
from .originals import Taken, find_copy, find_taken, pass_over
from .readings import load_zones
from .tombstones import erased_among

MOST_UNREAD_PAGES = 200
"""A folder's next files wait while more of its pages than this are unread, since those would all be sent again."""


@dataclass
class _Memory:
    """Of one folder. Forgetting it costs only time."""

    arrivals: Arrivals
    all_taken: int | None = None
    """A hash of its files when none was new."""
    retry_at: float = 0
    """When to try those again that could not be opened."""


class HotFolders:
    def __init__(self, store: Store, paths: Sequence[str], clock: Callable[[], float] = time.monotonic) -> None:
        self._store = store
        self._paths = paths
        self._clock = clock
        self._memories: dict[str, _Memory] = {}
        self._passed: dict[str, int | None] = {}
        self.problems: dict[str, str] = {}
        """The folders that the last round could not look into, and why."""

    def new_files(self) -> Iterator[ScanFile]:
        """One round through the folders, for `ingest`. Call `commit` once that has stored them."""
        self._passed, self.problems = {}, {}
        memories = {}
        for folder, listed in list_paths(self._paths):
            entries = list(listed)
            if not folder or entries[0].name == folder:  # It is gone or closed, as when a share's server is down.
                self.problems |= {file.name: file.error for file in self._read(folder, entries) if file.error}
                continue
            fresh = _Memory(Arrivals(self._store.settings.settle_seconds, self._is_readable))
            memories[folder] = self._memories.setdefault(folder, fresh)
            yield from self._look(folder, entries, memories[folder])
        self._memories = memories

    def commit(self) -> None:
        if self._passed:
            pass_over(self._store, self._passed)

    def _look(self, folder: str, entries: list[Entry], memory: _Memory) -> Iterator[ScanFile]:
        now, contents = self._clock(), hash(tuple((entry.name, entry.mark) for entry in entries))
        if contents == memory.all_taken and now < memory.retry_at:
            return
        by_mark = find_taken(self._store, [entry.mark for entry in entries if entry.mark])
        taken = {entry.name: by_mark[entry.mark] for entry in entries if entry.mark in by_mark}
        new = [entry for entry in entries if entry.name not in taken]
        ready = memory.arrivals.ready(new, now)
        if now >= memory.retry_at:
            unopened = [entry for entry in entries if entry.name in taken and taken[entry.name].unopened]
            ready += filter(self._is_readable, unopened)
            memory.retry_at = now + memory.arrivals.patience if unopened else math.inf
        memory.all_taken = None if new or ready else contents
        if ready:
            memory.retry_at = 0  # some of these may prove to be closed too
            yield from self._send(folder, entries, {entry.name for entry in ready}, taken)

    def _send(self, folder: str, entries: list[Entry], new: set[str], taken: dict[str, Taken]) -> Iterator[ScanFile]:
        """A new page may continue a booklet, so the pages around it are sent again, which opens none of their files."""
        chosen = [each for each in entries if each.name in new or (each.name in taken and taken[each.name].is_single)]
        earlier = list(takewhile(lambda entry: entry.name not in new, chosen))
        repeated = self._count_to_repeat([taken[entry.name].page_id for entry in earlier])
        if repeated is None:
            return
        old = {entry.mark for entry in chosen if entry.name not in new}
        self._passed |= {entry.mark: None for entry in chosen if entry.mark and entry.name in new}
        for _, files in groupby(self._read(folder, chosen[len(earlier) - repeated :]), key=lambda file: file.folder):
            for file in self._without_erased(files, old):
                self._passed.pop(file.mark or "", None)
                yield file

    def _count_to_repeat(self, page_ids: list[int | None]) -> int | None:
        """The pages of the last two booklets, so that the last is still known to share its bundle. None means wait."""
        kept = [page_id for page_id in takewhile(bool, reversed(page_ids)) if page_id][::-1]  # since the last erasure
        with self._store.transaction() as session:
            zones = load_zones(session, kept)
        booklets = split_booklets([zones.get(page_id) for page_id in kept])
        repeated = kept[booklets[-2].start :] if len(booklets) > 2 else kept
        return len(repeated) if sum(page_id not in zones for page_id in repeated) <= MOST_UNREAD_PAGES else None

    def _without_erased(self, files: Iterable[ScanFile], old: set[str | None]) -> Iterator[ScanFile]:
        """An erased page ends a bundle, or those after it would join a stranger. A bundle needs something new."""
        held: list[ScanFile] = []
        bundle = None
        for file in files:
            erased = bool(erased_among(self._store, [digest_of(file)]))
            if erased and file.mark:
                self._passed[file.mark] = file.pages
            if erased and (file.pages or file.content):
                if not file.is_own_bundle:
                    held, bundle = [], None
            elif file.is_own_bundle:
                yield replace(file, folder=bundle or file.folder)
            elif bundle is None and (erased or file.mark in old):  # Another's empty file can have the same digest.
                held.append(file)
            else:
                bundle = bundle or Folder(file.folder.name)
                yield from (replace(each, folder=bundle) for each in [*held, file])
                held = []

    def _is_readable(self, entry: Entry) -> bool:
        return not all(file.error for file in self._read("", [entry]))

    def _read(self, folder: str, entries: Iterable[Entry]) -> Iterator[ScanFile]:
        return read_listings([Listing(folder, entries)], partial(find_copy, self._store))
