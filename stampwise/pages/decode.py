"""Counting and decoding the pages of one file, whatever its format."""

import io
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from ..geometry import Image
from .formats import HEAD_BYTES, FileFormat, damaged, format_of
from .limits import DEFAULT_LIMITS, Limits, UnreadableError

# The decoders are imported when they are needed: each takes longer to load than a page takes to decode.


def count_pages(content: bytes | Path, limits: Limits = DEFAULT_LIMITS) -> int:
    """How many pages the file has, found without decoding any. Raises UnreadableError."""
    with _stream(content) as stream:
        format = _page_format(stream)
        if format == "PDF":
            from . import pdf

            count = pdf.count_pages(stream)
        else:
            from . import raster

            count = raster.count_pages(stream, format, limits)
    if not count:
        raise damaged(format)
    limits.check_page_count(count)
    return count


def decode_page(content: bytes | Path | BinaryIO, number: int = 1, limits: Limits = DEFAULT_LIMITS) -> Image:
    """One page, counted from 1, upright by its EXIF tag and flattened onto white. Raises UnreadableError.

    Given a path or a stream, a page of a long PDF or TIFF costs only its own bytes.
    """
    with _stream(content) as stream:
        format = _page_format(stream)
        if format == "PDF":
            from . import pdf

            return pdf.decode_page(stream, number, limits)
        from . import raster

        return raster.decode_page(stream, format, number, limits)


def _stream(content: bytes | Path | BinaryIO) -> AbstractContextManager[BinaryIO]:
    if isinstance(content, Path):
        return content.open("rb")
    return io.BytesIO(content) if isinstance(content, bytes) else nullcontext(content)


def _page_format(stream: BinaryIO) -> FileFormat:
    format = format_of(stream.read(HEAD_BYTES))
    stream.seek(0)
    if format == "ZIP":
        raise UnreadableError("a ZIP holds files, not pages")
    return format
