"""Files come folder by folder, from uploads and ZIPs as they do from `tree`."""

import hashlib
import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from operator import attrgetter
from typing import IO, NamedTuple

from .formats import damaged
from .limits import UnreadableError
from .names import in_natural_order, is_junk_or_hidden, is_wanted_upload

_ENCRYPTED = 0x1
# With other methods, zipfile cannot stop unpacking at the size that a member declares.
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_OFFICE_MARKS = {"[Content_Types].xml", "META-INF/manifest.xml"}


class Opened(NamedTuple):
    stream: IO[bytes]
    size: int


class Entry(NamedTuple):
    """A file that is not yet read. Opening it may raise OSError or UnreadableError."""

    name: str
    open: Callable[[], AbstractContextManager[Opened]]
    mark: str | None = None
    """Stands for this file in this place for as long as it is unchanged. None where that cannot be told."""


class Listing(NamedTuple):
    """One folder's files in natural order."""

    folder: str
    entries: Iterable[Entry]


def mark_of(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


def list_uploads(uploads: Iterable[tuple[str, IO[bytes]]]) -> Iterator[Listing]:
    return _by_folder(Entry(name, partial(_open_upload, stream)) for name, stream in uploads if is_wanted_upload(name))


def open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(stream)
    except _ZIP_DAMAGE as error:
        raise damaged("ZIP") from error
    if _OFFICE_MARKS.intersection(archive.namelist()):
        raise UnreadableError("the file is an office document; save it as a PDF")
    return archive


def list_zip(file: Entry, archive: zipfile.ZipFile) -> Iterator[Listing]:
    # Members are only read into memory, so a name such as ../x is mere text. Windows tools may write backslashes.
    members = [(member.filename.replace("\\", "/"), member) for member in archive.infolist()]
    entries = [
        Entry(
            f"{file.name}/{path}",
            partial(_open_member, archive, member),
            file.mark and mark_of(file.mark, member.header_offset),
        )
        for path, member in members
        if not path.endswith("/") and not any(map(is_junk_or_hidden, path.split("/")))
    ]
    if not entries:
        raise UnreadableError("the ZIP holds no files")
    return _by_folder(entries)


def _by_folder(entries: Iterable[Entry]) -> Iterator[Listing]:
    folders = defaultdict(list)
    for entry in in_natural_order(entries, attrgetter("name")):
        folders[entry.name.rpartition("/")[0]].append(entry)
    return (Listing(folder, folders[folder]) for folder in in_natural_order(folders, str))


@contextmanager
def _open_upload(stream: IO[bytes]) -> Iterator[Opened]:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    yield Opened(stream, size)


@contextmanager
def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[Opened]:
    if member.flag_bits & _ENCRYPTED:
        raise UnreadableError("the file is encrypted; unpack the ZIP with its password first")
    if member.compress_type not in _ZIP_METHODS:
        raise UnreadableError("the ZIP uses a compression other than Deflate; unpack it first")
    try:
        with archive.open(member) as stream:
            yield Opened(stream, member.file_size)
    except UnreadableError:
        raise
    except _ZIP_DAMAGE as error:
        raise damaged("ZIP") from error
