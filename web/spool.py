"""Receiving thousands of files in one request.

Werkzeug gives each file its own buffer or descriptor, and so runs out of one or the other. Here they share one
nameless temporary file.
"""

import io
import tempfile
from functools import cached_property
from typing import IO, Any, cast

from flask import Request


class SpoolingRequest(Request):
    @cached_property
    def _spool(self) -> IO[bytes]:
        return tempfile.TemporaryFile()

    def _get_file_stream(self, *args: Any, **kwargs: Any) -> IO[bytes]:
        return cast(IO[bytes], _Stretch(self._spool))

    def close(self) -> None:
        super().close()
        if "_spool" in vars(self):
            self._spool.close()


class _Stretch(io.RawIOBase):
    """One file's part of the spool. It can be written only until the next one begins."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._start = spool.seek(0, io.SEEK_END)
        self._size = 0
        self._position = 0

    def write(self, data: Any) -> int:
        self._spool.seek(self._start + self._size)
        written = self._spool.write(data)
        self._size += written
        return written

    def readinto(self, buffer: Any) -> int:
        self._spool.seek(self._start + self._position)
        data = self._spool.read(max(0, min(len(buffer), self._size - self._position)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        if position < 0:
            raise OSError("cannot seek to before the start of a file")
        self._position = position
        return position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
