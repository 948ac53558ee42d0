"""Original files, kept unchanged under the SHA-256 of their content."""

import hashlib
import os
import re
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..geometry import Image
from ..pages import decode_page
from ..settings import PREFIX, Settings, SettingsError

DRAFT_SECONDS = 3600
"""A draft that nothing has been written to for this long was left by a killed sender."""


class Blob(NamedTuple):
    digest: str
    size: int
    written: float
    """In seconds since the epoch."""


class Blobs(ABC):
    """Any method raises `OSError` when the storage cannot be used, and reading `FileNotFoundError` for no such blob."""

    def put(self, content: bytes) -> str:
        """Store the content unless it is there, and return its digest. A blob appears whole, and is then durable."""
        digest = hashlib.sha256(content).hexdigest()
        if not self.exists(digest):
            self._write(digest, content)
        return digest

    def read(self, digest: str) -> bytes:
        with self.open(digest) as stream:
            return stream.read()

    def decode(self, digest: str, number: int) -> Image:
        """One page of a blob, counted from 1. Raises `UnreadableError`."""
        with self.open(digest) as stream:
            return decode_page(stream, number)

    @abstractmethod
    def open(self, digest: str) -> AbstractContextManager[BinaryIO]:
        """A seekable stream, which fetches only what is read."""

    @abstractmethod
    def exists(self, digest: str) -> bool: ...

    @abstractmethod
    def delete(self, digest: str) -> None:
        """A blob that is already gone is no error."""

    @abstractmethod
    def list(self) -> Iterator[Blob]:
        """Every blob, in the order of the digests."""

    @abstractmethod
    def _write(self, digest: str, content: bytes) -> None: ...


def open_blobs(settings: Settings) -> Blobs:
    if settings.s3_bucket is None:
        return FolderBlobs(settings.blobs)
    try:
        from .s3 import S3Blobs
    except ImportError:
        raise SettingsError(f"{PREFIX}S3_BUCKET needs an extra: pip install 'stampwise[s3]'") from None
    return S3Blobs(settings)


def is_digest(name: str) -> bool:
    """Whatever else lies among the blobs is not ours."""
    return re.fullmatch("[0-9a-f]{64}", name) is not None


@dataclass(frozen=True)
class FolderBlobs(Blobs):
    folder: Path

    def path(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest

    def open(self, digest: str) -> BinaryIO:
        return self.path(digest).open("rb")

    def exists(self, digest: str) -> bool:
        return self.path(digest).exists()

    def delete(self, digest: str) -> None:
        self.path(digest).unlink(missing_ok=True)

    def list(self) -> Iterator[Blob]:
        for shelf in sorted(self.folder.glob("[0-9a-f]" * 2)):
            for path in sorted(shelf.iterdir()):
                if is_digest(path.name):
                    with suppress(FileNotFoundError):  # erased meanwhile
                        status = path.stat()
                        yield Blob(path.name, status.st_size, status.st_mtime)

    def _write(self, digest: str, content: bytes) -> None:
        path, drafts = self.path(digest), self.folder / "drafts"
        for folder in (self.folder, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        remove_old_files(drafts, DRAFT_SECONDS)
        with atomic_file(path, drafts) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        sync_folder(path.parent)


@contextmanager
def atomic_file(path: Path, drafts: Path | None = None) -> Iterator[BinaryIO]:
    """Write a file that only its owner can read, and that appears whole or not at all."""
    drafts = drafts or path.parent
    drafts.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=drafts, prefix="draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def remove_old_files(folder: Path, seconds: float) -> None:
    for path in folder.glob("*"):
        with suppress(OSError):
            if path.stat().st_mtime <= time.time() - seconds:
                path.unlink()


def sync_folder(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
