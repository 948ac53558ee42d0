"""One way in for every source: files are read one at a time, and one that cannot be read stops no other."""

import io
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from .decode import count_pages
from .formats import HEAD_BYTES, format_of
from .limits import DEFAULT_LIMITS, Limits, UnreadableError, cause_of
from .names import storable
from .sources import Entry, Listing, list_uploads, list_zip, open_zip
from .tree import list_paths

_DEEPEST_ZIP = 3


@dataclass(frozen=True, eq=False)
class Folder:
    """Where files lay together; for loose files the name is empty. It equals only itself, since names may repeat."""

    name: str


class StoredCopy(NamedTuple):
    digest: str
    size: int
    pages: int


FindCopy = Callable[[str], StoredCopy | None]
"""Given a file's mark."""


@dataclass(frozen=True)
class ScanFile:
    """A file's unchanged bytes and its number of pages, or no pages and the `error` that says why.

    A foreign or oversized file is not read, and so has no content. Nor is one that has a stored `copy`.
    """

    name: str
    folder: Folder
    content: bytes = field(default=b"", repr=False)
    pages: int = 0
    error: str | None = None
    mark: str | None = None
    copy: StoredCopy | None = None

    @property
    def is_own_bundle(self) -> bool:
        """A multi-page file is a bundle by itself. The folder's other files, unreadable ones too, form one."""
        return self.pages > 1


def walk(paths: Iterable[str | os.PathLike[str]], limits: Limits = DEFAULT_LIMITS) -> Iterator[ScanFile]:
    """Every file at or under the paths, ZIPs unpacked. Each folder's files come together, in natural order."""
    return _Walker(limits).read(list_paths(os.fspath(path) for path in paths))


def read_listings(listings: Iterable[Listing], find_copy: FindCopy) -> Iterator[ScanFile]:
    """As `walk`, but a file is not opened if a copy of it is found."""
    return _Walker(DEFAULT_LIMITS, find_copy).read(listings)


def walk_uploads(uploads: Iterable[tuple[str, IO[bytes]]], limits: Limits = DEFAULT_LIMITS) -> Iterator[ScanFile]:
    """As `walk`, for seekable streams and their names. A slash in a name puts the file in a folder."""
    return _Walker(limits).read(list_uploads(uploads))


@dataclass
class _Walker:
    limits: Limits
    find_copy: FindCopy | None = None
    unpacked: int = 0
    """Bytes declared so far by the outermost ZIP and those inside it."""

    def read(self, listings: Iterable[Listing], depth: int = 0) -> Iterator[ScanFile]:
        for listing in listings:
            folder = Folder(storable(listing.folder))
            archives = []
            for entry in listing.entries:
                if file := self._read_unless_zip(entry, folder):
                    yield file
                else:
                    archives.append(entry)
            for entry in archives:
                yield from self._unpack(entry, depth + 1)

    def _read_unless_zip(self, entry: Entry, folder: Folder) -> ScanFile | None:
        name, content = storable(entry.name), b""
        if self.find_copy and entry.mark and (copy := self.find_copy(entry.mark)):
            return ScanFile(name, folder, pages=copy.pages, mark=entry.mark, copy=copy)
        try:
            with entry.open() as (stream, size):
                if format_of(stream.read(HEAD_BYTES)) == "ZIP":
                    return None
                content = self._whole(stream, size)
            return ScanFile(name, folder, content, count_pages(content, self.limits), mark=entry.mark)
        except (OSError, UnreadableError) as error:
            return ScanFile(name, folder, content, error=cause_of(error), mark=entry.mark)

    def _unpack(self, entry: Entry, depth: int) -> Iterator[ScanFile]:
        with ExitStack() as stack:
            try:
                listings = list_zip(entry, self._open_archive(entry, depth, stack))
            except (OSError, UnreadableError) as error:
                name = storable(entry.name)
                yield ScanFile(name, Folder(name), error=cause_of(error), mark=entry.mark)
            else:
                yield from self.read(listings, depth)

    def _open_archive(self, entry: Entry, depth: int, stack: ExitStack) -> zipfile.ZipFile:
        if depth > _DEEPEST_ZIP:
            raise UnreadableError(f"ZIPs lie more than {_DEEPEST_ZIP} deep in each other, which is the limit")
        if depth == 1:
            self.unpacked = 0
            stream = stack.enter_context(entry.open()).stream
        else:
            with entry.open() as member:  # Seeking in a compressed member would unpack it again and again.
                stream = io.BytesIO(self._whole(*member))
        archive = stack.enter_context(open_zip(stream))
        unpacked = self.unpacked + sum(member.file_size for member in archive.infolist())
        self.limits.check_unpacked_size(unpacked)
        self.unpacked = unpacked
        return archive

    def _whole(self, stream: IO[bytes], size: int) -> bytes:
        self.limits.check_file_size(size)
        stream.seek(0)
        return stream.read(size)
