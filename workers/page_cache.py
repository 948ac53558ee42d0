"""Decoded pages, kept between stages. Mapping one takes a fraction of the time that decoding it again would."""

from __future__ import annotations

import mmap
import os
import struct
from contextlib import suppress
from pathlib import Path

import numpy as np

from stampwise.geometry import Image
from stampwise.settings import Settings
from stampwise.store.blobs import remove_old_files

_SHAPE = struct.Struct("3Q40x")
"""Padded, so that the pixels are aligned. NumPy's own header takes longer to parse than the file takes to map."""
_SPARE = "spare-"


class PageCache:
    """Shared by the workers of one machine. A page that is not in it is decoded again, so any file may be removed.

    A discarded file is a spare for the next page, since overwriting one takes a third of the time of making one.
    Only one task at a time may therefore use a key.
    """

    def __init__(self, settings: Settings) -> None:
        self._folder = settings.home / "decoded"
        self._lifetime = settings.lease_seconds

    def get(self, key: str) -> Image | None:
        try:
            with (self._folder / key).open("rb", buffering=0) as file:
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            return np.frombuffer(mapped, np.uint8, offset=_SHAPE.size).reshape(_SHAPE.unpack_from(mapped))
        except (OSError, ValueError, struct.error):  # absent, or cut short by a power failure
            return None

    def put(self, key: str, image: Image) -> None:
        draft = self._folder / f"draft-{key}"
        with suppress(OSError):  # a full disk only costs time
            try:
                self._claim_spare(draft)
                with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
                    file.write(_SHAPE.pack(*image.shape))
                    file.write(np.ascontiguousarray(image).data)
                    file.truncate()
                draft.rename(self._folder / key)
            except OSError:
                draft.unlink()

    def discard(self, key: str) -> None:
        """The caller must not look at the page's pixels again."""
        with suppress(OSError):
            (self._folder / key).rename(self._folder / f"{_SPARE}{key}")

    def sweep(self, *, everything: bool = False) -> None:
        """Remove the spares, and what is left of pages that another machine finished, or whose worker was killed."""
        for spare in self._folder.glob(f"{_SPARE}*"):
            with suppress(OSError):
                spare.unlink()
        remove_old_files(self._folder, 0 if everything else self._lifetime)

    def _claim_spare(self, draft: Path) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for spare in self._folder.glob(f"{_SPARE}*"):
            with suppress(FileNotFoundError):  # another process was quicker
                spare.rename(draft)
                return
