"""The places that files come from: folders on disk, uploads and ZIPs. Each is listed folder by folder."""

import io
import os
import stat
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import IO, NamedTuple, NoReturn

from .formats import damaged
from .limits import UnreadableError
from .names import in_natural_order, is_junk, is_junk_or_hidden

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


class Listing(NamedTuple):
    """One folder's files in natural order."""

    folder: str
    entries: list[Entry]


def list_paths(paths: Iterable[str]) -> Iterator[Listing]:
    """The files among the paths as one nameless folder, then each folder with those beneath it."""
    named = [path for path in in_natural_order(set(paths), str) if not is_junk(Path(path).name)]
    files, folders = _files_and_folders(named)
    yield Listing("", files)
    visited: set[tuple[int, int]] = set()
    waiting = folders[::-1]
    while waiting:
        folder = waiting.pop()
        try:
            status = Path(folder).stat()
            if (status.st_dev, status.st_ino) in visited:  # A link has led back, or to a folder already read.
                continue
            visited.add((status.st_dev, status.st_ino))
            with os.scandir(folder) as children:
                found = [child.path for child in children if not is_junk_or_hidden(child.name)]
        except OSError as error:
            yield Listing(folder, [Entry(folder, partial(_fail, error))])
            continue
        files, folders = _files_and_folders(in_natural_order(found, str))
        yield Listing(folder, files)
        waiting += reversed(folders)


def list_uploads(uploads: Iterable[tuple[str, IO[bytes]]]) -> Iterator[Listing]:
    return _by_folder(
        Entry(name, partial(_open_upload, stream)) for name, stream in uploads if not any(map(is_junk, name.split("/")))
    )


def open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(stream)
    except _ZIP_DAMAGE as error:
        raise damaged("ZIP") from error
    if _OFFICE_MARKS.intersection(archive.namelist()):
        raise UnreadableError("the file is an office document; save it as a PDF")
    return archive


def list_zip(name: str, archive: zipfile.ZipFile) -> Iterator[Listing]:
    # Members are only read into memory, so a name such as ../x is mere text. Windows tools may write backslashes.
    members = [(member.filename.replace("\\", "/"), member) for member in archive.infolist()]
    entries = [
        Entry(f"{name}/{path}", partial(_open_member, archive, member))
        for path, member in members
        if not path.endswith("/") and not any(map(is_junk_or_hidden, path.split("/")))
    ]
    if not entries:
        raise UnreadableError("the ZIP holds no files")
    return _by_folder(entries)


def _files_and_folders(paths: list[str]) -> tuple[list[Entry], list[str]]:
    files, folders = [], []
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, this leaves errors for the opening to report
            folders.append(path)
        else:
            files.append(Entry(path, partial(_open_path, Path(path))))
    return files, folders


def _by_folder(entries: Iterable[Entry]) -> Iterator[Listing]:
    folders = defaultdict(list)
    for entry in in_natural_order(entries, attrgetter("name")):
        folders[entry.name.rpartition("/")[0]].append(entry)
    return (Listing(folder, folders[folder]) for folder in in_natural_order(folders, str))


def _fail(error: OSError) -> NoReturn:
    raise error


@contextmanager
def _open_path(path: Path) -> Iterator[Opened]:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # Opening a named pipe would wait for ever.
        raise UnreadableError("this is a pipe, socket or device, not a file")
    with path.open("rb") as stream:
        yield Opened(stream, status.st_size)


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
