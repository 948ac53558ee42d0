"""Original files, kept unchanged under the SHA-256 of their content."""

import hashlib
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO

CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class Blobs:
    folder: Path

    def path(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest

    def put(self, content: IO[bytes]) -> str:
        """Store a stream and return its digest. A blob is whole and on disk before it has its name."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=self.folder, prefix="incoming-")
        checksum = hashlib.sha256()
        try:
            with os.fdopen(descriptor, "wb") as copy:
                while chunk := content.read(CHUNK_BYTES):
                    checksum.update(chunk)
                    copy.write(chunk)
                path = self.path(checksum.hexdigest())
                if not path.exists():
                    copy.flush()
                    os.fsync(descriptor)
                    _move_durably(Path(draft), path)
        finally:
            Path(draft).unlink(missing_ok=True)
        return path.name


def _move_durably(draft: Path, path: Path) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
