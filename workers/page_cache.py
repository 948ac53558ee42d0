"""Decoded pages, kept between stages. Mapping one takes a fraction of the time that decoding it again would."""

from __future__ import annotations

import mmap
import struct
from contextlib import suppress

import numpy as np

from stampwise.geometry import Image
from stampwise.settings import Settings
from stampwise.store.blobs import atomic_file, remove_old_files

_SHAPE = struct.Struct("3Q40x")
"""Padded, so that the pixels are aligned. NumPy's own header takes longer to parse than the file takes to map."""


class PageCache:
    """Shared by the workers of one machine. A page that is not in it is decoded again, so any file may be removed."""

    def __init__(self, settings: Settings) -> None:
        self._folder = settings.home / "decoded"
        self._lifetime = settings.lease_seconds

    def get(self, key: str) -> Image | None:
        try:
            with (self._folder / key).open("rb") as file:
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            return np.frombuffer(mapped, np.uint8, offset=_SHAPE.size).reshape(_SHAPE.unpack_from(mapped))
        except (OSError, ValueError, struct.error):  # absent, or cut short by a power failure
            return None

    def put(self, key: str, image: Image) -> None:
        with suppress(OSError), atomic_file(self._folder / key) as file:  # a full disk only costs time
            file.write(_SHAPE.pack(*image.shape))
            file.write(np.ascontiguousarray(image).data)

    def discard(self, key: str) -> None:
        with suppress(OSError):
            (self._folder / key).unlink()

    def sweep(self, *, everything: bool = False) -> None:
        """Remove what is left of pages that another machine finished, or whose worker was killed."""
        remove_old_files(self._folder, 0 if everything else self._lifetime)
