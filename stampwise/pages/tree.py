"""Listing folders on disk, in memory that grows neither with a folder's size nor with their number."""

import heapq
import json
import os
import stat
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NoReturn

from .limits import UnreadableError, cause_of
from .names import in_natural_order, is_junk, is_junk_or_hidden, natural_key
from .sources import Entry, Listing, Opened, mark_of

NAMES_IN_MEMORY = 20_000
CLOCK_TICK_SECONDS = 2
"""The coarsest, FAT's. A file that was written less long ago could change again and keep its time."""


def list_paths(paths: Iterable[str], missing: dict[str, str] | None = None) -> Iterator[Listing]:
    """The files among the paths as one nameless folder, then each folder that has files, with those beneath it.

    A path at which nothing is found is listed as a file that fails to open. Given `missing`, it is put there instead,
    with the cause, before the first listing.
    """
    named = in_natural_order(set(paths), str)
    if missing is not None:
        missing.update(_missing_among(named))
    named = [path for path in named if path not in (missing or ()) and not is_junk(Path(path).name)]
    if files := [path for path in named if not _is_folder(path)]:
        yield Listing("", map(_entry, files))
    trees: set[Path] = set()
    for folder in filter(_is_folder, named):
        yield from _list_tree(folder, trees)


def _missing_among(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    for path in paths:
        try:
            os.lstat(path)
        except OSError as error:
            yield path, cause_of(error)


def _list_tree(root: str, trees: set[Path]) -> Iterator[Listing]:
    """`trees` holds the real paths of the folders that were named or linked to, so that none is read twice."""
    real = Path(os.path.realpath(root))
    for above in (real, *real.parents):
        if above in trees:
            return
        if is_junk_or_hidden(above.name):  # no tree further up reaches it
            break
    trees.add(real)
    waiting = [iter([root])]
    while waiting:
        folder = next(waiting[-1], None)
        if folder is None:
            waiting.pop()
        elif folder != root and Path(folder).is_symlink():
            yield from _list_tree(folder, trees)
        elif folder == root or real / Path(folder).relative_to(root) not in trees:
            try:
                files, folders = _scan(folder)
            except OSError as error:
                yield Listing(folder, [Entry(folder, partial(_fail, error))])
                continue
            if files.count:
                yield Listing(folder, map(_entry, files))
            waiting.append(iter(folders))


class _Paths:
    """Paths that come out in natural order. Many are sorted in runs, which wait in nameless temporary files."""

    def __init__(self) -> None:
        self.count = 0
        self._latest: list[str] = []
        self._runs: list[Iterator[str]] = []

    def add(self, path: str) -> None:
        self.count += 1
        self._latest.append(path)
        if len(self._latest) == NAMES_IN_MEMORY:
            self._runs.append(run := _set_aside(self._latest))
            next(run)

    def __iter__(self) -> Iterator[str]:
        self._latest.sort(key=_order)
        return heapq.merge(*self._runs, self._latest, key=_order) if self._runs else iter(self._latest)


def _set_aside(paths: list[str]) -> Iterator[str]:
    """The first step moves the paths to a file, and the others read them back. Dropping this closes the file."""
    with tempfile.TemporaryFile("w+") as file:
        file.writelines(json.dumps(path) + "\n" for path in sorted(paths, key=_order))
        paths.clear()
        file.seek(0)
        yield ""
        yield from map(json.loads, file)


def _order(path: str) -> tuple[object, str]:
    return natural_key(path.rpartition(os.sep)[2]), path


def _scan(folder: str) -> tuple[_Paths, _Paths]:
    files, folders = _Paths(), _Paths()
    with os.scandir(folder) as children:
        for child in children:
            if not is_junk_or_hidden(child.name):
                is_folder = _is_folder(child.path) if child.is_symlink() else child.is_dir()
                (folders if is_folder else files).add(child.path)
    return files, folders


def _is_folder(path: str) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 - unlike Path.is_dir, this leaves errors for the opening to report


def _entry(path: str) -> Entry:
    return Entry(path, partial(_open, path), _mark(Path(path)))


def _mark(path: Path) -> str | None:
    try:
        status = path.stat()
    except OSError:
        return None
    if abs(time.time() - status.st_mtime) < CLOCK_TICK_SECONDS:
        return None
    # A copy can keep the size and the time of writing, but no program can set the time of the last change.
    return mark_of(str(path.absolute()), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@contextmanager
def _open(name: str) -> Iterator[Opened]:
    path = Path(name)
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # Opening a named pipe would wait for ever.
        raise UnreadableError("this is a pipe, socket or device, not a file")
    with path.open("rb") as stream:
        yield Opened(stream, status.st_size)


def _fail(error: OSError) -> NoReturn:
    raise error
